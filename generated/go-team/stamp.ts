// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// ac2008cf10b1adb19165cf17853b768be1e2b75bd0e91fa4b87d9b46afd7c4c4

// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// ab69b129b1f4c847432feb277dce86a768bf96d2cd85b48c37ea7e3c1b8e97a9

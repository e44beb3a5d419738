// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// f693769307f65056dce6aab3258c6e6e9112070029305e24e052606b861af697

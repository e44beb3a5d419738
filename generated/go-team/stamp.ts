// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 4181cf6df99c37637e96e59d7a7ffa52a9d0a51f2600cd83945e78b28dcc987f

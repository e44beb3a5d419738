// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 1b3690b8747b7579a8ce48c7e3d7479a149f2185db84e14a709e0f67beb0b57e

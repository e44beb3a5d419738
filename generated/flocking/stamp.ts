// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 683e968bf75cacd03b324bfda68c018d36d3db1ff2da7b436fe4982ed07cb198

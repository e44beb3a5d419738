// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 4f592de5b773f769aa4b2e61e26c26f0353e86b567626f1e53d2bf9f60d20143

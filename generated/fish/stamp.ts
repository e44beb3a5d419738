// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 0b84852cdf4845d7ddc01ed0d7c18e4ce4819ccff2723a3a0e30c458b452f7b5

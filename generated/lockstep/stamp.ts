// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 8480fb4aaeadd50dd1984e2306ebd4f94376672896e700788b74f7fbcb27f93c

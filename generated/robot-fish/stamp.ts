// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 0f63914c97db994a25c0cf360b70c24a633944e0b2e8206c3350e1d42c9d8ff9

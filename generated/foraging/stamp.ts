// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// fe68789b704867571d42a83d042af925eb7f77f950f7c1d7ef0850c51e6ba35c

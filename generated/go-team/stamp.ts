// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// d049fa1e65165d50b2fe94327f1ce5ce8bd284a48b82beaf386ba0ff4e8e828a

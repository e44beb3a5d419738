// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// e8cfa7cfdef4b5133116a36fc4d0c2b9d9afa44ba157035e85fc43c2e0794bbe

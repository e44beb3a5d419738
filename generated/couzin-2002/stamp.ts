// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 94503bd627cf4f800a7397a973e6cf9ff049bb293b863095b23a8d45b0625afa

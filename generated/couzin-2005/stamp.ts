// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// c0552dbba2c4dc2e88a78e73dd2f2e1bce82128c57462ef1149941eb0ae7c11a

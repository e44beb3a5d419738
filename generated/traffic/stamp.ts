// stamp.ts was written by "fusim gen". Do not edit it: change the FOM and generate again.
// "fusim run" generates again when this hash of the sources no longer matches.
// 7aa5141a08131605a67b57cad6ffc13f2005535af56f58c136cd50ee155541f1

export { RuleHost as default } from "fusim/world";

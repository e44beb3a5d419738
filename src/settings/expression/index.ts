export { checkExpression, compileExpression, type Vocabulary } from "./check.js";
export type { Operation } from "./operators.js";
export { ExpressionError, parseExpression, type Phrases, type Syntax } from "./syntax.js";
export { convert, describeType, PLAIN, type Term, type Type } from "./terms.js";

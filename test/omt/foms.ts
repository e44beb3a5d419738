import { checkModel } from "../../src/omt/index.js";

/** `tag("name", "Fish")`. An object stands for one child element per property. */
export const tag = (name, ...content) => `<${name}>${content.map(render).join("")}</${name}>\n`;

function render(part) {
  if (typeof part !== "object") return part;
  return Object.entries(part)
    .map(([name, value]) => tag(name, value))
    .join("");
}

const named =
  (kind) =>
  (name, ...content) =>
    tag(kind, { name }, ...content);
const typed =
  (kind) =>
  (name, dataType, ...content) =>
    named(kind)(name, dataType ? { dataType } : "", ...content);
const table = (name, row) => tag("dataTypes", tag(name, row));

export const objectClass = named("objectClass");
export const interactionClass = named("interactionClass");
export const attribute = typed("attribute");
export const parameter = typed("parameter");
export const objects = (...content) => tag("objects", objectClass("HLAobjectRoot", ...content));
export const interactions = (...content) => tag("interactions", interactionClass("HLAinteractionRoot", ...content));
export const dimension = (name, upperBound) => tag("dimensions", tag("dimension", { name, upperBound }));

export const basic = (name, columns) => table("basicDataRepresentations", tag("basicData", { name, ...columns }));
export const simple = (name, representation) => table("simpleDataTypes", tag("simpleData", { name, representation }));
export const array = (name, dataType, cardinality, encoding = "") =>
  table("arrayDataTypes", tag("arrayData", { name, dataType, cardinality, encoding }));

export function enumerated(name, values, representation = "HLAinteger32BE") {
  const rows = (Array.isArray(values) ? values : Object.entries(values)).map(([name, value]) =>
    tag("enumerator", { name, value }),
  );
  return table("enumeratedDataTypes", tag("enumeratedData", { name, representation }, ...rows));
}

export function record(name, fields, encoding = "HLAfixedRecord") {
  const rows = (Array.isArray(fields) ? fields : Object.entries(fields)).map(([name, dataType]) =>
    tag("field", { name, dataType }),
  );
  return table("fixedRecordDataTypes", tag("fixedRecordData", { name, encoding }, ...rows));
}

/** Each alternative is `[enumerators, name, type]`. */
export function variant(name, dataType, alternatives, encoding = "HLAvariantRecord") {
  const rows = alternatives.map(([enumerator, name, dataType]) => tag("alternative", { enumerator, name, dataType }));
  return table(
    "variantRecordDataTypes",
    tag("variantRecordData", { name, discriminant: "which", dataType, encoding }, ...rows),
  );
}

export const source = (file, ...content) => ({ file, text: tag("objectModel", "\n", ...content) });

/** Checks modules a.xml, b.xml and so on, each given as its content or as a source. */
export function check(modules, soms = []) {
  const toSource = (file, content) => (content.text === undefined ? source(file, ...[content].flat()) : content);
  const checked = checkModel(
    modules.map((content, index) => toSource(`${"abcdef"[index]}.xml`, content)),
    soms.map((content) => toSource("som.xml", content)),
  );
  const messages = (kind) =>
    checked.diagnostics.filter(({ severity }) => severity === kind).map(({ message }) => message);
  const { dataTypes, objectClasses, interactionClasses } = checked.model;
  return {
    ...checked,
    errors: messages("error"),
    warnings: messages("warning"),
    type: (name) => dataTypes.find((type) => type.name === name),
    class: (name) => [...objectClasses, ...interactionClasses].find((found) => `.${found.name}`.endsWith(`.${name}`)),
  };
}

/** The text that a diagnostic underlines. */
export const underlined = ({ place }) => place.source.text.slice(place.offset, place.offset + place.length);

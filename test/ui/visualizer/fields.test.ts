import { expect, test } from "vitest";
import { numberColumns } from "../../../src/ui/viewer/fields.js";
import { layerOf } from "../../../src/ui/viewer/layers.js";
import { buildModel } from "../../../src/omt/index.js";

const part = (tag, name, type, more = "") => `<${tag}>${more}<name>${name}</name><dataType>${type}</dataType></${tag}>`;
const record = (name, fields) =>
  `<fixedRecordData><name>${name}</name>${Object.entries(fields)
    .map(([field, type]) => part("field", field, type))
    .join("")}</fixedRecordData>`;
const text = `<objectModel><objects><objectClass><name>HLAobjectRoot</name>
  <objectClass><name>Ship</name>${part("attribute", "Spatial", "Motion")}</objectClass></objectClass></objects>
  <dataTypes><enumeratedDataTypes><enumeratedData><name>Kind</name><representation>HLAoctet</representation>
    ${["Other", "Still", "Moving"].map((name, value) => `<enumerator><name>${name}</name><value>${value}</value></enumerator>`).join("")}
  </enumeratedData></enumeratedDataTypes>
  <fixedRecordDataTypes>${record("Point", { X: "HLAfloat64BE", Y: "HLAfloat64BE" })}
    ${record("Rest", { Place: "Point" })}${record("Way", { Place: "Point", Course: "HLAfloat32BE" })}</fixedRecordDataTypes>
  <variantRecordDataTypes><variantRecordData><name>Motion</name><discriminant>kind</discriminant><dataType>Kind</dataType>
    ${part("alternative", "rest", "Rest", "<enumerator>Still</enumerator>")}
    ${part("alternative", "way", "Way", "<enumerator>Moving</enumerator>")}
  </variantRecordData></variantRecordDataTypes></dataTypes></objectModel>`;
const { model } = buildModel([{ file: "ships.xml", text }]);
const layer = (position, heading?) => layerOf(model, { class: "Ship", position, heading }, 0);

test("a position and a heading are read from whichever alternative is chosen", () => {
  const all = [
    { Spatial: { kind: "Still", rest: { Place: { X: 1, Y: 2 } } } },
    { Spatial: { kind: "Other" } },
    { Spatial: { kind: "Moving", way: { Place: { X: 3, Y: 4 }, Course: 0.5 } } },
  ];
  const read = (source) => {
    const columns = numberColumns({ all }, source);
    return all.flatMap((_, row) => columns.map((column) => column[row]));
  };
  const { position, heading } = layer("Spatial.place", "Spatial.Course");
  expect(read(position[0])).toEqual([1, 2, NaN, NaN, 3, 4]);
  expect(read(heading)).toEqual([NaN, NaN, 0.5]);
  expect(layer("Spatial.way.Place.Y Spatial.rest.Place.X").position.map(read)).toEqual([
    [NaN, NaN, 4],
    [1, NaN, NaN],
  ]);
});

test("a field that is missing, or holds the wrong numbers, is refused", () => {
  expect(() => layer("Spatial.Plaze")).toThrow(/no field "Plaze".*"Place"/);
  expect(() => layer("Spatial.Course")).toThrow('"Spatial.Course" must hold 2 or 3 numbers');
});

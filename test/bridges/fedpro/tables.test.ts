import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { callbackRows, signatures } from "../../../src/bridges/fedpro/mapping/callbacks.js";
import { callRows } from "../../../src/bridges/fedpro/mapping/calls.js";
import { services } from "../../../src/rti/services.js";
import { lacksShared, shared } from "../../support/files.js";

const namesIn = (rows) => [...rows.values()].map(({ name }) => name);

test("every service and callback of the core is mapped, with arguments that it has", () => {
  const unmapped = Object.keys(services).filter((name) => !namesIn(callRows).includes(name));
  const ours =
    /^(noteFailure|reportCall|(register|delete)ObjectInstances|registerNamedObjectInstance|updateBatch|joinTeam|transferObjectInstances|(en|dis)able\w+AdvisorySwitch)$/;
  expect(unmapped.filter((name) => !ours.test(name))).toEqual([]);
  expect(Object.keys(signatures).filter((name) => !namesIn(callbackRows).includes(name))).toEqual(["serviceFailed"]);

  const codec = { read: expect.any(Function), write: expect.any(Function) };
  for (const [rows, table] of [
    [callRows, services],
    [callbackRows, signatures],
  ]) {
    for (const { name, fields, given, result } of rows.values()) {
      for (const field of result ? [...fields, result] : fields) expect(field.codec, name).toMatchObject(codec);
      if (!table[name] || /^(queryAttributeOwnership|setRangeBounds)$/.test(name)) continue;
      for (const argument of [...fields.map((each) => each.name), ...given.map(([each]) => each)])
        expect([...Object.keys(table[name].args), "pairs"], name).toContain(argument);
    }
  }
});

/** The protobuf types that each of our types may stand for. */
// prettier-ignore
const TYPES = {
  text: /^string$/, textOrNone: /^string$/, texts: /^string\[]$/, bytes: /^bytes$/, flag: /^bool$/, not: /^bool$/,
  handle: /^(?!Message).*Handle$/, producer: /^FederateHandle$/, handles: /HandleSet$/, setOfOne: /^AttributeHandleSet$/,
  values: /HandleValueMap$/, time: /^LogicalTime/, lookahead: /^LogicalTimeInterval$/, order: /^OrderType$/,
  retraction: /^MessageRetractionHandle$/, retractionIfAny: /^MessageRetractionReturn$/, timeIfAny: /^TimeQueryReturn$/,
  resignAction: /^ResignAction$/, serviceGroup: /^ServiceGroup$/, range: /^RangeBounds$/, associations: /PairList$/,
  module: /^FomModule$/, modules: /^FomModuleSet$/, credentials: /^Credentials$/, count: /^uint32$/,
  double: /^double$/, transportation: /^TransportationTypeHandle$/, conveyedRegions: /^ConveyedRegionSet$/,
  configuration: /^RtiConfiguration$/, messageOrder: /^OrderType$/,
  admission: /^JoinResult$/, connection: /^ConfigurationResult$/, executions: /ExecutionInformationSet$/,
  members: /MemberInformationSet$/, saveStatuses: /SaveStatusPairArray$/, restoreStatuses: /RestoreStatusArray$/,
  pointFailure: /^Synchronization/, saveFailure: /^SaveFailure/, restoreFailure: /^RestoreFailure/,
};

test.skipIf(lacksShared("the protocol's messages"))("the tables agree with the protocol's messages", () => {
  const lines = readFileSync(shared("fedpro", "messages.tsv"), "utf8").split("\n");
  const all = lines.map((line) => line.split("\t")).filter((cells) => cells[2]);
  const typesOf = (message) =>
    all
      .filter(([name]) => name === message)
      .sort((a, b) => a[3] - b[3])
      .map(([, , , , type, repeated]) => (repeated === "true" ? `${type}[]` : type));
  const matching = (types) => types.map((type) => expect.stringMatching(TYPES[type]));

  for (const [envelope, rows] of [
    ["CallRequest", callRows],
    ["CallbackRequest", callbackRows],
  ]) {
    expect(rows.size).toBe(typesOf(envelope).length);
    typesOf(envelope).forEach((message, index) => {
      const { name, fields, result } = rows.get(index + 1);
      expect(typesOf(message), message).toEqual(matching(fields.map(({ type }) => type)));
      if (rows === callRows)
        expect(typesOf(typesOf("CallResponse")[index + 1]), message).toEqual(matching(result ? [result.type] : []));
      if (!/Switch$|WithMim|^requestAttributeValueUpdate$/.test(name))
        expect(message.toLowerCase()).toContain(
          name
            .toLowerCase()
            .replace(/with(regions)$/, "with")
            .slice(0, 30),
        );
    });
  }
});

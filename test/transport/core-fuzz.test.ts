import { expect, test } from "vitest";
import { columnOf } from "../../src/rti/batch.js";
import { Rti } from "../../src/rti/rti.js";
import { services } from "../../src/rti/services.js";
import { Catalogue } from "../../src/rti/shared/catalogue.js";
import { madeHandle, resignActions } from "../../src/rti/vocabulary.js";
import { CALLBACKS, CALLS, Decoder, Encoder } from "../../src/transport/wire/codec.js";
import { FEDERATION, MODULES } from "../simulator/model.js";
import { Random } from "../simulator/random.js";

const firstSeed = Number(process.env.FUSIM_FUZZ_SEED ?? 1516);
const seeds = 20 * Number(process.env.FUSIM_FUZZ_SCALE ?? 1);

const NUMBERS = [0, 0, 1, 1, 2, 3, 5, 8, 0.5, -1, -0, 1e300, 2 ** 53, Infinity, -Infinity, NaN];
const TEXTS = ["a", "a", "a", "b", FEDERATION, "", "__proto__", "constructor", "HLAdefault", "x".repeat(2000)];
const JUNK = [undefined, null, 7, "text", [], {}, [null], [[]], [{}], [{ file: 1, text: 2 }], [{ attributes: 1 }]];

/** A call with arguments of the right kinds, which the core will often find meaningful and often not. */
function randomCall(random, name, { objects, interactions, names }, federate) {
  const list = (item) => Array.from({ length: random.pick([0, 1, 1, 1, 2, 3]) }, item);
  const bytes = () => new Uint8Array(random.pick([0, 1, 4, 4, 8])).fill(random.pick([0, 1, 255]));
  const made = () => madeHandle(random.chance(0.7) ? federate : random.below(4), 1 + random.below(3));
  const classOf = (tree, usual, all) => tree.named(random.chance(0.7) ? usual : random.pick(all));
  const objectClass = classOf(objects, "Thing", names.objectClasses);
  const interactionClass = classOf(interactions, "Stamped", names.interactionClasses);
  const memberOf = ({ members }) => random.pick([...members.keys()]) ?? 1;
  const handle = (what) => {
    if (random.chance(0.03)) return random.pick([0, 999, 2 ** 53 - 1]);
    if (/^(object|regions?|retraction)$/.test(what)) return made();
    if (what.startsWith("attribute")) return memberOf(objectClass);
    if (what.startsWith("interactionClass")) return interactionClass.handle;
    if (what === "parameter") return memberOf(interactionClass);
    return what === "objectClass" ? objectClass.handle : 1 + random.below(3);
  };
  const sensible = {
    federation: () => FEDERATION,
    action: () => random.pick(Object.keys(resignActions)),
    modules: () => MODULES,
    additionalModules: () => MODULES,
    associations: () => [{ attributes: list(() => handle("attribute")), regions: list(made) }],
  };
  const kinds = {
    flag: () => random.chance(0.5),
    number: () => random.pick(NUMBERS),
    handle,
    handles: (what) => list(() => handle(what)),
    text: () => random.pick(TEXTS),
    texts: () => list(() => random.pick(TEXTS)),
    bytes,
    values: () => new Map(list(() => [handle(name.includes("Interaction") ? "parameter" : "attribute"), bytes()])),
    batch: () => {
      const rows = list(() => (random.chance(0.05) ? random.pick(NUMBERS) : made()));
      return { objects: Float64Array.from(rows), columns: list(() => columnOf(handle("attribute"), rows.map(bytes))) };
    },
    json: () => random.pick(JUNK),
  };
  const args = Object.entries(services[name].args).map(([what, kind]) => {
    if (kind.endsWith("?") && random.chance(0.5)) return undefined;
    return sensible[what] && random.chance(0.7) ? sensible[what]() : kinds[kind.replace("?", "")](what);
  });
  return { name, args };
}

/** Three connections make random calls, over the real codec. Returns how many of them the core accepted. */
function fuzz(seed) {
  const random = new Random(seed);
  const saved = new Map();
  const snapshots = { write: (_, label, bytes) => saved.set(label, bytes), read: (_, label) => saved.get(label) };
  const core = new Rti({ snapshots });
  const wire = { calls: new Encoder(CALLS, "bestEffort"), callbacks: new Encoder(CALLBACKS, "bestEffort") };
  const decoder = new Decoder(CALLS, "bestEffort");
  const admissions = new Map();
  let accepted = 0;

  function call(connection, message) {
    core.receive(connection, decoder.decode(wire.calls.encode([message])[0]));
    const answers = [];
    core.drain((receiver, callbacks) => {
      wire.callbacks.encode(callbacks);
      if (receiver === connection) answers.push(...callbacks.filter(({ name }) => /^(returned|failed)$/.test(name)));
    });
    // The ambassador matches answers to calls by their order.
    expect(answers.length, `answers to ${message.name}`).toBe(services[message.name].answered ? 1 : 0);
    if (answers[0]?.name !== "returned") return;
    accepted++;
    if (message.name === "joinFederationExecution") admissions.set(connection, answers[0].args[0]);
  }
  const join = (connection) =>
    call(connection, { name: "joinFederationExecution", args: [undefined, "t", FEDERATION] });

  let connections = [1, 2, 3];
  for (const connection of connections) core.connect(connection);
  call(1, { name: "createFederationExecution", args: [FEDERATION, MODULES] });
  connections.forEach(join);
  const catalogue = Catalogue.of(admissions.get(1).fdd);
  // A save blocks most other services, so many seeds must do without one.
  const names = Object.keys(services).filter(() => random.chance(0.6));
  const basics = Object.keys(services).filter((name) => /^(publish|subscribe|register|update|send)/.test(name));

  for (let turn = 0; turn < 1000; turn++) {
    const connection = random.pick(connections);
    const name = random.pick(random.chance(0.3) ? basics : names);
    if (random.chance(0.003)) {
      core.disconnect(connection, "It crashed.");
      connections = [...connections.filter((other) => other !== connection), 100 + turn];
      core.connect(100 + turn);
    } else if (random.chance(0.03)) join(connection);
    else if (random.chance(0.02)) core.tick(1000 * turn);
    else call(connection, randomCall(random, name, catalogue, admissions.get(connection)?.federate ?? 1));
    core.congests(connections[0]);
  }
  return accepted;
}

test("well-formed calls never make the core throw, and each that waits gets one answer", () => {
  let accepted = 0;
  for (let seed = firstSeed; seed < firstSeed + seeds; seed++) {
    try {
      accepted += fuzz(seed);
    } catch (error) {
      throw new Error(`With FUSIM_FUZZ_SEED=${seed}: ${error.message}`, { cause: error });
    }
  }
  expect(accepted).toBeGreaterThan(50 * seeds);
});

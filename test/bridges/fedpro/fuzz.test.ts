import { zipSync } from "fflate";
import fc from "fast-check";
import { expect, test } from "vitest";
import { callRows } from "../../../src/bridges/fedpro/mapping/calls.js";
import { pond } from "../../rti/pond.js";
import { Client, field, fieldsOf, float, get, set, words } from "./client.mjs";
import { damage, damaged, sample, scale } from "./fuzzing.js";
import { serve } from "./support.js";

const small = fc.nat(12);
const handle = fc.tuple(fc.nat(3), fc.nat(60)).map(([high, low]) => [high ? words(0, low) : words(1, low % 4)]);
const handles = fc.array(handle, { maxLength: 2 }).map((items) => set(...items));
const text = fc.constantFrom("", "pond", "Animal", "mood", "X", "HLAreliable", "__proto__", "HLAfloat64Time");
const time = fc.oneof(small, fc.double()).map((value) => [float(value)]);
const zip = Buffer.from(zipSync({ "pond.xml": Buffer.from(pond.text) }, { mtime: "2020-01-01" }));
const module = damage.map((how) => [undefined, damaged(zip, how)]);
// prettier-ignore
const byType = {
  handle, handles, text, time, module, textOrNone: text, bytes: text, lookahead: time, retraction: handle,
  modules: module.map((each) => set(each)), texts: text, range: fc.tuple(small, small),
  credentials: fc.tuple(text, text, text), configuration: fc.tuple(text, text, text),
  values: fc.tuple(handle, text).map((pair) => set(pair)), associations: fc.tuple(handles, handles).map((pair) => set(pair)),
};
const call = fc
  .constantFrom(...callRows)
  .chain(([number, { fields }]) =>
    fc.tuple(...fields.map(({ type }) => byType[type] ?? small)).map((args) => field(number, args)),
  );

test(
  "any call, whole or damaged, gets an answer, and no answer shows a fault",
  { timeout: 120_000 * scale },
  async () => {
    const { join, log } = await serve();
    const calls = sample(fc.tuple(call, fc.option(damage, { nil: undefined, freq: 2 })), 2000);
    const outcomes = new Set();
    for (let round = 0; calls.length > 0; round++) {
      const client = await join(`fuzz ${round}`);
      await client.call("publish", client.Animal, set(client.position, client.mood));
      const requests = calls.splice(0, 100).map(([bytes, how]) => (how ? damaged(bytes, how) : bytes));
      for (const response of await Promise.all(requests.map((bytes) => client.request(bytes)))) {
        const [[number, body]] = fieldsOf(response);
        outcomes.add(number === 1 ? String(get(body, 1)) : number);
        if (number === 1)
          expect(String(get(body, 2))).not.toMatch(/is not (a function|iterable)|Cannot read| needs an? /);
      }
      await client.terminate();
    }
    expect(outcomes.size).toBeGreaterThan(60);
    expect(log.filter((line) => /\n\s+at /.test(line))).toEqual([]);
  },
);

test("damaged frames harm no other session", { timeout: 120_000 * scale }, async () => {
  const { server, join, session, log } = await serve({ resumeWithin: 0 });
  const bystander = await join("bystander");
  const kinds = fc.constantFrom(1, 3, 5, 10, 20, 20, 23);
  for (const [isSetUp, frames] of sample(fc.tuple(fc.boolean(), fc.array(fc.tuple(kinds, call, damage))), 150)) {
    const client = isSetUp ? await session() : await new Client(server.port).dial();
    client.deaf = true;
    const payloads = { 1: words(1), 10: words(0, 1) };
    const stream = frames.map(([type, bytes, how]) => damaged(client.frame(type, payloads[type] ?? bytes), how));
    client.socket.end(Buffer.concat(stream));
    await client.closed;
  }
  expect(await bystander.call("objectClass", "Animal")).toEqual(bystander.Animal);
  expect(log.length).toBeGreaterThan(50);
  expect(log.filter((line) => /\n\s+at |bystander/.test(line))).toEqual([]);
});

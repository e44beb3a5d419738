import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { valueAt } from "../../src/rti/batch.js";
import { callbacks, services } from "../../src/rti/services.js";
import { MAX_FRAME_ITEMS } from "../../src/transport/limits.js";
import { WireError } from "../../src/transport/wire/bytes.js";
import { CALLBACKS, CALLS, Decoder, Encoder } from "../../src/transport/wire/codec.js";
import { HEADER_BYTES, sizeOf } from "../../src/transport/wire/frames.js";
import { fromPieces, toPieces } from "../../src/transport/zeromq/sockets.js";
import { messageOf } from "./support/arbitrary.js";
import { note, ping } from "./support/relay.js";

const seed = Number(process.env.FUSIM_FUZZ_SEED ?? 1516);
const scale = Number(process.env.FUSIM_FUZZ_SCALE ?? 1);

/** Copies a frame to odd addresses, as a socket may. */
const moved = (frame) => frame.map((part) => Buffer.concat([Buffer.alloc(3), part]).subarray(3));
const encode = (calls) => new Encoder(CALLS, "reliable").encode(calls);
const decode = (frame) => new Decoder(CALLS, "reliable").decode(frame);

describe.each([
  ["calls", services, CALLS],
  ["callbacks", callbacks, CALLBACKS],
])("%s", (_, table, vocabulary) => {
  const messages = fc.array(messageOf(table), { minLength: 1, maxLength: 6 });

  test("come out as they went in, frame after frame", () => {
    const property = fc.property(fc.array(messages, { maxLength: 5 }), fc.boolean(), (lists, misaligned) => {
      const encoder = new Encoder(vocabulary, "reliable");
      const decoder = new Decoder(vocabulary, "reliable");
      const frames = lists.flatMap((list) => encoder.encode(list));
      const decoded = frames.flatMap((frame) => decoder.decode(misaligned ? moved(frame) : frame));
      return isDeepStrictEqual(decoded, lists.flat());
    });
    fc.assert(property, { seed, numRuns: 100 * scale });
  });

  test("in a damaged frame are refused, or are still well formed", () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(), fc.nat(4), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const damages = fc.sample(damage, { seed, numRuns: 100 });
    const outcomes = { refused: 0, read: 0 };
    for (const list of fc.sample(messages, { seed, numRuns: 100 * scale })) {
      const [frame] = new Encoder(vocabulary, "reliable").encode(list);
      for (const edits of damages) outcomes[tryToRead(edits.reduce(edit, frame))]++;
    }
    expect(outcomes.refused).toBeGreaterThan(1000);
    expect(outcomes.read).toBeGreaterThan(1000);
  });

  test("are never made up from random bytes with arguments of the wrong kind", () => {
    const frames = fc.array(fc.uint8Array({ minLength: HEADER_BYTES, maxLength: 40 }), { minLength: 1, maxLength: 2 });
    const outcomes = fc
      .sample(frames, { seed, numRuns: 3000 * scale })
      .map((parts) => tryToRead(parts.map(Buffer.from)));
    expect(outcomes).toContain("refused");
  });

  /** What is well formed can be encoded again, and each of its values can be found. */
  function tryToRead(frame) {
    let decoded;
    try {
      decoded = new Decoder(vocabulary, "reliable").decode(frame);
    } catch (error) {
      if (error instanceof WireError) return "refused";
      throw error;
    }
    new Encoder(vocabulary, "bestEffort").encode(decoded);
    for (const batch of decoded.flatMap(({ args }) => args).filter((arg) => arg?.objects instanceof Float64Array)) {
      for (const column of batch.columns) {
        const size = batch.objects.reduce((sum, _, i, { length }) => sum + valueAt(column, i, length).length, 0);
        expect(size).toBe(column.bytes.length);
      }
    }
    return "read";
  }
});

function edit(frame, [which, where, how, byte]) {
  const index = which % frame.length;
  const part = frame[index];
  const at = where % (1 + (byte % 2 ? part.length : Math.min(part.length, 60)));
  const [before, after] = [part.subarray(0, at), part.subarray(at + 1)];
  const middle = [[byte], [], [byte, byte], Array(9).fill(255)][how];
  return frame.with(index, middle ? Buffer.concat([before, Buffer.from(middle), after]) : before);
}

describe("batches", () => {
  const objects = Float64Array.from({ length: 5000 }, (_, i) => 2 ** 32 + i);
  const update = (objects) => ({
    name: "updateBatch",
    args: [{ objects, columns: [{ attribute: 1, bytes: new Uint8Array(8 * objects.length) }] }],
  });

  test("list their instances only when these change", () => {
    const encoder = new Encoder(CALLS, "reliable");
    const sizes = [objects, objects.slice(), objects.with(9, 1)].map((list) =>
      sizeOf(encoder.encode([update(list)])[0]),
    );
    expect(sizes.map((size) => Math.floor(size / 1000))).toEqual([80, 40, 80]);
  });

  test("reach every subscriber in the buffer that the RTI received", () => {
    const received = moved(encode([update(objects), ping(1)])[0]);
    const [batch] = decode(received)[0].args;
    const reflection = { name: "reflectBatch", args: [batch, new Uint8Array(0), 1, 1, 1, 1, 1] };
    for (let i = 0; i < 2; i++) expect(new Encoder(CALLBACKS, "reliable").encode([reflection])[0][1]).toBe(received[1]);
  });

  test("share a frame with the advance request, however large", () => {
    expect(encode([note(1, 5_000_000), ping(1)])).toHaveLength(1);
  });

  test("in a long list go on in further frames", () => {
    const frames = encode(Array.from({ length: 40 }, (_, i) => note(i, 300_000)));
    expect(frames).toHaveLength(10);
    expect(frames.flatMap(decode)).toHaveLength(40);
  });
});

test("a short frame cannot ask for a long list", () => {
  const [[head]] = encode([{ name: "commitRegionModifications", args: [[]] }]);
  const frame = [Buffer.concat([head.subarray(0, -1), Buffer.from([255, 255, 255, 255, 15])])];
  expect(() => decode(frame)).toThrow(`more than ${MAX_FRAME_ITEMS} items`);
});

test("long parts survive being cut into pieces", () => {
  const frame = [13, 2 ** 20, 0, 2 ** 21 + 5, 2 ** 20 - 1, 2 ** 21].map((size, i) => Buffer.alloc(size, i));
  const pieces = toPieces(frame);
  expect(Math.max(...pieces.map((piece) => piece.length))).toBe(2 ** 20);
  expect(isDeepStrictEqual(fromPieces(pieces), frame)).toBe(true);
});

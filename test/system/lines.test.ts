import { PassThrough } from "node:stream";
import fc from "fast-check";
import { expect, it } from "vitest";
import { readLines } from "../../src/system/lines.js";

it("hears the same lines however the bytes are cut, and drops each long one whole", () => {
  const texts = fc.string({ unit: fc.constantFrom(..."ab魚é\n"), maxLength: 40 });
  fc.assert(
    fc.property(texts, fc.integer({ min: 1, max: 20 }), (text, size) => {
      const [stream, bytes, heard] = [new PassThrough(), Buffer.from(text), []];
      let dropped = 0;
      readLines(stream, { limit: 5, tooLong: () => dropped++ }, (line) => heard.push(line));
      for (let at = 0; at < bytes.length; at += size) stream.emit("data", bytes.subarray(at, at + size));
      const lines = text.split("\n");
      expect(heard).toEqual(lines.slice(0, -1).filter((line) => line && line.length <= 5));
      expect(dropped).toBe(lines.filter((line) => line.length > 5).length);
    }),
    { seed: 1 },
  );
});

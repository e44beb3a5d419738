import { expect, test } from "vitest";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { ZOO } from "./foms.js";

const run = (command, type, flag, text) =>
  fusim(["fom", command, "zoo.xml", "--type", type, flag, text], { cwd: folder({ "zoo.xml": ZOO }) });

test("fom encode prints hex, and fom decode prints JSON", async () => {
  const json = '{"present":true,"value":"Low"}';
  const encoded = await run("encode", "Maybe", "--value", json);
  expect(encoded).toEqual({ code: 0, signal: null, stdout: "0000000100000000ffffffffffffffff\n", stderr: "" });
  const decoded = await run("decode", "Maybe", "--hex", "0x00000001 00:00:00:00 FFFFFFFFFFFFFFFF");
  expect(decoded).toMatchObject({ code: 0, stdout: `${json}\n` });
});

test.each([
  ["encode", "Pont", "--value", "1", 1, 'Did you mean "Point"?'],
  ["encode", "Kind", "--value", "Byte", 2, "--value is not JSON"],
  ["encode", "Point", "--value", '{"x":1}', 1, "Cannot encode Point.y"],
  ["decode", "Point", "--hex", "abc", 2, "two hex digits"],
  ["decode", "Point", "--hex", "0000000000000000", 1, "Cannot decode Point.y"],
])("fom %s --type %s %s %s is refused", async (command, type, flag, text, code, message) => {
  const result = await run(command, type, flag, text);
  expect(result).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(result.stderr).not.toMatch(/^\s+at /m);
});

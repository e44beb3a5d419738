import xterm from "@xterm/headless";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Braille } from "../../../src/ui/dashboard/braille.js";
import { parseParameters } from "../../../src/ui/dashboard/input/interaction-text.js";
import { Prompt } from "../../../src/ui/dashboard/input/prompt.js";
import { Statistics } from "../../../src/ui/dashboard/panels/statistics.js";
import { fit, printed, wrap } from "../../../src/ui/dashboard/text.js";

describe("text from a model", () => {
  const pieces = [..."a é魚\x1b\x07\x9b\x90\r\n\t\b[];m2J\\", "e\u0301", "\u202e", "\x1b[31m", "\x1b]0;", "\ud800"];

  it("stays on its row, within its width and in its style", async () => {
    const terminal = new xterm.Terminal({ cols: 40, rows: 3, allowProposedApi: true });
    const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
    await fc.assert(
      fc.asyncProperty(texts, fc.integer({ min: 1, max: 20 }), async (text, width) => {
        const output = printed([{ text: fit(text, width) }, { text }], width, 24);
        expect(output + wrap(text, width).join("")).not.toMatch(/[\p{Cc}\u202e]/u);
        await new Promise((resolve) => terminal.write(`\r${output}`, resolve));
        expect(terminal.buffer.active).toMatchObject({ cursorX: width, cursorY: 0 });
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});

it("keeps a statistic's range apart from a long value", () => {
  const trend = { name: "turn", unit: "rad", latest: 0.0241, samples: [0.00415, 0.0207] };
  const dashboard = { viewer: { trends: { all: [trend] } } };
  const [caption] = Statistics({ dashboard, width: 40, height: 8 }).props.lines;
  expect(caption.map(({ text }) => text).join("")).toMatch(/^turn +0\.00415\.\.0\.0207 0\.0241 rad$/);
});

describe("the canvas", () => {
  it("puts dots where braille has them, and leaves out those that are nowhere", () => {
    const canvas = new Braille({ width: 3, height: 1 });
    canvas.line(0, 0, 3, 3, {});
    for (const x of [NaN, Infinity, -1, 6]) canvas.dot(x, 0, {});
    canvas.circle(0, 0, 1e300, {});
    expect(canvas.lines.map((line) => printed(line, 3, 1))).toEqual(["⠑⢄ "]);
  });
});

describe("the command line", () => {
  const entered = (...keys) => {
    const prompt = new Prompt((before) => ({
      start: 0,
      words: ["fish.speed", "fish.size", "tank"].filter((word) => word.startsWith(before)),
    }));
    prompt.open();
    for (const name of keys) prompt.press({ name, text: /^[a-z+]{2,}$/.test(name) ? undefined : name });
    return prompt.press({ name: "enter" });
  };

  it("edits at the cursor, by whole characters", () => {
    expect(entered("a", "🐟", "c", "left", "backspace", "b", "home", "delete", "end", "d")).toBe("bcd");
    expect(entered("a", " ", "b", " ", "ctrl+w", "c")).toBe("a c");
  });

  it("completes as far as the words agree, and then goes round them", () => {
    const tabs = (count) => entered("f", ...Array(count).fill("tab"));
    expect([1, 2, 3, 4].map(tabs)).toEqual(["fish.s", "fish.speed", "fish.size", "fish.speed"]);
  });

  it("reads parameters by their types", () => {
    const blank = { id: "", count: 0, on: false, place: { x: 0, y: 0 }, path: [] };
    const members = Object.entries(blank).map(([name, value]) => ({ name, codec: { initial: () => value } }));
    const read = (text) => parseParameters({ name: "", members }, text);
    expect(read('id=007 COUNT=3 on=true place.y=-2 path=[1, "a ]"]')).toEqual({
      id: "007",
      count: 3,
      on: true,
      place: { x: 0, y: -2 },
      path: [1, "a ]"],
    });
    expect(read('{"count": 1}')).toEqual({ count: 1 });
    expect(() => read("id=two words")).toThrow(/double quotes/);
    expect(() => read("path=[1,")).toThrow(/not JSON/);
  });
});

import { join } from "node:path";
import { expect, test } from "vitest";
import { readSource } from "../../../src/formats/source.js";
import { Colouring } from "../../../src/ui/viewer/colouring.js";
import { layerOf, PALETTE, shownClass } from "../../../src/ui/viewer/layers.js";
import { Playhead } from "../../../src/ui/viewer/playhead.js";
import { buildModel } from "../../../src/omt/index.js";
import { root } from "../../support/files.js";

const modelOf = (...names) => buildModel(names.map((name) => readSource(join(root, "foms", name)))).model;

const byValue = () => new Colouring({ colour: "value", colours: [] });

function coloured(values, colouring = byValue()) {
  const { palette, places, legend } = colouring.coloursOf(values.map((value) => ({ value })));
  return { colours: Array.from(places, (place) => palette[place]), legend: legend.map(({ text }) => text) };
}

test("an attribute colours by measure, by category or as it says", () => {
  expect(coloured([0.5, 1.5, NaN, Infinity])).toEqual({
    colours: ["#5b31d8", "#d87731", "#5b31d8", "#d87731"],
    legend: ["0.5", "1", "1.5"],
  });
  expect(coloured([7, 2, 7])).toEqual({ colours: [PALETTE[7], PALETTE[2], PALETTE[7]], legend: ["2", "7"] });
  expect(coloured(["#123456"])).toEqual({ colours: ["#123456"], legend: [] });
});

test.each([2, 8, 200])("two viewers that meet %i names in opposite orders give them the same colours", (count) => {
  const names = Array.from({ length: count }, (_, index) => `breed ${index * index * 8}`);
  const [one, other] = [names, names.toReversed()].map((order) => {
    const colouring = byValue();
    for (const name of order) coloured([name], colouring);
    return coloured(names, colouring);
  });
  expect(one).toEqual(other);
  expect(new Set(one.colours).size).toBe(Math.min(count, PALETTE.length));
});

test("the values of a boolean or an enumeration have their colours before any is seen", () => {
  const car = { class: "Car", colour: "informed", colours: "true=blue" };
  expect(layerOf(modelOf("traffic.xml"), car, 0).colours).toEqual([
    ["true", PALETTE[0]],
    ["false", PALETTE[1]],
  ]);
  const model = modelOf("asset-protection.xml");
  const { enumerators } = model.dataTypes.find(({ name }) => name === "Goal");
  expect(layerOf(model, { class: "Defender", colour: "goal" }, 0).colours).toEqual(
    enumerators.map(({ name }, index) => [name, PALETTE[index]]),
  );
});

test("a view cannot name a class whose objects no front end has", () => {
  expect(() => shownClass(modelOf("control.xml"), "FusimRun")).toThrow("FusimRun is no class of the model");
});

test.each(["position", "heading", "colour", "colours", "size"])("a bad %s is blamed on its own attribute", (key) => {
  expect(() => layerOf(modelOf("fish.xml"), { class: "Fish", [key]: "nonsense" }, 0)).toThrow(
    expect.objectContaining({ key }),
  );
});

test("a playhead follows a seek, and knows when a loop has jumped", () => {
  const seek = { key: "player.seek", value: 40, parameter: { default: 0, unit: "s", range: [0, 99] } };
  const playhead = new Playhead(seek, [seek, { key: "player.atEnd", value: "loop" }], 1);
  expect(playhead.at(2)).toBe(42);
  expect([playhead.follow(510, "90 s"), playhead.follow(510, "90 s")]).toEqual([true, false]);
  expect([510, 511, 523].map((time) => playhead.at(time))).toEqual([90, 90, 2]);
  expect([515, 523].map((time) => playhead.jumpedAt(time))).toEqual([511, 521]);
});

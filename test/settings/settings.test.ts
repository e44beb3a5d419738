import { describe, expect, test } from "vitest";
import { formatDiagnostic } from "../../src/diagnostics/diagnostic.js";
import { parseScenario } from "../../src/settings/scenario.js";
import { Settings } from "../../src/settings/settings.js";
import { parseQuantity } from "../../src/settings/units.js";

describe("quantities", () => {
  test.each([
    ["0.3 m", "cm", 30],
    ["12", "cm", 12],
    ["2M", "cm", 200],
    ["36 km/h", "m/s", 10],
    ["9.81 m/s^2", "cm/s²", 981],
    ["1/30 s", "s", 1 / 30],
    ["1/2.5", "cm", 0.4],
    ["10 inches", "cm", 25.4],
    ["40 ms", "s", 0.04],
    ["180°", "rad", 3.14159265358979],
    ["25 %", "", 0.25],
    ["2 Hz", "1/min", 120],
    ["−1e3 eggs", "eggs", -1000],
  ])("%s in %s is %d", (text, unit, value) => expect(parseQuantity(text, unit)).toBe(value));

  test.each([
    ["2,5 cm", "cm", /ambiguous/],
    ["1 000", "", /ambiguous/],
    ["3 s", "cm", /"s" cannot be converted to cm/],
    ["1 Mm", "m", /cannot be converted/],
    ["1 MW", "mW", /cannot be converted/],
    ["3 cm", "", /plain number/],
    ["", "cm", /not a number/],
    ["1e999", "", /too large/],
    ["0x10", "", /has a unit/],
  ])("%s is refused as %s", (text, unit, cause) => expect(() => parseQuantity(text, unit)).toThrow(cause));
});

describe("settings", () => {
  const TANK = { width: { default: 100, unit: "cm", range: [1, 500] }, lit: { default: false } };
  const ROCK = { x: { unit: "cm" }, kind: { default: "flat", choices: ["flat", "round"] } };

  function read(body, overrides) {
    const settings = new Settings(
      parseScenario({ file: "s.xml", text: `<scenario>\n${body}\n</scenario>` }, overrides).root,
    );
    const values = { tank: settings.section("tank", TANK), rocks: settings.list("tank.rock", ROCK) };
    return { ...values, settings, errors: [...settings.unknownKeys, ...settings.badValues].map(formatDiagnostic) };
  }

  test("fills in defaults, converts units and ignores letter case", () => {
    const { tank, rocks, errors } = read('<Tank WIDTH="2 m"><rock x="1"/><rock x="20mm" kind="Round"/></Tank>');
    expect(errors).toEqual([]);
    expect(tank).toEqual({ width: 200, lit: false });
    expect(rocks).toEqual([
      { x: 1, kind: "flat" },
      { x: 2, kind: "round" },
    ]);
  });

  test("--set overrides a value, and adds what the file lacks", () => {
    const { tank, rocks } = read('<tank width="50"><rock x="1"/></tank>', {
      "tank.width": "60",
      "tank.lit": "yes",
      "tank.rock.2.x": "7",
    });
    expect(tank).toEqual({ width: 60, lit: true });
    expect(rocks.map(({ x }) => x)).toEqual([1, 7]);
  });

  test("reports every mistake with its line and the nearest name", () => {
    const { errors } = read('<tank widht="1" lit="maybe">\n<rok x="1"/>\n<rock kind="rund"/></tank>', {
      "tank.widt": "1",
      "tank.width": "9 m",
    });
    expect(errors).toEqual([
      expect.stringMatching(/^s.xml:2:7: error: unknown setting "tank.widht"[^]*Did you mean "tank.width"/),
      expect.stringMatching(/^error: --set has an unknown setting "tank.widt"\n.*Did you mean "tank.width"/),
      expect.stringMatching(/^s.xml:3:.*unknown element "rok"[^]*Did you mean "rock"/),
      expect.stringMatching(/^error: --set tank.width: "9 m" is out of range: it must be from 1 to 500 cm/),
      expect.stringMatching(/^s.xml:2:.*tank.lit: "maybe" is neither true nor false/),
      expect.stringMatching(/^s.xml:4:.*tank.rock.1.x: it needs a value/),
      expect.stringMatching(/^s.xml:4:.*Did you mean "round"/),
    ]);
  });

  test("an element that may not repeat is refused the second time", () => {
    expect(read("<tank/>\n<tank/>").errors).toEqual([expect.stringMatching(/^s.xml:3:.*"tank" is given twice/)]);
  });

  test("a live change reaches the values that were handed out", () => {
    const { settings, tank } = read("<tank/>");
    settings.update("tank.width", "0.5 m");
    expect(tank.width).toBe(50);
  });

  test.each([
    ["<objectModel/>", /not a scenario/],
    ['<scenario version="2"/>', /format 2[^]*Upgrade/],
    ["<scenario><fish><count>3</count></fish></scenario>", /Write values as attributes/],
    ['<scenario><federate name="a"/><federate name="A"/></scenario>', /two federates are named/],
    ['<scenario><federate name="../x"/></scenario>', /cannot name a federate/],
    ['<scenario><federate name="master"/></scenario>', /taken by fusim/],
  ])("%s is refused", (text, cause) => expect(() => parseScenario({ file: "s.xml", text })).toThrow(cause));
});

import { dirname, resolve } from "node:path";
import { refuseSecond } from "../experiment/file/checks.js";
import { rootOf, scenarioFrom } from "../experiment/file/find.js";
import { checkExperimentRoot } from "../experiment/file/read.js";
import { readSets } from "../experiment/file/vary.js";
import { Element, TEXT } from "../settings/element.js";
import { RECORDING_SETTINGS } from "../tracks/settings.js";
import { FIT_RUNS, type FitRequest } from "./request.js";

const ROOT = {
  version: { default: 1, integer: true, range: [1, Infinity] },
  name: TEXT,
  scenario: TEXT,
  seed: { default: 1, integer: true, range: [0, Number.MAX_SAFE_INTEGER] },
} as const;
const SECONDS = { default: 0, unit: "s", range: [1e-6, 1e9] } as const;
const FIT = {
  runs: { default: 0, integer: true, range: FIT_RUNS },
  interval: SECONDS,
  length: SECONDS,
  tank: TEXT,
  class: TEXT,
  raw: { default: false },
  ...RECORDING_SETTINGS,
} as const;
const VARY = { key: TEXT, from: TEXT, to: TEXT, scale: { default: "linear", choices: ["linear", "log"] } } as const;

/** Reads an experiment that holds a `<fit>`. */
export function readFitFile(file: string): Omit<FitRequest, "out"> {
  const root = rootOf(file);
  const folder = dirname(resolve(file));
  checkExperimentRoot(root);
  if (!root.xml.children.some((child) => new Element(child).is("fit")))
    root.fail("this experiment has no <fit>", undefined, 'Run it with "fusim sweep".');
  const elements = root.children("fit", "set", "measure", "event", "quit", "watchdog");
  refuseSecond(elements, ["fit", "quit", "watchdog"]);
  const { scenario, seed } = root.read(ROOT);
  const fit = elements.find((each) => each.is("fit"))!;
  const { runs, interval, length, tank, class: className, raw, ...reading } = fit.read(FIT);
  const named = (name: string): Element[] =>
    fit.children("recording", "vary", "target").filter((each) => each.is(name));
  if (named("recording").length > 0 === named("target").length > 0)
    fit.fail("a <fit> needs either <recording> or <target> elements");

  return {
    recordings: named("recording").map((each) =>
      resolve(folder, each.leaf({ file: TEXT }, "file").file.replaceAll("\\", "/")),
    ),
    reading: Object.fromEntries(Object.entries(reading).filter(([name]) => fit.text(name))),
    raw,
    tank: tank || undefined,
    class: className || undefined,
    interval: interval || undefined,
    length: length || undefined,
    scenario:
      scenario || named("target").length > 0
        ? root.attempt("scenario", () => scenarioFrom(folder, scenario || "scenario.xml"))
        : undefined,
    vary: named("vary").map((element) => {
      const { scale, ...range } = element.leaf(VARY, "key", "from", "to");
      return { ...range, log: scale === "log", element };
    }),
    set: readSets(elements),
    runs: runs || undefined,
    seed,
    elements: [...elements, ...named("target")],
  };
}

import { XMLParser } from "fast-xml-parser";
import { generateCode } from "../codegen/index.js";
import { readSource } from "../formats/source.js";
import { buildModel } from "../omt/index.js";
import { medians, secondsOf } from "./measure.js";

export interface FomTimes {
  /** fast-xml-parser alone. */
  readonly parseMs: number;
  /** From text to a checked model. */
  readonly checkMs: number;
  /** From text to TypeScript, so with the check. */
  readonly generateMs: number;
  readonly checkRatio: number;
  readonly generateRatio: number;
}

/** What the compiler costs beside the bare XML parse, each as the median of three rounds. */
export async function benchFom(files: readonly string[]): Promise<FomTimes> {
  const sources = files.map((file) => readSource(file));
  buildModel(sources); // A faulty FOM gets its diagnostics, and not the bare parser's error.
  const jobs = [
    (): unknown =>
      sources.map(({ text }) => new XMLParser({ ignoreAttributes: false, parseTagValue: false }).parse(text)),
    (): unknown => buildModel(sources),
    (): unknown => generateCode(buildModel(sources).model, [], { modules: files }),
  ];
  const times = jobs.map((job) => async () => 1000 * (await secondsOf(job)));
  const [parseMs, checkMs, generateMs] = await medians(times);
  return { parseMs, checkMs, generateMs, checkRatio: checkMs / parseMs, generateRatio: generateMs / parseMs };
}

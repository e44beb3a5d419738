import { hash } from "node:crypto";
import { createWriteStream, readFileSync } from "node:fs";
import { once } from "node:events";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { stringify } from "csv-stringify";
import { Random } from "../agents/random.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { packageRoot } from "../system/installation.js";
import { Federate, type FederateClass } from "../federate/federate.js";
import type { FederationOutcome } from "../launcher/federation.js";
import { readConfig } from "../launcher/prepare/config.js";
import { prepare } from "../launcher/prepare/prepare.js";
import { inScratchFolder, medians, runOnce, secondsOf } from "./measure.js";

const FISH = 1000;
const STEPS = 300;
const SCENARIO = `<scenario version="1" name="logger" steps="${STEPS}" step="1 s">
  <fom file="foms/fish.xml"/>
  <federate name="states"/>
  <federate name="logger" classes="Fish"/>
</scenario>`;

type State = Record<"position" | "heading" | "speed", Float64Array>;

export interface LoggerResult {
  readonly rowsPerSecond: number;
  readonly streamRowsPerSecond: number;
  readonly ratio: number;
}

/** The logger on prepared states, which reach it through the RTI, beside csv-stringify's stream on the same rows. */
export async function benchLogger(): Promise<LoggerResult> {
  const states = makeStates();
  const config = readConfig({ file: join(packageRoot, "scenario.xml"), text: SCENARIO });
  const prepared = await prepare(config, new Map([["states", publisherOf(states)]]));
  const digests = new Set<string>();
  const noteFile = (out: string): unknown => digests.add(hash("sha1", readFileSync(join(out, "Fish.csv"))));
  const timeLogger = (out: string, run: FederationOutcome): number => {
    noteFile(out);
    return run.seconds;
  };
  const timeStream = (out: string): Promise<number> =>
    secondsOf(() => writeStream(states, join(out, "Fish.csv"))).finally(() => noteFile(out));
  const seconds = await medians([() => runOnce(prepared, true, timeLogger), () => inScratchFolder(timeStream)]);
  if (digests.size > 1) throw new UserError("The logger and csv-stringify wrote different files.");
  const [rowsPerSecond, streamRowsPerSecond] = seconds.map((each) => (FISH * states.length) / each);
  return { rowsPerSecond, streamRowsPerSecond, ratio: rowsPerSecond / streamRowsPerSecond };
}

/** As in the tank, positions and headings have all their digits, and the speed is a round number. */
function makeStates(): State[] {
  const random = new Random(1);
  return Array.from({ length: STEPS + 1 }, () => ({
    position: Float64Array.from({ length: 2 * FISH }, () => random.uniform(0, 100)),
    heading: Float64Array.from({ length: FISH }, () => random.uniform(-Math.PI, Math.PI)),
    speed: new Float64Array(FISH).fill(8),
  }));
}

function publisherOf(states: readonly State[]): FederateClass {
  return class extends Federate {
    readonly #fish = this.objects(this.objectClass("Fish"), { publish: Object.keys(states[0]) });

    start(): void {
      for (let id = 0; id < FISH; id++) this.#fish.create({}, { id });
      this.#show(states[0]);
    }

    step(): void {
      this.#show(states[this.time + 1]);
    }

    #show(state: State): void {
      for (const [attribute, values] of Object.entries(state)) this.#fish.write(attribute).set(values);
    }
  };
}

async function writeStream(states: readonly State[], path: string): Promise<void> {
  const stream = stringify();
  const written = pipeline(stream, createWriteStream(path));
  stream.write(["time", "id", "position.x", "position.y", "heading", "speed"]);
  for (const [time, { position, heading, speed }] of states.entries()) {
    for (let id = 0; id < FISH; id++) {
      const row = [time, id, position[2 * id], position[2 * id + 1], heading[id], speed[id]];
      if (!stream.write(row)) await once(stream, "drain");
    }
  }
  stream.end();
  await written;
}

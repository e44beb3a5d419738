import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { UserError } from "../diagnostics/diagnostic.js";
import type { Environment } from "./api.js";
import type { Sample } from "./spaces.js";

const PROTOCOL = 1;

/** Answers each line of `input` with one line, until the input ends. docs/robots.md describes the lines. */
export async function serveEnvironment(
  opening: Promise<Environment<Sample, Sample>>,
  input: Readable,
  write: (line: string) => void,
): Promise<void> {
  const send = (message: object): void => write(`${JSON.stringify(message)}\n`);
  const environment = await opening.catch((error: Error) => {
    send({ error: error.message });
    throw error;
  });
  const { observationSpace, actionSpace } = environment;
  send({ protocol: PROTOCOL, observationSpace, actionSpace });
  for await (const line of createInterface({ input, crlfDelay: Infinity })) {
    if (line.trim() === "") continue;
    await answer(environment, line)
      .then(send)
      .catch((error: Error) => send({ error: error.message }));
  }
  await environment.close();
}

async function answer(environment: Environment<Sample, Sample>, line: string): Promise<object> {
  const request = JSON.parse(line) as { reset?: number | null; step?: Sample } | null;
  if (request?.reset !== undefined) return environment.reset(request.reset ?? undefined);
  if (request?.step !== undefined) return environment.step(request.step);
  throw new UserError('A request is {"reset": SEED} or {"step": ACTION}.');
}

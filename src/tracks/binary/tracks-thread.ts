/** The caller is blocked, and would not see a reader run out of memory. So this thread starts the reader as another. */
import { parentPort, Worker, workerData } from "node:worker_threads";
import { builtFile } from "../../system/installation.js";
import { TRACK_COLUMNS } from "../recording.js";
import type { TracksThreadAnswer, TracksThreadJob } from "./in-thread.js";

const { paths, options, port, done } = workerData as TracksThreadJob;

function buffersOf({ recording }: TracksThreadAnswer): ArrayBuffer[] {
  if (!recording) return [];
  const { times, animals } = recording;
  const columns = [times, ...animals.flatMap((animal) => TRACK_COLUMNS.map((name) => animal[name] ?? times))];
  return [...new Set(columns.map(({ buffer }) => buffer as ArrayBuffer))];
}

if (done) {
  let answer: TracksThreadAnswer = { error: `${paths[0]}: error: its reader stopped` };
  // Rows are garbage at once, so more room for new objects would only add to the peak.
  const resourceLimits = { maxYoungGenerationSizeMb: 8 };
  const reader = new Worker(builtFile("tracks-thread"), { workerData: { paths, options }, resourceLimits });
  reader.on("message", (message: TracksThreadAnswer) => {
    answer = message;
    void reader.terminate();
  });
  reader.on("error", ({ message }: Error) => (answer = { error: `${paths[0]}: error: ${message}` }));
  reader.on("exit", () => {
    port.postMessage(answer, buffersOf(answer));
    Atomics.store(done, 0, 1);
    Atomics.notify(done, 0);
  });
} else {
  const { readBinaryFiles, readSheets } = await import("./open.js");
  const reading = options
    ? readBinaryFiles(paths, options).then((recording) => ({ recording }))
    : readSheets(paths[0]).then((sheets) => ({ sheets }));
  const answer = await reading.catch(({ message }: Error) => ({ error: message }));
  parentPort!.postMessage(answer, buffersOf(answer));
}

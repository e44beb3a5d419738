import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from "node:worker_threads";
import { UserError } from "../../diagnostics/diagnostic.js";
import { builtFile } from "../../system/installation.js";
import type { TrackRecording } from "../recording.js";
import type { RecordingOptions } from "../settings.js";

export interface TracksThreadJob {
  readonly paths: readonly string[];
  /** Without them, the path is a workbook that is wanted as text. */
  readonly options?: RecordingOptions;
  readonly port: MessagePort;
  /** Set to 1 once the answer is on the port. Only the outer thread has it. */
  readonly done?: Int32Array;
}

export interface TracksThreadAnswer {
  readonly recording?: TrackRecording;
  readonly sheets?: string[][][];
  readonly error?: string;
}

/** Waits for a thread, since the libraries for binary files are asynchronous and a federate reads while it is made. */
export function readInThread(paths: readonly string[], options?: RecordingOptions): TracksThreadAnswer {
  const { port1, port2: port } = new MessageChannel();
  const done = new Int32Array(new SharedArrayBuffer(4));
  const workerData: TracksThreadJob = { paths, options, port, done };
  new Worker(builtFile("tracks-thread"), { workerData, transferList: [port], execArgv: [] }).unref();
  Atomics.wait(done, 0, 0);
  const answer = receiveMessageOnPort(port1)!.message as TracksThreadAnswer;
  port1.close();
  if (answer.error !== undefined) throw new UserError(answer.error);
  return answer;
}

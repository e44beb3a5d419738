import { existsSync, readdirSync, rmdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { TRAFFIC_LOG } from "../builtins/logger/writers.js";
import { UserError, type Source } from "../diagnostics/diagnostic.js";
import { counted } from "../diagnostics/print.js";
import { ControlClass, RUN_CLASS, type RunValues } from "../federate/run/control.js";
import type { Plan } from "../federate/run/plan.js";
import { tickOf } from "../federate/run/timeline.js";
import { readSource } from "../formats/source.js";
import { filesAt, version } from "../launcher/paths.js";
import { lockFolder } from "../launcher/run-folder/lock.js";
import { newRunFolder, RUN_FORMAT, writeRecord, type RunRecord } from "../launcher/run-folder/record.js";
import { soleFederation } from "../launcher/sole-federation.js";
import { buildModel } from "../omt/index.js";
import type { Link } from "../rti/messages.js";
import { RECORDER_TYPE } from "../rti/viewers.js";
import { shortPath } from "../system/short-path.js";
import { stopSignal } from "../system/signals.js";
import {
  describeExercise,
  FOM_FOLDER,
  MAP_MODULE,
  RECORDING_FORMAT,
  SCENARIO_FILE,
  type RecordingRecord,
} from "./folder.js";
import { ExerciseGuest, isMaster } from "./guest.js";
import { ExerciseListener, inSeconds, type ExerciseTimeUnit } from "./listener.js";
import { ExerciseLogs } from "./logs.js";
import { TrafficFile } from "./traffic.js";

const FLUSH_MILLISECONDS = 250;

export interface RecordOptions {
  readonly foms: readonly string[];
  readonly connect: () => Promise<Link>;
  readonly federation?: string;
  readonly out?: string;
  readonly timeUnit?: ExerciseTimeUnit;
  readonly say: (line: string) => void;
}

/** The options, once the federation and the folder are known. */
type JoinedRecording = RecordOptions & { federation: string; out: string; modules: readonly Source[] };

/** Records a federation until a signal stops it, or the RTI or a run of fusim ends. Resolves to a summary. */
export async function recordExercise(options: RecordOptions): Promise<string> {
  const modules = options.foms
    .flatMap((path) => (path.includes("*") ? filesAt(path) : path))
    .map((path) => readSource(path));
  if (modules.length > 0) buildModel(modules);
  const isNew = options.out !== undefined && !existsSync(options.out);
  const given = options.out === undefined ? undefined : newRunFolder(options.out, "");
  const taken = [SCENARIO_FILE, FOM_FOLDER, MAP_MODULE].find((name) => given && existsSync(join(given, name)));
  if (taken) throw new UserError(`${options.out} holds ${taken} already. Choose another --out.`);
  let guest: ExerciseGuest | undefined;
  try {
    const federation = options.federation ?? (await soleFederation(await options.connect()));
    guest = new ExerciseGuest(await options.connect());
    await guest.join("record", { federation, type: RECORDER_TYPE, modules });
    const out = given ?? newRunFolder(undefined, federation);
    return await record(guest, { ...options, federation, modules, out });
  } finally {
    await guest?.leave();
    if (isNew && given && existsSync(given) && readdirSync(given).length === 0) rmdirSync(given);
  }
}

async function record(guest: ExerciseGuest, options: JoinedRecording): Promise<string> {
  const { federation, modules, out, timeUnit, say } = options;
  const { config, model } = await describeExercise(out, federation, guest.rti.model, modules);
  const plan = await planOfRun(guest, federation);
  const secondsOf = plan ? (time: number): number => tickOf(time) / plan.ticksPerSecond : inSeconds(guest, timeUnit);

  const unlock = lockFolder(out);
  const [traffic, logs] = [new TrafficFile(join(out, TRAFFIC_LOG)), new ExerciseLogs(model, out)];
  const { file, text } = config.source;
  const time = guest.rti.hasIntegerTime ? "HLAinteger64Time" : "HLAfloat64Time";
  const note = (status: RunRecord["status"], more?: Partial<RunRecord>): void => {
    const record: RecordingRecord = {
      format: RUN_FORMAT,
      fusim: version(),
      status,
      seed: config.run.seed,
      recording: { format: RECORDING_FORMAT, federation, time },
      ...more,
      scenario: {
        name: federation,
        file,
        relativeFile: SCENARIO_FILE,
        text,
        overrides: {},
        settings: config.settings.resolved,
      },
    };
    writeRecord(out, record);
  };
  const stopped = stopSignal();
  note("running");

  let [count, last, isOpen] = [0, 0, true];
  const listener = new ExerciseListener(guest, secondsOf, (event) => {
    if (!isOpen) return;
    traffic.add(event);
    logs.add(event);
    count++;
    if (event.kind !== "register") last = Math.max(last, event.time);
  });
  const flush = (isLast: boolean): void => {
    traffic.flush();
    logs.flush(listener.clock, isLast);
  };
  const timer = setInterval(() => Promise.resolve(false).then(flush).catch(guest.fail), FLUSH_MILLISECONDS);
  // A recorder that stayed would keep the federation, and with it the next run of that name from starting.
  const endOfRun = async (): Promise<void> => {
    while (isOpen && (await guest.members(federation))?.some(isMaster)) await sleep(FLUSH_MILLISECONDS);
    if (isOpen) say("The run is over.");
  };
  let ending: Partial<RunRecord> = {};
  try {
    await guest.during(listener.subscribe());
    say(`Recording "${federation}" into ${shortPath(out)}. Ctrl-C ends it.`);
    await guest.during(plan ? Promise.race([stopped, endOfRun()]) : stopped);
    // What the RTI has sent before it answers is still heard.
    await guest.leave();
  } catch (error) {
    const { message } = error as Error;
    // An RTI that has been shut down has sent all, as at the end of a run.
    if (!message.endsWith("The RTI has shut down.")) {
      ending = { error: message };
      throw error;
    }
    say("The RTI has shut down.");
  } finally {
    isOpen = false;
    clearInterval(timer);
    flush(true);
    for (const each of [traffic, ...logs.files.values()]) each.close();
    const steps = Math.ceil(last / config.run.step - 1e-6);
    note(ending.error ? "failed" : "finished", { ...ending, steps, logs: [TRAFFIC_LOG, ...logs.files.keys()] });
    unlock();
  }
  return `Recorded ${counted(count, "event")} in ${listener.clock.toFixed(1)} s into ${shortPath(out)}`;
}

/** The plan, if the federation is a run of fusim, whose logical time has a scale of its own. */
async function planOfRun(guest: ExerciseGuest, federation: string): Promise<Plan | undefined> {
  const { rti } = guest;
  if (rti.hasIntegerTime || !rti.model.objectClasses.some(({ name }) => name === RUN_CLASS)) return undefined;
  if (guest.link.isStandard || !(await guest.members(federation))?.some(isMaster)) return undefined;
  const run = new ControlClass<RunValues>(rti, RUN_CLASS);
  const attributes = run.handlesOf("plan");
  const plan = new Promise<Plan>((resolve) =>
    guest.listen({
      discoverObjectInstance: (object, objectClass) => {
        if (objectClass === run.handle) rti.requestAttributeValueUpdate(object, attributes).catch(guest.fail);
      },
      reflectAttributeValues: (object, values) => {
        if (rti.getKnownObjectClassHandle(object) === run.handle) resolve(JSON.parse(run.decode(values).plan!) as Plan);
      },
    }),
  );
  await rti.subscribeObjectClassAttributes(run.handle, attributes);
  return guest.during(plan);
}

import { setTimeout as sleep } from "node:timers/promises";
import { startRti } from "../launcher/embed.js";
import { runFrontEnd, type FrontEnd } from "../launcher/processes/front-ends.js";
import type { Link } from "../rti/messages.js";
import { VIEWER_TYPE } from "../rti/viewers.js";
import { onStopSignal } from "../system/signals.js";
import type { FederateRow } from "../ui/viewer/federate-table.js";
import type { ViewConfig } from "../ui/viewer/view.js";
import type { ViewerOptions } from "../ui/viewer/viewer.js";
import { hasSpatial } from "./entity-map.js";
import { describeExercise } from "./folder.js";
import { ExerciseGuest, isMaster } from "./guest.js";
import { ExerciseListener, inSeconds, type ExerciseTimeUnit } from "./listener.js";
import { ExerciseRelay } from "./relay.js";
import { inTemporaryFolder } from "../system/folders.js";

const FRAME_MILLISECONDS = 50;
const FRAMES_PER_PANEL = 10;
const RETRY_MILLISECONDS = 200;

/** Shows a federation once it has a federate: as a run if that has a fusim master, and else as an exercise. */
export async function attach(
  frontEnd: FrontEnd,
  visit: ViewerOptions,
  connect: () => Promise<Link>,
  timeUnit?: ExerciseTimeUnit,
): Promise<void> {
  const { federation, say } = visit;
  const guest = new ExerciseGuest(visit.link);
  try {
    let members = await guest.members(federation);
    if (!members?.length) say(`Waiting for a federate to join "${federation}".`);
    while (!members?.length) members = await sleep(RETRY_MILLISECONDS).then(() => guest.members(federation));
    if (guest.link.isStandard || !members.some(isMaster)) return await watchExercise(guest, frontEnd, visit, timeUnit);
  } finally {
    await guest.leave();
  }
  return runFrontEnd(frontEnd, { ...visit, link: await connect() });
}

async function watchExercise(
  guest: ExerciseGuest,
  frontEnd: FrontEnd,
  visit: ViewerOptions,
  timeUnit?: ExerciseTimeUnit,
): Promise<void> {
  const { federation } = visit;
  await guest.join(frontEnd.kind, { federation, type: VIEWER_TYPE, modules: [] });
  const { plan, modules } = await inTemporaryFolder("fusim-attach-", (folder) =>
    describeExercise(folder, federation, guest.rti.model),
  );
  const local = await startRti();
  // The charts that are guessed for the RPR FOM would be of classes that few exercises use.
  const view = { ...(plan.view as ViewConfig), ...(hasSpatial(guest.rti.model) && { charts: [] }) };
  const relay = new ExerciseRelay(await local.link(), { ...plan, view });
  await relay.open(federation, modules);
  let isOpen = true;
  const listener = new ExerciseListener(guest, inSeconds(guest, timeUnit), (event) => isOpen && relay.hear(event));
  const { federates } = listener;
  let frames = 0;
  const timer = setInterval(() => {
    if (frontEnd.kind === "visualizer" && frames++ % FRAMES_PER_PANEL === 0) {
      for (const text of federates.update()) relay.say({ source: "RTI", text });
      const { rows, bottleneck } = federates;
      relay.showPanels(rows.map((row) => [row.name, describe(row, row === bottleneck)]));
    }
    relay.send(listener.clock);
  }, FRAME_MILLISECONDS);
  let releaseSignals = (): void => {};
  const stopped = new Promise<void>((resolve) => (releaseSignals = onStopSignal(resolve)));
  const link = await local.link();
  const lacksValue = relay.lacksValue.bind(relay);
  const shown = guest
    .during(listener.subscribe())
    .then(() => runFrontEnd(frontEnd, { ...visit, link, federates, lacksValue }));
  try {
    await guest.during(Promise.race([shown, stopped]));
  } finally {
    isOpen = false;
    releaseSignals();
    clearInterval(timer);
    relay.send(listener.clock, "Finished");
    await relay.close();
    await shown.catch(() => {});
    await local.close();
  }
}

function describe({ seconds, sent = 0, received = 0 }: FederateRow, holdsBack: boolean): string {
  const time =
    seconds === undefined ? "" : `${holdsBack ? "holds time back at" : "time"} ${Number(seconds.toPrecision(12))}, `;
  return `${time}sends ${sent.toFixed(0)}/s, gets ${received.toFixed(0)}/s`;
}

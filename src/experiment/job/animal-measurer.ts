import { arenaFrom } from "../../agents/arena-settings.js";
import { Federate, type Timing } from "../../federate/federate.js";
import type { Plan } from "../../federate/run/plan.js";
import { federateServices } from "../../federate/services.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";
import { Settings } from "../../settings/settings.js";
import { measureSamples } from "../../tracks/measures/samples.js";
import { isHeldBack, sortedSamples, summaryOf } from "../../tracks/measures/summary.js";
import { evenRecording } from "../../tracks/resample.js";
import { tankFrom } from "../../tracks/tank.js";
import type { MeasuredTracks, SimulatedTrack, TrackProtocol } from "./job.js";
import { withOwnFederate } from "./own-federate.js";

/** No scenario can give a federate this name. */
const NAME = "(tracks)";

interface TrackerSetup {
  readonly protocol: TrackProtocol;
  readonly finished: (tracks: MeasuredTracks) => void;
}

export const hasTank = ({ parameters }: Plan): boolean => parameters.some(({ key }) => key === "tank.corners");

/** Adds a federate that measures the animals as `analyse` measures a recording. The run must be in this process. */
export function withTracker(prepared: Prepared, setup: TrackerSetup): Prepared {
  const { plan } = prepared;
  const stepsApart = Math.round((setup.protocol.interval * plan.ticksPerSecond) / plan.step);
  return withOwnFederate(prepared, NAME, plan.step * stepsApart, Tracker, setup);
}

class Tracker extends Federate {
  static override readonly timing: Timing = "observer";

  readonly #services = federateServices();
  readonly #setup = this.#services.plugins.get("setup") as TrackerSetup;
  readonly #animals = this.objects(this.objectClass(this.#setup.protocol.class), { subscribe: ["position"] });

  override state = { tracks: new Map<string, SimulatedTrack>() };

  override step(): void {
    const { interval, warmUp } = this.#setup.protocol;
    const frame = Math.round((this.time - warmUp) / interval);
    // An observer also sees the run's end, which may lie between two frames.
    if (frame < 0 || Math.abs(this.time - warmUp - frame * interval) > interval / 100) return;
    const { tracks } = this.state;
    const { all } = this.#animals;
    const places = this.#animals.read("position");
    const lanes = places.length / all.length;
    all.forEach(({ id }, row) => {
      if (!tracks.has(id)) tracks.set(id, { id, start: frame, x: [], y: [], z: lanes > 2 ? [] : undefined });
      const { start, x, y, z } = tracks.get(id)!;
      x[frame - start] = places[lanes * row];
      y[frame - start] = places[lanes * row + 1];
      if (z) z[frame - start] = places[lanes * row + 2];
    });
  }

  override finish(): void {
    const { interval, thresholds, rules, block, keepTracks } = this.#setup.protocol;
    const { plan } = this.#services;
    const animals = [...this.state.tracks.values()];
    const tank = hasTank(plan) ? tankFrom(arenaFrom(new Settings(plan.settings), "tank").layout) : undefined;
    const keeps = block ? (time: number) => !isHeldBack(time, block) : undefined;
    const samples = measureSamples(evenRecording(animals, interval), { ...thresholds, tank, keeps });
    const measures = rules.map(({ measure }) => measure);
    const summary = summaryOf(sortedSamples(samples, measures), rules);
    this.#setup.finished(keepTracks ? { summary, tank, animals } : { summary });
  }
}

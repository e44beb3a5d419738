import { dirname, join, resolve } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readArena } from "../../federate/read-tank.js";
import { Federate } from "../../federate/federate.js";
import { measure } from "../../federate/measure.js";
import { federateServices } from "../../federate/services.js";
import { LEFT_OUT_CLASS, offerPlace } from "../../federate/stand-in.js";
import { readOrReject } from "../../settings/bad-key.js";
import { wordsOf } from "../../settings/section.js";
import { MEASURES_LOG } from "../logger/writers.js";
import { animalNamed, whyUnseen } from "./find-animal.js";
import { isStatisticsLog, LogPlayback, UNLOGGED_NETWORK, type LogChannel } from "./logs/log-playback.js";
import { logsAmong, NETWORK, type Log } from "./logs/log.js";
import { readMeasuresLog, unitsIn } from "./logs/measures-log.js";
import { SAME_TIME, type Playback } from "./playback.js";
import { isRun, openRecording, tablesIn, writeReport } from "./recordings.js";
import { centredOrigin, defaultOrigin, TrackPlayback } from "./track-playback.js";
import { asksForCleaning } from "../../tracks/clean.js";
import { RECORDING_SETTINGS } from "../../tracks/settings.js";
import { centimetresIn } from "../../tracks/units.js";

const LENGTH = { unit: "cm", fixed: true } as const;
const PLACE = { default: 0, fixed: true } as const;

/** Publishes a tracker's files, or the logs of a run, as live objects and interactions. */
export default class Player extends Federate {
  /** `shift` is the steps that seeks and loops have put between the run and the recording. */
  state = { shift: 0, memory: new Map<string, unknown>() };

  readonly #services = federateServices();
  readonly #parameters = this.settings({
    prefix: {
      default: `${this.name}-`,
      fixed: true,
      description: "Goes before each id, to keep it apart from simulated ones",
    },
    atEnd: {
      default: "vanish",
      choices: ["vanish", "stay", "loop", "pause"],
      fixed: true,
      description: "What happens when the recording is over",
    },
  });
  /** What it does once, when a run starts. */
  #announce?: () => void;
  /** Tells the stand-in where to start, given the time in the recording. */
  #offerPlace?: (seconds: number) => void;
  readonly #playback = this.#open();
  readonly #live = this.settings({
    seek: {
      default: 0,
      unit: "s",
      range: [0, this.#playback.duration],
      description: "Jumps to this time in the recording",
    },
  });
  readonly #pause =
    this.#parameters.atEnd === "pause" && this.interactions(this.interactionClass("FusimPause"), { publish: true });

  constructor() {
    super();
    this.#services.allowNaN();
    this.#offerPlace?.(Math.floor((this.#live.seek + SAME_TIME) / this.#stepSeconds) * this.#stepSeconds);
  }

  start(): void {
    for (const note of this.#playback.notes) console.warn(note);
    this.#announce?.();
    this.#jump(this.#live.seek, 0);
    this.#show(0);
  }

  resumed(): void {
    this.#playback.seek(this.#secondsAt(1));
  }

  step(): void {
    const seekKey = `${this.#services.member.section}.seek`.toLowerCase();
    if (this.changedSettings.some((key) => key.toLowerCase() === seekKey)) this.#jump(this.#live.seek, 1);
    if (this.#isOver(this.#secondsAt(1)) && this.#parameters.atEnd === "loop") this.#jump(0, 1);
    if (!this.#isOver(this.#secondsAt(1))) this.#show(1);
    else if (this.#pause) this.#pause.send();
    else if (this.#parameters.atEnd === "vanish") this.#playback.clear();
  }

  get #stepSeconds(): number {
    return this.#services.member.step / this.#services.plan.ticksPerSecond;
  }

  /** The time in the recording so many steps from now. Counting in ticks keeps it exactly that of a log's rows. */
  #secondsAt(ahead: number): number {
    const { member, plan, clock } = this.#services;
    return (clock.tick + (ahead + this.state.shift) * member.step) / plan.ticksPerSecond;
  }

  /** The step that covers the recording's end still plays. */
  #isOver(seconds: number): boolean {
    return seconds >= this.#playback.duration + this.#stepSeconds - SAME_TIME;
  }

  #jump(seconds: number, ahead: number): void {
    const steps = Math.floor((seconds - this.#secondsAt(ahead) + SAME_TIME) / this.#stepSeconds);
    this.state = { shift: this.state.shift + steps, memory: new Map() };
    this.#playback.seek(this.#secondsAt(ahead));
  }

  #show(ahead: number): void {
    const step = this.#stepSeconds;
    this.#playback.show({ seconds: this.#secondsAt(ahead), lead: ahead * step, step }, this.state.memory);
  }

  #open(): Playback {
    const { member, plan } = this.#services;
    if (member.part.count > 1)
      throw new UserError("A recording cannot be shared among federates. Leave out federates=.");
    const paths = this.settingsList(`${member.section}.recording`, { file: { default: "", fixed: true } })
      .filter(({ file }) => file.trim())
      .map(({ file }) => resolve(dirname(plan.scenario.file), file.replaceAll("\\", "/")));
    if (paths.length === 0)
      throw new UserError('It has nothing to play. Put <recording file="tracks.csv"/> inside its element.');
    if (!paths.some(isRun)) return this.#openTracks(paths);
    if (paths.length > 1)
      throw new UserError("A run's folder plays alone. Add another player for the other recordings.");
    return this.#openLogs(paths[0]);
  }

  #openTracks(paths: readonly string[]): Playback {
    const { leaveOut, standIn, centred, ...played } = this.settings({
      class: { default: "Fish", fixed: true, description: "The class that the animals become" },
      centred: { default: false, fixed: true, description: "Puts the tracks in the middle of the tank" },
      leaveOut: { default: "", fixed: true, description: "The id of an animal that is not played" },
      standIn: { default: "", fixed: true, description: "The federate that takes that animal's place" },
    });
    const type = this.objectClass(played.class);
    const options = this.settings(RECORDING_SETTINGS);
    const [tank] = this.settingsList("tank", {
      width: { ...LENGTH, default: 100 },
      height: { ...LENGTH, default: 100 },
    });
    const initial = (name: string): unknown =>
      type.fom.members.find(({ property }) => property === name)?.codec.initial();
    const axes = Object.keys(initial("position") ?? {}).join();
    if (axes !== "x,y")
      throw new UserError(`${played.class} needs an attribute "position" that is a record of x and y.`);

    const recording = openRecording(paths, options);
    const wanted = ["heading", "speed", ...(recording.animals.some(({ z }) => z) ? ["z", "pitch"] : [])];
    const attributes = ["position", ...wanted.filter((name) => typeof initial(name) === "number")];
    // Alone, a recording keeps its own coordinates. In a scenario it takes the world's: cm from the tank's corner.
    const isAlone = this.#services.plan.name === "replay" && !tank;
    const scaling = {
      scale: options.scale || (isAlone ? 0 : (centimetresIn(recording.unit) ?? 0)),
      flipY: options.flipY,
    };
    if (centred && !tank) this.reject("centred", "the scenario has no <tank>");
    const { x, y } =
      centred && tank
        ? centredOrigin(recording, scaling, tank)
        : defaultOrigin(recording, { ...scaling, tank }, isAlone);
    const origin = this.settings({
      originX: { ...LENGTH, default: x, description: "Where the file's (0, 0) lies in the world" },
      originY: { ...LENGTH, default: y },
    });
    if (isAlone || asksForCleaning(options) || options.from || options.to)
      this.#announce = () => writeReport(this.out, this.name, recording, options);
    const objects = this.objects(type, { publish: attributes });
    const [{ settings, member }, { prefix }] = [this.#services, this.#parameters];
    const track = leaveOut.trim()
      ? readOrReject(settings, `${member.section}.leaveOut`, () => animalNamed(recording, leaveOut, prefix))
      : undefined;
    const leftOut = track && {
      track,
      objects: this.objects(this.objectClass(LEFT_OUT_CLASS), { publish: ["position", "heading"] as string[] }),
    };
    const placement = { ...scaling, ...origin, tank };
    const playback = new TrackPlayback(recording, placement, { objects, attributes, prefix, leftOut });
    if (standIn.trim() && !leaveOut.trim()) this.reject("standIn", 'name the animal that it replaces with "leaveOut"');
    if (standIn.trim() && track)
      this.#offerPlace = (seconds) => {
        const pose = playback.poseAt(track, seconds);
        if (pose) offerPlace(settings, `${member.section}.standIn`, { id: standIn.trim(), ...pose });
        else this.reject("leaveOut", whyUnseen(recording, track, seconds));
      };
    return playback;
  }

  #openLogs(folder: string): Playback {
    const { classes, readsTank, measures, measureUnits, network } = this.settings({
      measures: { default: false, fixed: true, description: "Plays the run's measures too" },
      measureUnits: { default: "{}", fixed: true, description: "Their units, as a JSON object by their names" },
      network: { default: false, fixed: true, description: "Lays out the nodes of a network that was not logged" },
      readsTank: { default: false, fixed: true, description: "Declares the <tank> in place of the run's federates" },
      classes: { default: "", fixed: true, description: "The logs to play, with spaces between. Default: all" },
    });
    if (readsTank) readArena();
    // Only the view reads these: they stand for the scenery that the run's own federates declared.
    this.settingsList(`${this.#services.member.section}.landmark`, { x: PLACE, y: PLACE, radius: PLACE });
    const wanted = wordsOf(classes);
    const logs = logsAmong(this.fom, tablesIn(folder));
    const missing = wanted.find((name) => !logs.some((log) => log.name === name));
    if (missing) this.reject("classes", `the run has no log ${missing}.csv of a class of this FOM`);

    const channels = logs.flatMap((log): LogChannel[] => {
      if (wanted.length === 0 || wanted.includes(log.name)) return [this.#declare(log)];
      return isStatisticsLog(log) ? [{ log }] : [];
    });
    if (channels.length === 0) throw new UserError("The run has no log of any class of this FOM.");
    const measured = measures ? readMeasuresLog(join(folder, MEASURES_LOG)) : undefined;
    const playback = new LogPlayback(channels, this.#parameters.prefix, measured?.rows);
    const units = readOrReject(this.#services.settings, `${this.#services.member.section}.measureUnits`, () =>
      unitsIn(measureUnits),
    );
    for (const name of measured?.names ?? []) measure(name, () => playback.measure(name), units?.get(name));
    const layout = network && playback.unloggedNetwork();
    if (layout) {
      const objects = this.#services.objects(NETWORK, { publish: Object.keys(layout) });
      this.#announce = () => {
        console.warn(UNLOGGED_NETWORK);
        objects.create(layout, { id: this.name });
      };
    }
    return playback;
  }

  #declare(log: Log): LogChannel {
    const { name } = log.definition;
    if (log.isObject) return { log, objects: this.objects(this.objectClass(name), { publish: log.properties }) };
    return { log, interactions: this.interactions(this.interactionClass(name), { publish: true }) };
  }
}

import { Random } from "../agents/random.js";
import { drawingFrom } from "../federate/code/scope.js";
import { UserError } from "../diagnostics/diagnostic.js";
import type { FederateServices } from "../federate/services.js";
import { describeFailure } from "../federate/run/failure.js";
import type { Parameters, Values } from "../settings/parameters.js";
import { wordsOf } from "../settings/section.js";
import { getOrInsert } from "../system/get-or-insert.js";
import { EntitySet } from "./entities.js";
import { entityOf, plain } from "./frozen-json.js";
import { namesIn, Plugin, SENSOR } from "./plugins.js";
import { rangeSensor } from "./range-sensor.js";
import type { Entity, Sensor } from "./vocabulary.js";

const SENSOR_OPTIONS = {
  for: { default: "", fixed: true },
  delay: { default: 0, integer: true, range: [0, 1000], fixed: true, description: "How many cycles late it is" },
} as const satisfies Parameters;

/** The readings of one agent that are still on their way, by sensor, oldest first. */
export type Backlog = Map<string, Entity[][]>;

/** What an agent perceives now. It keeps late readings in `backlog`. */
export type Perceive = (agent: string, truth: EntitySet, backlog: Backlog) => EntitySet;

/** The scenario's sensors. */
export class Sensors {
  readonly #sensors: { plugin: Plugin<Sensor>; options: Values<typeof SENSOR_OPTIONS> }[];
  readonly #services: FederateServices;

  constructor(services: FederateServices) {
    this.#services = services;
    this.#sensors = namesIn(services, "sensors").map((name) => ({
      plugin: new Plugin<Sensor>(services, `sensors.${name}`, SENSOR, Object.keys(SENSOR_OPTIONS), rangeSensor),
      options: services.settings.section(`sensors.${name}`, SENSOR_OPTIONS),
    }));
  }

  /** The kinds that the scenario's sensors name, each with its key. */
  get kinds(): [kind: string, key: string][] {
    const keys = this.#sensors.flatMap(({ plugin }) => [
      `${plugin.path}.for`,
      ...(plugin.file ? [] : [`${plugin.path}.sees`]),
    ]);
    return keys.flatMap((key) =>
      wordsOf(this.#services.settings.textOf(key) ?? "")
        .filter((kind) => kind !== "self")
        .map((kind): [string, string] => [kind, key]),
    );
  }

  /** Gets the sensors ready for this cycle, with their latest code and parameters. */
  async prepare(): Promise<Perceive> {
    const { seed, time } = this.#services.clock;
    const sensors = await Promise.all(
      this.#sensors.map(async ({ plugin, options }) => {
        const code = await plugin.load();
        return { ...options, path: plugin.path, kinds: wordsOf(options.for), code, values: plugin.valuesFor(code) };
      }),
    );

    return (agent, truth, backlog) => {
      const self = truth.find(agent);
      const view = new EntitySet();
      for (const { path, kinds, delay, code, values } of sensors) {
        let reading: Entity[] = [];
        try {
          if (self && (kinds.length === 0 || kinds.includes(self.kind))) {
            const random = new Random(seed, `${path}/${agent}`, { time });
            const world = { self, time, random, all: truth.all.bind(truth), find: truth.find.bind(truth) };
            reading = drawingFrom(world, () => Array.from(code.sense(world, values))).map((each) =>
              truth.find(each.id) === each ? (each as Entity) : entityOf(each.kind, each.id, each),
            );
          }
        } catch (error) {
          throw new UserError(`${path} failed for ${agent}: ${describeFailure(error)}`);
        }
        for (const entity of delay > 0 ? delayed(reading, delay, backlog, path) : reading) {
          const other = view.find(entity.id);
          view.put(plain(other ? { ...other, ...entity } : entity, entity.id));
        }
      }
      return view;
    };
  }
}

function delayed(reading: Entity[], delay: number, backlog: Backlog, sensor: string): Entity[] {
  const queue = getOrInsert(backlog, sensor, () => []);
  return queue.push(reading) > delay ? queue.shift()! : [];
}

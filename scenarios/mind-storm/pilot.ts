import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { distance, Panel, readRobotBody, wrapAngle, type Pen, type Pose, type Wheels } from "fusim";
import { PilotFederate } from "../../generated/mind-storm/index.js";
import { COLOURS, plot, remember, type Trace } from "./plot.js";

const SPEED = { default: 0, unit: "cm/s", range: [-500, 500] } as const;
const PLACE = { default: 0, unit: "cm", fixed: true } as const;

/** Sends the same motor commands to two robots, open loop, and measures how far they drift apart. */
export default class Pilot extends PilotFederate {
  /** The physics federate then gets each order in time for the step that it is meant for. */
  static override readonly phase = 1;

  private readonly parameters = this.settings({
    x: PLACE,
    y: PLACE,
    heading: { ...PLACE, unit: "rad" },
    axle: { default: 12, unit: "cm", range: [0.1, 1000], fixed: true },
    repeat: { default: true, description: "Whether the moves start again after the last." },
  });
  private readonly moves = this.settingsList("pilot.move", {
    left: SPEED,
    right: SPEED,
    for: { default: 1, unit: "s", range: [0.001, 3600] },
  });
  private readonly floor = this.settings("physics", { width: PLACE, height: PLACE });
  private readonly bodies = ["model", "robot"].map((name) => ({ name, body: readRobotBody(name) }));

  /** `reached` is where the last order took each robot, which is where a resumed run puts it. */
  state: Trace & { reached: Record<string, Pose> } = { samples: [], stride: 1, steps: 0, greatest: 0, reached: {} };

  readonly panel = new Panel("Drift", {
    "Greatest so far": { label: () => `${this.state.greatest.toFixed(1)} cm` },
    "Paths (model blue, robot orange)": {
      width: this.floor.width || 300,
      height: this.floor.height || 300,
      canvas: (pen) => this.drawPaths(pen),
    },
  });

  async start(): Promise<void> {
    const { x, y, heading } = this.parameters;
    for (const { name, body } of this.bodies)
      this.Robot.create({ name, ...(await body.open({ position: { x, y }, heading })) }, { id: name });
    this.Drift.create({}, { id: "drift" });
  }

  async resumed(): Promise<void> {
    for (const { name, body } of this.bodies) await body.open(this.state.reached[name]);
  }

  async step(dt: number): Promise<void> {
    const wheels = this.wheelsAt(this.time + dt / 2);
    const [model, robot] = await Promise.all(
      this.bodies.map(async ({ name, body }) => {
        const pose = await body.locate();
        Object.assign(this.Robot.findOwned(name)!, pose, wheels);
        this.state.reached[name] = await body.drive({ pose, wheels, axle: this.parameters.axle, dt });
        return pose;
      }),
    );
    const drift = {
      distance: distance(model.position, robot.position),
      angle: Math.abs(wrapAngle(model.heading - robot.heading)),
    };
    Object.assign(this.Drift.owned[0], drift);
    remember(this.state, { time: this.time, distance: drift.distance, places: [model.position, robot.position] });
  }

  async finish(): Promise<void> {
    await Promise.all(this.bodies.map(({ body }) => body.close()));
    if (this.state.samples.length > 1) writeFileSync(join(this.out, "drift.svg"), plot(this.state));
  }

  private wheelsAt(time: number): Wheels {
    const lap = this.moves.reduce((sum, move) => sum + move.for, 0);
    let rest = this.parameters.repeat ? time % lap : time;
    const { left = 0, right = 0 } = this.moves.find((move) => (rest -= move.for) < 0) ?? {};
    return { left, right };
  }

  private drawPaths(pen: Pen): void {
    const { samples } = this.state;
    const short = (value: number): number => Math.round(10 * value) / 10;
    for (let index = 1; index < samples.length; index++) {
      samples[index].places.forEach((to, which) => {
        const from = samples[index - 1].places[which];
        pen.line(short(from.x), short(from.y), short(to.x), short(to.y), COLOURS[which]);
      });
    }
  }
}

import { wrapAngle } from "fusim";
import { SimulatorFederate, type PlanarPose, type PlanarTwist } from "../../generated/robots/index.js";
import { ROBOT, robotId } from "./robot.js";
import { fits, reach, type Room } from "./room.js";

const STILL: PlanarTwist = { linear: 0, angular: 0 };
/** Sums of steps are not exact. */
const SAME_TIME = 1e-9;
const SIDE = { unit: "m", range: [1, 10_000], fixed: true } as const;
const PLACE = { unit: "m", fixed: true } as const;

type Body = Simulator["bodies"]["owned"][number];

/** Moves each robot as it was last told to, and works its laser and its odometry. */
export default class Simulator extends SimulatorFederate {
  readonly room = this.settings("room", { width: { ...SIDE, default: 16 }, height: { ...SIDE, default: 12 } });
  readonly pillars = this.settingsList("room.pillar", { x: PLACE, y: PLACE, radius: { ...SIDE, range: [0, 10_000] } });
  readonly robots = this.settingsList("robot", ROBOT);
  readonly parameters = this.settings({
    radius: { default: 0.2, unit: "m", range: [0.01, 5], fixed: true },
    axle: { default: 0.33, unit: "m", range: [0.01, 5], description: "The distance between the wheels." },
    wheelSpeed: { default: 1.2, unit: "m/s", range: [0, 10], description: "The most that a wheel can do." },
    slip: { default: 0.01, range: [0, 0.5], description: "The deviation of a wheel's measured speed, as a share." },
    watchdog: { default: 0.2, unit: "s", range: [0, 3600], description: "A robot stops so long after a command." },
  });
  readonly laser = this.settings("laser", {
    beams: { default: 91, integer: true, range: [2, 10_000], fixed: true },
    fieldOfView: { default: Math.PI, unit: "rad", range: [0.01, 2 * Math.PI], fixed: true },
    range: { default: 8, unit: "m", range: [0.1, 1000], fixed: true },
  });
  readonly bodies = this.Robot.withState<{ command?: PlanarTwist & { time: number } }>({});

  start(): void {
    const { beams, fieldOfView, range } = this.laser;
    const scanner = {
      angleMin: -fieldOfView / 2,
      angleMax: fieldOfView / 2,
      angleIncrement: fieldOfView / (beams - 1),
    };
    this.robots.forEach(({ x, y, heading }, index) => {
      if (!fits(this.roomAround(), { x, y, radius: this.parameters.radius }))
        this.reject(`robot.${index + 1}.x`, "the robot would start in a wall, a pillar or another robot");
      this.bodies.create({ position: { x, y }, heading, ...scanner, rangeMax: range }, { id: robotId(index) });
    });
    for (const robot of this.bodies.owned) this.scan(robot);
  }

  step(dt: number): void {
    for (const robot of this.bodies.owned) this.drive(robot, this.commandOf(robot), dt);
    for (const robot of this.bodies.owned) this.scan(robot);
  }

  private commandOf(robot: Body): PlanarTwist {
    for (const { linear, angular, time } of this.VelocityCommand.receivedBy(robot))
      if (Number.isFinite(linear + angular)) robot.state.command = { linear, angular, time };
    const { command } = robot.state;
    return command && this.time - command.time <= this.parameters.watchdog + SAME_TIME ? command : STILL;
  }

  private drive(robot: Body, { linear, angular }: PlanarTwist, dt: number): void {
    const { axle, wheelSpeed, slip, radius } = this.parameters;
    // Both wheels are slowed alike, so that the robot keeps to the curve that was asked for.
    const fastest = Math.abs(linear) + (Math.abs(angular) * axle) / 2;
    const share = fastest > wheelSpeed ? wheelSpeed / fastest : 1;
    const pose = { ...robot.position, heading: robot.heading };
    let twist = { linear: linear * share, angular: angular * share };
    if (!fits(this.roomAround(robot), { ...along(pose, twist, dt), radius })) twist = { ...twist, linear: 0 };

    const { x, y, heading } = along(pose, twist, dt);
    Object.assign(robot, { position: { x, y }, heading, twist });
    const [left, right] = [-1, 1].map(
      (side) => (twist.linear + (side * twist.angular * axle) / 2) * robot.random.normal(1, slip),
    );
    robot.odometry = along(robot.odometry, { linear: (left + right) / 2, angular: (right - left) / axle }, dt);
  }

  private scan(robot: Body): void {
    const room = this.roomAround(robot);
    const { position, heading, angleMin, angleIncrement, rangeMax } = robot;
    robot.ranges = Array.from({ length: this.laser.beams }, (_, beam) => {
      const millimetres = Math.round(1000 * reach(room, position, heading + angleMin + beam * angleIncrement));
      return Math.min(millimetres / 1000, rangeMax);
    });
  }

  private roomAround(robot?: Body): Room {
    const { radius } = this.parameters;
    const others = this.bodies.owned
      .filter((other) => other !== robot)
      .map(({ position }) => ({ ...position, radius }));
    return { ...this.room, discs: [...this.pillars, ...others] };
  }
}

/** The end of the arc that a constant twist drives. */
function along({ x, y, heading }: PlanarPose, { linear, angular }: PlanarTwist, dt: number): PlanarPose {
  const half = (angular * dt) / 2;
  const chord = linear * dt * (half === 0 ? 1 : Math.sin(half) / half);
  return {
    x: x + chord * Math.cos(heading + half),
    y: y + chord * Math.sin(heading + half),
    heading: wrapAngle(heading + 2 * half),
  };
}

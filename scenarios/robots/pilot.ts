import { distance, Vector, wrapAngle, type Point } from "fusim";
import { PilotFederate, type PlanarTwist } from "../../generated/robots/index.js";
import { ROBOT, robotId } from "./robot.js";

const ARRIVED_METRES = 0.5;
/** Radians per second for each radian that a robot faces the wrong way. */
const TURN_GAIN = 2;
/** Metres per second for each metre that a follower is too far behind. */
const CHASE_GAIN = 1;

type Body = Pilot["Robot"]["all"][number];

/** The built-in controllers. A follower knows of the other robot only what it has heard by radio. */
export default class Pilot extends PilotFederate {
  /** It answers a scan in the step that shows it. */
  static override readonly phase = 1;

  readonly robots = this.settingsList("robot", ROBOT);
  readonly waypoints = this.settingsList("pilot.waypoint", { x: { unit: "m" }, y: { unit: "m" } });
  readonly parameters = this.settings({
    speed: { default: 0.5, unit: "m/s", range: [0, 2], description: "Of the leader. A follower may do twice that." },
    distance: { default: 0.8, unit: "m", range: [0, 10], description: "A follower stops so far from its goal." },
    clearance: { default: 0.5, unit: "m", range: [0.1, 5], description: "The room that a robot wants on its way." },
  });

  /** How many waypoints each leader has reached. */
  state: Record<string, number> = {};

  step(): void {
    this.robots.forEach(({ controller }, index) => {
      const robot = this.Robot.find(robotId(index));
      if (!robot || controller === "off") return;
      const twist = controller === "lead" ? this.lead(robot) : this.follow(robot);
      if (twist) this.VelocityCommand.send(twist, { from: robot, to: robot });
    });
  }

  private lead(robot: Body): PlanarTwist | undefined {
    const reached = this.state[robot.id] ?? 0;
    const goal = this.waypoints.at(reached % this.waypoints.length);
    if (goal && distance(robot.position, goal) < ARRIVED_METRES) this.state[robot.id] = reached + 1;
    return goal && this.steer(robot, goal, this.parameters.speed);
  }

  private follow(robot: Body): PlanarTwist | undefined {
    const leader = this.Robot.all[0];
    const report = this.PositionReport.receivedBy(robot).findLast(({ sender }) => sender === leader.id);
    const belief = this.Belief.findOwned(robot.id) ?? (report && this.Belief.create({}, { id: robot.id }));
    if (!belief) return undefined;
    if (report) belief.position = report.position;
    belief.gap = distance(robot.position, leader.position);
    const behind = Math.max(0, distance(robot.position, belief.position) - this.parameters.distance);
    return this.steer(robot, belief.position, Math.min(CHASE_GAIN * behind, 2 * this.parameters.speed));
  }

  /** Takes the direction nearest to the goal's in which the laser shows a clear lane. */
  private steer(
    { position, heading, ranges, angleMin, angleIncrement }: Body,
    goal: Point,
    speed: number,
  ): PlanarTwist {
    const { clearance } = this.parameters;
    const way = Vector.from(goal).minus(position);
    const bearing = wrapAngle(way.angle - heading);
    const lane = Math.min(3 * clearance, way.length - clearance);
    const beams = Array.from(ranges, (range, beam) => ({ range, angle: angleMin + beam * angleIncrement }));
    const near = beams.filter(({ range }) => range < lane);
    const isClear = (direction: number): boolean =>
      near.every(
        ({ range, angle }) =>
          Math.cos(angle - direction) <= 0 || range * Math.abs(Math.sin(angle - direction)) > clearance,
      );
    const choices = beams.map(({ angle }) => angle).sort((a, b) => Math.abs(a - bearing) - Math.abs(b - bearing));
    const turn = [bearing, ...choices].find(isClear) ?? Math.PI / 2;
    return { linear: speed * Math.max(0, Math.cos(turn)), angular: TURN_GAIN * turn };
  }
}

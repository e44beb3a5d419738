import { distance, Federate, nearest, Vector, type Point } from "fusim";
import { Agents, type Entity, type WorldAgent } from "fusim/world";
import { flat, FULL_HEALTH, type Asset, type Goal, type Placed, type Report, type Vehicle } from "./kinds.js";

/** How near a waypoint counts as there, in m. */
const ARRIVED = 2;
/** How near an asset under fire an intruder counts as its attacker, in m. */
const SIEGE = 20;

interface Memory {
  /** Its place among the defenders, from 1. */
  number: number;
  /** The end of its route that it is heading for. */
  leg: number;
}

/** The defenders' minds. They know only what their sensors and their radios tell them. */
export default class Defenders extends Federate {
  readonly agents = new Agents().withState<Memory>({ number: 0, leg: 1 });
  readonly parameters = this.settings({
    count: { default: 6, integer: true, range: [0, 1000], fixed: true },
    talk: { default: true, description: "Whether they tell each other of intruders" },
    patrol: { default: 45, unit: "m", range: [5, 95], description: "How far from the centre they patrol" },
    standOff: { default: 7, unit: "m", range: [0, 25], description: "The radius of their ring round an intruder" },
    retreat: { default: 30, range: [0, FULL_HEALTH], description: "The health below which they go to heal" },
  });

  start(): void {
    for (let number = 1 + this.part.index; number <= this.parameters.count; number += this.part.count) {
      const position = this.waypoint(number, 0);
      const body = { position, heading: 0, health: FULL_HEALTH, goal: "PATROL" };
      this.agents.join(`defender-${number}`, "Defender", body).state.number = number;
    }
  }

  step(): void {
    for (const agent of this.agents.all) {
      const self = agent.find<Vehicle>(agent.id);
      if (!self) continue;
      const seen = agent.all<Placed>("Intruder");
      const heard = agent.messages<Report>("report").flatMap(({ intruders }) => intruders);
      const [goal, to] = this.choose(agent, self, [...seen, ...heard]);
      agent.intend("drive", { goal, to: flat(to) });
      const target = nearest(seen, self.position);
      if (target) agent.intend("shoot", { target: target.id });
      if (target && this.parameters.talk) agent.intend("report", { intruders: seen });
    }
  }

  choose(agent: WorldAgent<Memory>, self: Vehicle, intruders: readonly Entity<Placed>[]): [Goal, Point] {
    const { retreat, standOff } = this.parameters;
    const { number, leg } = agent.state;
    const hospital = nearest(agent.all<Placed>("Hospital"), self.position);
    if (hospital && self.health < (self.goal === "HEAL" ? FULL_HEALTH : retreat)) return ["HEAL", hospital.position];

    const assets = agent.all<Asset>("Asset");
    const besieged = assets.filter(({ underFire }) => underFire);
    const asset = nearest(besieged.length > 0 ? besieged : assets, self.position);
    // Each has its own side of the ring, so that together they surround what is in it.
    const around = ({ position }: Placed): Point =>
      Vector.fromAngle(this.bearing(number)).times(standOff).plus(position);
    const threat = nearest(intruders, (asset ?? self).position);
    const isAttacker = threat && asset && distance(threat.position, asset.position) < SIEGE;
    if (asset?.underFire) return ["DEFEND", around(isAttacker ? threat : asset)];
    if (threat) return ["ATTACK", around(threat)];

    if (distance(self.position, this.waypoint(number, leg)) < ARRIVED) agent.state.leg = -leg;
    return ["PATROL", this.waypoint(number, leg)];
  }

  /** Its route runs to and fro across its own sector, from `leg` -1 to 1. */
  waypoint(number: number, leg: number): Point {
    return flat(Vector.fromAngle(this.bearing(number + leg / 2)).times(this.parameters.patrol));
  }

  bearing(number: number): number {
    return (2 * Math.PI * number) / this.parameters.count;
  }
}

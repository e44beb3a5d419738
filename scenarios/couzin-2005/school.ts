import { Crowd, Vector, type Neighbours } from "fusim";
import { SchoolFederate } from "../../generated/couzin-2005/index.js";
import { DEGREE, GOAL } from "./goal.js";

/** Couzin, Krause, Franks and Levin (2005): some fish lean towards a goal, and the others cannot tell which. */
export default class School extends SchoolFederate {
  private readonly fish = this.settings("fish", {
    count: { default: 100, range: [0, 1e5], integer: true, fixed: true },
    informed: { default: 10, range: [0, 1e5], integer: true, fixed: true, description: "How many know the goal." },
    speed: { default: 1, range: [0, 5] },
    turningRate: { default: 2, range: [0, 10], unit: "rad/s" },
    noise: { default: 0.01, range: [0, 1], unit: "rad", description: "How much the wanted heading scatters." },
    repulsion: { default: 1, range: [0, 5], description: "Fish this close are avoided." },
    interaction: { default: 6, range: [0, 30], description: "Fish this close are approached and followed." },
  });
  private readonly goal = this.settings("goal", GOAL);
  private readonly crowd = new Crowd();

  constructor() {
    super();
    const { count, informed } = this.fish;
    if (informed > count) this.reject("fish.informed", `there are only ${count} fish`);
  }

  start(): void {
    for (let id = this.part.index; id < this.fish.count; id += this.part.count) {
      const fish = this.Fish.create({ informed: id < this.fish.informed }, { id });
      const radius = Math.sqrt(this.fish.count * fish.random.next());
      fish.position = Vector.fromAngle(fish.random.uniform(-Math.PI, Math.PI)).times(radius);
      fish.heading = Vector.fromAngle(fish.random.uniform(-Math.PI, Math.PI));
    }
  }

  step(dt: number): void {
    const { speed, turningRate, noise } = this.fish;
    const lean = Vector.fromAngle(this.goal.direction * DEGREE).times(this.goal.weight);
    this.crowd.update(this.Fish.read("position"), this.Fish.read("heading"));
    for (const fish of this.Fish.owned) {
      const heading = Vector.from(fish.heading);
      const social = this.want(this.crowd.around(this.Fish.indexOf(fish)), heading);
      const wanted = fish.informed ? social.plus(lean) : social;
      const scattered = Vector.fromAngle(wanted.angle + fish.random.normal(0, noise));
      const turned = heading.turnedTowards(scattered, turningRate * dt);
      fish.heading = turned;
      fish.position = turned.times(speed * dt).plus(fish.position);
    }
  }

  private want(neighbours: Neighbours, heading: Vector): Vector {
    const tooClose = neighbours.within(this.fish.repulsion);
    if (tooClose.count > 0) return tooClose.away();

    const near = neighbours.within(this.fish.interaction);
    return near.sum("direction").plus(near.sum("heading")).plus(heading).unit();
  }
}

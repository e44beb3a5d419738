import { Crowd, Vector, type Neighbours, type Random } from "fusim";
import { SchoolFederate } from "../../generated/couzin-2002/index.js";

const DEGREE = Math.PI / 180;

/** Couzin, Krause, James, Ruxton and Franks (2002), in open space of three dimensions. */
export default class School extends SchoolFederate {
  private readonly fish = this.settings("fish", {
    count: { default: 100, range: [0, 1e5], integer: true, fixed: true },
    startRadius: { default: 5, range: [0, 1000], fixed: true, description: "They start within this ball." },
    speed: { default: 3, range: [0, 10] },
    turningRate: { default: 40, range: [0, 360], unit: "deg/s" },
    fieldOfView: { default: 270, range: [0, 360], unit: "deg" },
    noise: { default: 0.05, range: [0, 1], unit: "rad", description: "How much the wanted heading scatters." },
  });
  private readonly zones = this.settings("zones", {
    repulsion: { default: 1, range: [0, 5], description: "Fish this close are avoided." },
    orientation: { default: 2, range: [0, 30], description: "Fish this close are followed." },
    attraction: { default: 16, range: [0, 50], description: "Fish this close are approached." },
  });
  private readonly crowd = new Crowd();

  start(): void {
    for (let id = this.part.index; id < this.fish.count; id += this.part.count) {
      const fish = this.Fish.create({}, { id });
      const radius = this.fish.startRadius * Math.cbrt(fish.random.next());
      fish.position = scatter(fish.random, 1).unit().times(radius);
      fish.heading = scatter(fish.random, 1).unit();
    }
  }

  step(dt: number): void {
    const { speed, turningRate, fieldOfView, noise } = this.fish;
    this.crowd.update(this.Fish.read("position"), this.Fish.read("heading"), 3);
    for (const fish of this.Fish.owned) {
      const heading = Vector.from(fish.heading);
      const wanted = this.want(this.crowd.around(this.Fish.indexOf(fish), fieldOfView * DEGREE), heading);
      const turned = heading.turnedTowards(wanted.plus(scatter(fish.random, noise)), turningRate * DEGREE * dt);
      fish.heading = turned;
      fish.position = turned.times(speed * dt).plus(fish.position);
    }
  }

  private want(neighbours: Neighbours, heading: Vector): Vector {
    const { repulsion, orientation, attraction } = this.zones;
    const tooClose = neighbours.within(repulsion);
    if (tooClose.count > 0) return tooClose.away();

    const near = neighbours.between(repulsion, orientation);
    const far = neighbours.between(orientation, attraction);
    if (near.count === 0) return far.count > 0 ? far.towards() : heading;
    return near.heading(heading).plus(far.towards()).unit();
  }
}

function scatter(random: Random, deviation: number): Vector {
  return new Vector(random.normal(0, deviation), random.normal(0, deviation), random.normal(0, deviation));
}

import { Crowd, Vector, wrap } from "fusim";
import { FlockFederate } from "../../generated/flocking/index.js";

const SIDE = { default: 100, range: [1, 1e6], fixed: true } as const;

/** Reynolds' three rules: stay together, keep apart, and fly alike. */
export default class Flock extends FlockFederate {
  private readonly space = this.settings("space", { width: SIDE, height: SIDE });
  private readonly birds = this.settings("birds", {
    count: { default: 200, range: [0, 2e6], integer: true, fixed: true },
    sight: { default: 5, range: [0, 50] },
    separation: { default: 1, range: [0, 10], description: "Birds this close are avoided." },
    cohere: { default: 0.03, range: [0, 1] },
    separate: { default: 0.015, range: [0, 1] },
    match: { default: 0.05, range: [0, 1] },
  });
  private readonly period = new Vector(this.space.width, this.space.height);
  private readonly crowd = new Crowd();

  constructor() {
    super();
    this.Bird.split(() => ({ sight: this.birds.sight, speed: 1, period: this.period }));
  }

  start(): void {
    for (let id = this.part.index; id < this.birds.count; id += this.part.count) {
      const bird = this.Bird.create({}, { id });
      bird.position = { x: bird.random.uniform(0, this.period.x), y: bird.random.uniform(0, this.period.y) };
      bird.velocity = Vector.fromAngle(bird.random.uniform(-Math.PI, Math.PI));
    }
  }

  step(): void {
    const { sight, separation, cohere, separate, match } = this.birds;
    this.crowd.update(this.Bird.read("position"), this.Bird.read("velocity"), 2, this.period);
    // Typed arrays of x, y, x, y, ... are quicker than `bird.position`.
    const position = this.Bird.write("position");
    const velocity = this.Bird.write("velocity");
    this.Bird.owned.forEach((bird, index) => {
      const neighbours = this.crowd.around(this.Bird.indexOf(bird));
      const seen = neighbours.within(sight);
      const towards = seen.sum("offset");
      const along = seen.sum("heading");
      const tooClose = neighbours.within(Math.min(separation, sight)).sum("offset");

      const x = 2 * index;
      const y = x + 1;
      const count = Math.max(1, seen.count);
      const dx = velocity[x] + (cohere * towards.x - separate * tooClose.x + match * along.x) / count;
      const dy = velocity[y] + (cohere * towards.y - separate * tooClose.y + match * along.y) / count;
      const speed = Math.sqrt(dx * dx + dy * dy) || 1;
      velocity[x] = dx / speed;
      velocity[y] = dy / speed;
      position[x] = wrap(position[x] + velocity[x], this.period.x);
      position[y] = wrap(position[y] + velocity[y], this.period.y);
    });
  }
}

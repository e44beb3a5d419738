import { Crowd, Vector, type Action, type Perception, type Task } from "fusim";
import { observationOf, RANGE } from "./observation.js";
import Robot from "./robot.js";

const LENGTH = { unit: "cm", range: [0, 1e6] } as const;

/** A robot that sees a target, with the task of bringing the school there. */
export default class Leader extends Robot {
  private readonly target = this.settings("target", { x: LENGTH, y: LENGTH, radius: LENGTH });
  private readonly targets = new Crowd();
  /** A learner's action, which takes the behaviour's place. */
  private order?: Action;

  readonly task: Task = {
    observationSpace: between([RANGE, RANGE, RANGE, RANGE, 1, 1, 1, 1]),
    actionSpace: between([this.parameters.maxSpeed, this.parameters.maxSpeed]),
    observe: () => {
      const distance = this.schoolDistance();
      return {
        observation: observationOf(this.perceive()),
        reward: -distance / 100,
        terminated: distance <= this.target.radius,
        info: { distance },
      };
    },
    act: ([x, y]) => {
      const velocity = new Vector(x, y);
      this.order = { steer: velocity, speed: velocity.length };
    },
  };

  protected override async decide(perception: Perception): Promise<Action> {
    return this.order ?? super.decide(perception);
  }

  protected override perceive(): Perception {
    const perception = super.perceive();
    this.targets.update([this.target.x, this.target.y], undefined, 2, this.tank.period);
    return { ...perception, sees: { target: this.targets.from(perception.position) } };
  }

  /** The true mean distance of the other fish from the target. */
  private schoolDistance(): number {
    const others = this.Fish.all.filter(({ id }) => id !== this.name);
    const distances = others.map(({ position }) => this.tank.offset(position, this.target).length);
    return distances.reduce((mean, distance) => mean + distance / distances.length, 0);
  }
}

function between(limits: number[]): Task["actionSpace"] {
  return { low: limits.map((limit) => -limit), high: limits };
}

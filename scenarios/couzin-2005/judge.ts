import { Vector, type Point } from "fusim";
import { JudgeFederate } from "../../generated/couzin-2005/index.js";
import { DEGREE, GOAL } from "./goal.js";

/** At each of its own steps, scores the way that the school's centre has come since the one before. */
export default class Judge extends JudgeFederate {
  static override readonly phase = 1;

  state: { centre?: Point } = {};
  private readonly goal = this.settings("goal", GOAL);

  step(): void {
    const school = this.Fish.all;
    const centre = school.reduce((sum, fish) => sum.plus(fish.position), Vector.zero).times(1 / school.length);
    if (this.state.centre) {
      const progress = this.Progress.owned[0] ?? this.Progress.create({}, { id: "school" });
      const course = centre.minus(this.state.centre).unit();
      progress.score = course.dot(Vector.fromAngle(this.goal.direction * DEGREE));
    }
    this.state.centre = { x: centre.x, y: centre.y };
  }
}

import { Vector, type Point } from "../agents/vector.js";
import { UserError } from "../diagnostics/diagnostic.js";
import { Federate } from "../federate/federate.js";
import { measure } from "../federate/measure.js";
import { readArena } from "../federate/read-tank.js";
import { federateServices } from "../federate/services.js";
import { LEFT_OUT_CLASS } from "../federate/stand-in.js";

/** Measures how far a stand-in is from the animal that it replaces, and how far one that swims straight on would be. */
export default class Straying extends Federate {
  /** Late, so that it sees the state of its own time. */
  static override readonly phase = 8;

  /** Where the one that swims straight on is. */
  state = { x: 0, y: 0 };

  readonly #start = federateServices().plan.standIn;
  readonly #tank = readArena();
  readonly #parameters = this.settings({
    class: { default: "Fish", fixed: true, description: "The stand-in's class." },
  });
  readonly #animals = this.objects(this.objectClass(this.#parameters.class), { subscribe: ["position"] });
  readonly #real;

  constructor() {
    super();
    if (!federateServices().model.objectClasses.some(({ name }) => name.endsWith(`.${LEFT_OUT_CLASS}`)))
      throw new UserError('It needs a player with "leaveOut" and "standIn".');
    this.#real = this.objects(this.objectClass(LEFT_OUT_CLASS), { subscribe: ["position"] });
    measure("strayed", () => this.#distanceOf(this.#standIn), "cm");
    measure("straightOn", () => this.#distanceOf(this.state), "cm");
  }

  start(): void {
    if (!this.#start) throw new UserError('It needs a player whose "standIn" names a federate.');
    this.state = { ...this.#start.position };
  }

  step(dt: number): void {
    const { id, heading, speed } = this.#start!;
    if (this.time === 0 && !this.#standIn)
      throw new UserError(`"${id}" has made no ${this.#parameters.class} to take the animal's place. Is its count 0?`);
    if (this.time === 0) return;
    const { x, y } = this.#tank.move(Vector.from(this.state), Vector.fromAngle(heading).times(speed * dt));
    this.state = { x, y };
  }

  get #standIn(): Point | undefined {
    return this.#animals.find(this.#start!.id)?.position as Point | undefined;
  }

  /** There is none while the tracker has lost the animal. */
  #distanceOf(place?: Point): number | null {
    const [real] = this.#real.all;
    return real && place ? this.#tank.offset(place, real.position as Point).length : null;
  }
}

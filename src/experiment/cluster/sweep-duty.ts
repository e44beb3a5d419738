import { availableParallelism } from "node:os";
import { Inspector } from "../../launcher/hosts/conditions.js";
import type { ModelPackage } from "../job/job.js";
import { LocalStation } from "./local-station.js";
import type { Answer, Command, Enlistment } from "./ssh-station.js";

const STATUS_MILLISECONDS = 1000;

/** A host's side of `fusim sweep --hosts`: it does the runs that it is given, while its conditions hold. */
export class SweepDuty {
  readonly #station: LocalStation;
  readonly #models = new Map<string, ModelPackage>();
  readonly #shifts = new Map<number, AbortController>();
  /** How many processes were at work, at each look since the conditions were checked. */
  readonly #busy: number[] = [];

  constructor(
    { workers = availableParallelism(), conditions }: Enlistment["sweep"],
    private readonly send: (answer: Answer) => void,
  ) {
    const station = (this.#station = new LocalStation(workers));
    const inspector = conditions && new Inspector(conditions);
    const check = async (): Promise<void> => {
      if (!inspector) return;
      const looks = [...this.#busy.splice(0), this.#shifts.size];
      station.setAway("conditions", await inspector.objection(looks.reduce((a, b) => a + b) / looks.length));
      setTimeout(() => void check(), 1000 * conditions.every).unref();
    };
    const tell = (): void => send({ status: station.status });
    void check().then(() => {
      station.on("change", tell);
      tell();
      setInterval(() => {
        if (inspector) this.#busy.push(this.#shifts.size);
        tell();
      }, STATUS_MILLISECONDS).unref();
    });
  }

  hear(command: Command): void {
    if ("keep" in command) {
      if (command.forget) this.#models.delete(command.forget);
      this.#models.set(command.keep.id, command.keep);
    } else if ("drop" in command) this.#shifts.get(command.drop)?.abort();
    else void this.#work(command);
  }

  handBack(): Promise<void> {
    return this.#station.close();
  }

  /** There is nobody left to take a checkpoint. */
  close(): Promise<void> {
    for (const shift of this.#shifts.values()) shift.abort();
    return this.#station.close();
  }

  async #work({ shift, model, ticket }: Extract<Command, { shift: number }>): Promise<void> {
    const stopper = new AbortController();
    this.#shifts.set(shift, stopper);
    await this.#station.work({
      model: this.#models.get(model)!,
      ticket,
      tell: (news) => this.send({ shift, news }),
      signal: stopper.signal,
    });
    this.#shifts.delete(shift);
    this.send({ shift });
  }
}

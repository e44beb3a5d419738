import type { Message } from "../messages.js";
import { PlanCache } from "../shared/batches.js";
import type { Federation } from "./federation.js";
import type { Member } from "./state.js";
import type { Plan } from "./updates.js";

/** One connection, and what the core keeps for it that no snapshot needs. */
export class Line {
  /** Failed saves and restores that the federate has not yet heard of. What it says meanwhile is about those. */
  unheardFailures = 0;
  joined: { readonly federation: Federation; readonly member: Member } | undefined;
  /** The machine that the federate runs on, as it said when it joined. */
  host = "";
  reliable: Message[] = [];
  bestEffort: Message[] = [];
  /** Routes of the updates that it sends with a timestamp in force, and without. */
  readonly plans = { stamped: new PlanCache<Plan>(), unstamped: new PlanCache<Plan>() };
  /** The receivers whose queues its messages have filled. */
  readonly filled = new Set<Member>();

  constructor(
    readonly connection: number,
    /** The lines that have callbacks to hand over. */
    private readonly pending: Line[],
  ) {}

  send(message: Message, way: "reliable" | "bestEffort" = "reliable"): void {
    if (this.reliable.length === 0 && this.bestEffort.length === 0) this.pending.push(this);
    this[way].push(message);
  }

  forgetPlans(): void {
    this.plans.stamped.clear();
    this.plans.unstamped.clear();
  }
}

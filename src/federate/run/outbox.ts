import type { InteractionMessage } from "./inbox.js";

/** An interaction that a step has sent. */
export interface Outgoing extends Omit<InteractionMessage, "target"> {
  readonly target?: { readonly id: string; readonly $handle: number };
  readonly extent?: readonly (readonly [number, number])[];
  readonly via: { readonly name: string; send(outgoing: Outgoing): Promise<void> | undefined };
}

/** Holds a step's interactions, in the order in which it sent them, until its updates have gone. */
export class Outbox {
  readonly waiting: Outgoing[] = [];
  #tickets = 0;

  newTicket(): number {
    return ++this.#tickets;
  }

  save(): { tickets: number } {
    return { tickets: this.#tickets };
  }

  load({ tickets }: ReturnType<Outbox["save"]>): void {
    this.#tickets = tickets;
  }
}

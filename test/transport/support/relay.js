// A stand-in for the RTI core that only passes messages on, so that a test sees exactly what a transport does.

export const RELIABLE = 1;
export const BEST_EFFORT = 2;
const NO_TAG = new Uint8Array(0);

/** A numbered message for every other connection. */
export const note = (number, size = 0, way = RELIABLE) => ({
  name: "updateBatch",
  args: [{ objects: Float64Array.of(way), columns: columnsOf(size) }, undefined, number, undefined],
});
export const numberOf = ({ args }) => args[2];
export const upTo = (count) => Array.from({ length: count }, (_, i) => i + 1);

/** Comes back to its sender alone. */
export const ping = (number) => ({ name: "timeAdvanceRequest", args: [number] });

const columnsBySize = new Map();
function columnsOf(size) {
  if (!columnsBySize.has(size)) columnsBySize.set(size, [{ attribute: 1, bytes: new Uint8Array(size).fill(7) }]);
  return columnsBySize.get(size);
}

/** Something whose state a test can wait for. */
export class Watched {
  #waiters = new Set();

  changed() {
    for (const waiter of this.#waiters) waiter();
  }

  until(condition) {
    return new Promise((resolve) => {
      const waiter = () => {
        if (!condition()) return;
        this.#waiters.delete(waiter);
        resolve();
      };
      this.#waiters.add(waiter);
      waiter();
    });
  }
}

export class Relay extends Watched {
  connections = new Set();
  congested = new Set();
  numbers = [];
  reasons = [];
  ticks = 0;
  #outbox = [];

  connect(connection) {
    this.connections.add(connection);
    this.changed();
  }

  receive(sender, calls) {
    for (const { name, args } of calls) {
      if (name === "timeAdvanceRequest") this.#outbox.push([sender, [{ name: "timeAdvanceGrant", args }], "reliable"]);
      else if (name === "updateBatch") this.#relay(sender, args[0], args[2]);
      else throw new Error(`The relay knows no ${name}`);
    }
    this.changed();
  }

  #relay(sender, batch, number) {
    const [way] = batch.objects;
    const reflection = { name: "reflectBatch", args: [batch, NO_TAG, number, 1, 1, way, sender, undefined, undefined] };
    this.numbers.push(number);
    for (const receiver of this.connections) {
      if (receiver === sender) continue;
      if (way === RELIABLE) this.#outbox.push([receiver, [reflection], "reliable"]);
      // The core may hand over its lists in any order.
      else this.#outbox.unshift([receiver, [reflection], "bestEffort"]);
    }
  }

  disconnect(connection, reason) {
    this.connections.delete(connection);
    this.reasons.push(reason);
    this.changed();
  }

  tick() {
    this.ticks++;
    this.changed();
  }

  drain(deliver) {
    for (const delivery of this.#outbox.splice(0)) deliver(...delivery);
  }

  congests(connection) {
    return this.congested.has(connection);
  }
}

/** Listens on a link, and keeps the numbers of what comes. */
export class Ear extends Watched {
  numbers = [];
  pongs = 0;
  losses = [];

  constructor(link) {
    super();
    this.link = link;
    link.listen(this);
  }

  receive(callbacks) {
    for (const callback of callbacks) {
      if (callback.name === "timeAdvanceGrant") this.pongs++;
      else this.numbers.push(numberOf((this.last = callback)));
    }
    this.changed();
  }

  lost(reason) {
    this.losses.push(reason);
    this.changed();
  }

  async roundTrip() {
    const before = this.pongs;
    this.link.send([ping(0)]);
    await this.until(() => this.pongs > before || this.losses.length > 0);
    if (this.losses.length > 0) throw new Error(this.losses[0]);
  }

  hears(count) {
    return this.until(() => this.numbers.length >= count);
  }

  async loss() {
    await this.until(() => this.losses.length > 0);
    return this.losses[0];
  }
}

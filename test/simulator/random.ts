/** A small seeded generator (mulberry32). A seed gives the same run on every machine. */
export class Random {
  constructor(private state) {}

  fraction() {
    let mixed = (this.state = (this.state + 0x6d2b79f5) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), mixed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  below(limit) {
    return Math.floor(this.fraction() * limit);
  }

  chance(probability) {
    return this.fraction() < probability;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** At least one of the items, unless there are none. */
  some(items) {
    const chosen = items.filter(() => this.chance(0.5));
    return chosen.length > 0 || items.length === 0 ? chosen : [this.pick(items)];
  }

  /** One of the items, each as likely as its `weight`. */
  weighted(items) {
    let left = this.fraction() * items.reduce((sum, { weight }) => sum + weight, 0);
    return items.find(({ weight }) => (left -= weight) < 0) ?? items.at(-1);
  }
}

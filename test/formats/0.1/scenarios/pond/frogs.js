import { Federate } from "fusim";

/** Uses all that a checkpoint keeps: attributes, both kinds of state, and messages and events that are on their way. */
export default class extends Federate {
  parameters = this.settings({ count: { default: 1, integer: true, fixed: true }, hop: { default: 1, unit: "cm" } });
  Frog = this.objects(this.objectClass("Frog"), { publish: ["position", "mood"] });
  Croak = this.interactions(this.interactionClass("Croak"), { publish: true, subscribe: true });
  state = { heard: 0 };

  start() {
    for (let id = 0; id < this.parameters.count; id++) this.Frog.create({ position: { x: 0, y: 10 * id } }, { id });
    this.schedule(1.5, "die");
    this.schedule(4.5, "wake");
  }

  step() {
    for (const { loudness } of this.Croak.received) this.state.heard += loudness;
    if (this.due.includes("die")) this.Frog.delete(this.Frog.owned[0]);
    for (const frog of this.Frog.owned) {
      frog.state.hops = (frog.state.hops ?? 0) + 1;
      frog.position = { x: frog.position.x + frog.random.uniform(0, this.parameters.hop), y: frog.position.y };
      frog.mood = `${this.due[0] ?? "calm"}, ${frog.state.hops} hops, heard ${this.state.heard}`;
    }
    this.Croak.send({ loudness: this.random.integer(1, 9) }, { delay: 1 });
  }
}

import { getOrInsert } from "../../system/get-or-insert.js";
import type { RelayReach } from "../relay/relayed.js";
import { isKindOf, type HlaInteraction } from "../store/classes.js";
import { compareIds } from "../store/ids.js";
import type { OwnedObjects } from "./owned-objects.js";

/** An interaction as it came in. With neither a target nor a reach, it is for everyone. */
export interface Arrival {
  readonly interaction: HlaInteraction;
  readonly target?: number;
  readonly reach?: RelayReach;
}

/** The interactions of one class that a step sees, and whom each is for. */
export class Arrivals {
  /** Those that are new to the federate. */
  received: readonly HlaInteraction[] = [];
  /** For each relay, its messages that the federate has heard and that may yet reach more of its objects. */
  heard = new Map<string, Set<number>>();
  #coming: Arrival[] = [];
  #present: Arrival[] = [];
  /** Places in `#present`, by the instance that they are for. */
  #places?: Map<number | undefined, number[]>;
  readonly #owned: readonly OwnedObjects[];

  constructor(owned: readonly OwnedObjects[]) {
    this.#owned = owned;
  }

  add(arrival: Arrival): void {
    this.#coming.push(arrival);
  }

  /** It orders by time and then by sender, so that which federate an agent lives in makes no difference. */
  beginStep(): void {
    if (this.#coming.length + this.#present.length === 0) return;
    const coming = this.#coming;
    coming.sort(({ interaction: a }, { interaction: b }) => a.time - b.time || compareIds(a.sender, b.sender));
    [this.#present, this.#coming, this.#places] = [coming, [], undefined];
    this.received = coming.filter((arrival) => this.#isNew(arrival)).map(({ interaction }) => interaction);
    this.#forget();
  }

  /** Those that are for this object, or for everyone and not from it. */
  of(id: string, handle: number): HlaInteraction[] {
    if (this.#present.length === 0) return [];
    const places = (this.#places ??= this.#sortOut());
    const general = places.get(undefined)?.filter((place) => this.#present[place].interaction.sender !== id) ?? [];
    const own = places.get(handle);
    return (own ? general.concat(own).sort((a, b) => a - b) : general).map((place) => this.#present[place].interaction);
  }

  #sortOut(): Map<number | undefined, number[]> {
    const places = new Map<number | undefined, number[]>();
    this.#present.forEach(({ target, reach }, place) => {
      for (const handle of reach?.objects.map(({ handle }) => handle) ?? [target])
        getOrInsert(places, handle, () => []).push(place);
    });
    return places;
  }

  /** A federate hears a relayed interaction once: when it first reaches one of its objects, or any if it has none. */
  #isNew({ target, reach }: Arrival): boolean {
    if (!reach) return true;
    const owned = this.#owned;
    const isOwner = reach.objects.some(({ id, handle }) => owned.some((each) => each.find(id)?.$handle === handle));
    if (target !== undefined) return isOwner;
    const couldOwn = owned.some(({ table }) => reach.classes.some((name) => isKindOf(table.type.fom.name, name)));
    if (couldOwn && !isOwner) return false;
    const heard = getOrInsert(this.heard, reach.relay, () => new Set());
    return heard.size < heard.add(reach.message).size;
  }

  #forget(): void {
    for (const [relay, heard] of this.heard) {
      const oldest = this.#present.find(({ reach }) => reach?.relay === relay)?.reach!.oldest ?? 0;
      for (const message of heard) {
        if (message >= oldest) break;
        heard.delete(message);
      }
    }
  }
}

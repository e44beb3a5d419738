import { deserialize } from "node:v8";
import { decode } from "../../encoding/index.js";
import { sameName } from "../../settings/section.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import type { Context } from "../run/context.js";
import { UNTIMED, type InboxMessage } from "../run/inbox.js";
import type { Interactions } from "../sets/interactions.js";
import { isKindOf } from "../store/classes.js";
import { dynamicInteractionClass } from "../store/dynamic-classes.js";
import { LISTENER_CLASS, RELAYED_CLASS, withSubclasses, type RelayedMessage } from "./relayed.js";

const listeners = new WeakMap<Context, Listener>();

/** Makes a federate that subscribes to a class hear it through a relay, as far as the plan says so. */
export function listenThroughRelays(context: Context, subscribed: string): void {
  const { plan, member, type } = context;
  if (member.viewer || type.timing === "observer") return;
  const detours = (plan.detours ?? []).filter(({ bypass }) => !bypass.some((name) => sameName(name, member.section)));
  const relayed = detours.flatMap(({ classes }) => classes);
  for (const className of withSubclasses(context.model, relayed))
    if (isKindOf(className, subscribed))
      getOrInsert(listeners, context, () => new Listener(context)).add(className, className !== subscribed);
}

/**
 * Throws away a federate's copies of relayed interactions, and unpacks the relay's messages in their place. Senders do
 * nothing special, so observers hear each interaction once, when it is sent.
 */
class Listener {
  readonly #classes = new Set<string>();
  readonly #relayed: Interactions;
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
    this.#relayed = this.#declare(RELAYED_CLASS, "subscribe");
    const announcements = this.#declare(LISTENER_CLASS, "publish");
    context.inbox.reroute((message) => this.#reroute(message));
    context.lifecycle.beforeSend(() => {
      if (context.clock.steps > 0) return;
      for (const className of this.#classes)
        announcements.queue({ className }, { sender: context.member.name, delay: 0 });
    });
  }

  /** The RTI would deliver a subclass under the subscribed class's name, so that one needs its own subscription. */
  add(className: string, isSubclass: boolean): void {
    if (isSubclass && !this.#classes.has(className)) this.#declare(className, "subscribe");
    this.#classes.add(className);
  }

  #declare(className: string, sharing: "publish" | "subscribe"): Interactions {
    const type = dynamicInteractionClass(this.#context.model, className);
    return this.#context.declared.share(type, sharing === "publish", sharing === "subscribe");
  }

  #reroute(message: InboxMessage): InboxMessage | undefined {
    if (message.kind !== "interaction") return message;
    if (message.className !== RELAYED_CLASS)
      return this.#classes.has(message.className) && message.time !== UNTIMED ? undefined : message;

    const [bytes] = message.values.values();
    const packed = decode(this.#relayed.type.fom.members[0].codec, bytes) as Uint8Array;
    const { federates, ...contents } = deserialize(packed) as RelayedMessage;
    const isWanted = this.#classes.has(contents.className) && (federates?.includes(this.#context.member.name) ?? true);
    return isWanted ? { ...message, ...contents } : undefined;
  }
}

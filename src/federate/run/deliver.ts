import type { SplitPart } from "../split/split-part.js";
import type { Context } from "./context.js";
import type { HandOvers } from "./hand-overs.js";
import type { InboxMessage } from "./inbox.js";

/** Shows the model all that has happened up to an HLA time. Returns a promise if that needs answers from the RTI. */
export function deliver(
  context: Context,
  time: number,
  handOvers: HandOvers,
  part?: SplitPart,
): Promise<unknown> | undefined {
  const { known, interactions } = context.declared;
  let taking: Promise<void>[] | undefined;
  part?.refuseLateMessages();
  context.live.beginStep();
  for (const objects of known) objects.changed = false;
  for (let message; (message = context.inbox.next(time));) {
    if (message.kind === "handOver") (taking ??= []).push(handOvers.take(message));
    else apply(context, message);
  }
  for (const { arrivals } of interactions) arrivals.beginStep();
  const widening = part?.beginStep();
  return taking ? Promise.all([...taking, widening]) : widening;
}

function apply({ declared, live }: Context, message: Exclude<InboxMessage, { kind: "handOver" }>): void {
  const { owned, known, interactions } = declared;
  switch (message.kind) {
    case "update":
      for (const objects of known) objects.reflect(message.batch, message.repeat);
      return;
    case "remove":
      for (const objects of known) objects.remove(message.object);
      return;
    case "ownInstances":
      for (const objects of declared.views.of(message.className)) objects.changeInstances(message.changes);
      return;
    case "enter":
    case "leave":
      for (const objects of known) objects.setScope(message.object, message.kind === "enter");
      return;
    case "provide":
      for (const objects of owned)
        objects.repeatWanted ||= message.attributes.some((each) => objects.attributes.includes(each));
      return;
    case "setting":
      return live.change(message.key, message.value);
    case "swap":
      return void live.swapsOf(message.file).push({ code: message.code, tried: false });
    case "interaction":
      for (const each of interactions) each.receive(message);
  }
}

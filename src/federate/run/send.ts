import type { SplitPart } from "../split/split-part.js";
import type { Context } from "./context.js";
import type { HandOvers } from "./hand-overs.js";

/** Sends what a step has written. Only regions and hand-overs need answers, and so return a promise. */
export function send(context: Context, handOvers: HandOvers, part?: SplitPart): Promise<void> | undefined {
  let answers: Promise<unknown>[] | undefined;
  context.lifecycle.sending();
  for (const objects of context.declared.owned) {
    const answer = objects.announce();
    if (answer) (answers ??= []).push(answer);
  }
  if (!answers) return sendValues(context, handOvers, part);
  return Promise.all(answers).then(() => sendValues(context, handOvers, part));
}

function sendValues(context: Context, handOvers: HandOvers, part?: SplitPart): Promise<void> | undefined {
  const { declared, outbox } = context;
  for (const objects of declared.owned) objects.send();
  part?.endStep();
  if (outbox.waiting.some(hasArea) || declared.owned.some(isHandingOver)) return sendWithAnswers(context, handOvers);
  if (outbox.waiting.length > 0) for (const outgoing of outbox.waiting.splice(0)) void outgoing.via.send(outgoing);
  return undefined;
}

async function sendWithAnswers({ declared, outbox }: Context, handOvers: HandOvers): Promise<void> {
  for (const outgoing of outbox.waiting.splice(0)) await outgoing.via.send(outgoing);
  for (const objects of declared.owned) await handOvers.give(objects);
}

const isHandingOver = ({ leaving }: { leaving: ReadonlyMap<string, unknown> }): boolean => leaving.size > 0;
const hasArea = ({ extent }: { extent?: unknown }): boolean => extent !== undefined;

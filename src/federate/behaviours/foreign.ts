import type { Action, Perception } from "../../agents/behaviour.js";
import type { Neighbours } from "../../agents/crowd.js";
import { Random } from "../../agents/random.js";
import { Vector } from "../../agents/vector.js";
import type { Parameters, Values } from "../../settings/parameters.js";
import { LineProcess } from "./child.js";
import { checked, sightOf, replaceState, type Engine, type ForeignBehaviour, type ForeignProgram } from "./engine.js";
import { commandFor } from "./programs.js";

/** The version of the exchange that docs/behaviours.md describes. */
const EXCHANGE_VERSION = 1;
const START_SECONDS = 120;

/** A child's first line. Only its version has been checked. */
export interface Declaration {
  readonly fusim: number;
  readonly parameters?: unknown;
  readonly sight?: unknown;
  readonly files?: unknown;
}

interface EngineOptions {
  readonly name: string;
  readonly values: Values<Parameters>;
  readonly seed: number;
  /** In seconds, for each answer. */
  readonly answerWithin: number;
}

type Answer = { readonly steer?: number[]; readonly speed?: number; readonly state?: object } | null;

/** Starts a behaviour's process and reads its declaration. */
export async function startChild(name: string, program: ForeignProgram): Promise<[LineProcess, Declaration]> {
  const child = new LineProcess(name, program.path, await commandFor(program));
  const declaration = (await child.receive(START_SECONDS)) as Declaration | null;
  if (declaration?.fusim === EXCHANGE_VERSION) return [child, declaration];
  return child.fail(
    typeof declaration?.fusim === "number"
      ? `speaks version ${declaration.fusim} of the exchange, and this fusim speaks ${EXCHANGE_VERSION}.`
      : `must begin with a line such as {"fusim": ${EXCHANGE_VERSION}}.`,
  );
}

/** Decides in a child process, which starts when it is first needed. Agents' states stay on this side. */
export function foreignEngine(
  { program, sight }: ForeignBehaviour,
  { name, values, seed, answerWithin }: EngineOptions,
): Omit<Engine, "sight"> {
  let child: LineProcess | undefined;
  let turn: Promise<unknown> = Promise.resolve();

  const ask = async (request: string, count: number): Promise<Answer[]> => {
    child ??= (await startChild(name, program))[0];
    child.send(request);
    const answers = await child.receive(answerWithin, ' If it needs longer, raise its "answerWithin".');
    if (!Array.isArray(answers) || answers.length !== count)
      return child.fail(`must answer with a list of ${count} actions, one for each agent.`);
    child.showOutput();
    return answers;
  };

  return {
    async decide(agents, perceive) {
      if (agents.length === 0) return [];
      const radius = sightOf({ sight }, values);
      let time = 0;
      const sent = agents.map((agent, index) => {
        const perception = perceive(agent, index);
        time = perception.time;
        return messageOf(perception, radius, seed);
      });
      const request = JSON.stringify({ time, parameters: values, sight: radius, agents: sent });
      const asking = turn.then(() => ask(request, sent.length));
      turn = asking.catch(() => {});
      const answers = await asking;
      const actions = answers.map((answer, index) => checked(actionOf(answer), name, sent[index].id));
      answers.forEach((answer, index) => answer?.state && replaceState(sent[index].state, answer.state));
      return actions;
    },

    async close() {
      await turn;
      const closing = child;
      child = undefined;
      await closing?.close();
    },
  };
}

function messageOf(perception: Perception, radius: number, seed: number): Pick<Perception, "id" | "state"> {
  const { id, position, heading, speed, neighbours, sees = {}, feels = {}, state, time } = perception;
  const agent = {
    id,
    position: [position.x, position.y, position.z],
    heading: [heading.x, heading.y, heading.z],
    speed,
    neighbours: rows(neighbours, radius),
    sees: Object.fromEntries(Object.entries(sees).map(([kind, things]) => [kind, rows(things, radius)])),
    feels,
    state,
    // It is no draw from the agent's own stream, which the model uses too.
    seed: new Random(seed, `behaviour/${id}`, { time }).next() * 2 ** 53,
  };
  return agent;
}

function rows(neighbours: Neighbours, radius: number): number[][] {
  return Array.from(neighbours.within(radius), ({ index, distance, offset, heading }) => [
    index,
    distance,
    ...[offset.x, offset.y, offset.z],
    ...[heading.x, heading.y, heading.z],
  ]);
}

/** What is not of the right shape is left as it is, for `checked` to show. */
function actionOf(answer: Answer): Action {
  if (typeof answer !== "object" || Array.isArray(answer)) return answer as Action;
  const { steer, speed } = answer ?? {};
  return {
    steer: Array.isArray(steer) ? new Vector(steer[0], steer[1], steer[2]) : (steer ?? undefined),
    speed: speed ?? undefined,
  };
}

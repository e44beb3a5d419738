import { UserError } from "../../diagnostics/diagnostic.js";
import type { RtiAmbassador } from "../../ambassador/index.js";
import { APPLIED_PREFIX, SETTING_CLASS, type Setting } from "../../federate/run/control.js";
import type { Plan } from "../../federate/run/plan.js";
import { at, Phase } from "../../federate/run/timeline.js";
import { withoutRoot } from "../../omt/lookup.js";
import { WIDGET_EVENT } from "../../federate/run/widget-names.js";
import { checkSetting, encodeInteraction, isStartingCode, startingCode, swapCommand } from "./commands.js";
import type { LiveCommand, TimedCommand } from "./commands.js";

/** A paused run can be sent any number of commands before it takes a step. */
const MAX_WAITING = 10_000;
const SENDER = Buffer.from("master");

/** The commands that a run starts with, and a callback that records new ones. */
export interface CommandScript {
  /** In order of their steps: those of the run that is being repeated or resumed. */
  readonly commands: readonly TimedCommand[];
  /** Called with each command that is not from `commands`, before it is sent. */
  readonly record?: (command: TimedCommand) => void;
}

/** Puts a timestamp on the commands that change the model, so that a steered run can be repeated. */
export class CommandQueue {
  /** The settings that have been changed, with those that wait for the next step. */
  readonly settings: Record<string, string> = {};
  #scripted: TimedCommand[];
  #waiting: LiveCommand[] = [];
  /** The behaviours' files whose starting code is on record. */
  readonly #recorded: Set<string>;
  readonly #published = new Set<number>();
  readonly #rti: RtiAmbassador;
  readonly #plan: Plan;
  readonly #script: CommandScript;

  constructor(rti: RtiAmbassador, plan: Plan, script: CommandScript) {
    this.#rti = rti;
    this.#plan = plan;
    this.#script = script;
    this.#scripted = script.commands.filter((each) => !isStartingCode(each)).reverse();
    this.#recorded = new Set(startingCode(script.commands).keys());
  }

  /** The step of the next scripted command. */
  get nextStep(): number {
    return this.#scripted.at(-1)?.step ?? Infinity;
  }

  /** Takes a command for the next step, or throws a `UserError` that says what is wrong with it. */
  request(command: LiveCommand): void {
    if (this.#waiting.length >= MAX_WAITING)
      throw new UserError(`${MAX_WAITING} commands wait for the next step already.`);
    if ("set" in command) {
      const checked = checkSetting(this.#plan, command.set, command.value);
      // A slider sends many values, and only the last before a step can matter.
      this.#waiting = [...this.#waiting.filter((each) => !("set" in each && each.set === checked.set)), checked];
      this.settings[checked.set] = checked.value;
    } else {
      const { name } = encodeInteraction(this.#rti.model, command.send, command.parameters);
      if (/^(Fusim|HLAmanager)/.test(withoutRoot(name)) && withoutRoot(name) !== WIDGET_EVENT)
        throw new UserError(`${withoutRoot(name)} is no part of the model.`);
      this.#waiting.push({ ...command, send: withoutRoot(name) });
    }
  }

  /** Takes a behaviour's new code for the next step. Only the launcher calls this, never a request. */
  swap(file: string, code: string, original: string): void {
    // The file no longer holds what the run started with, and a repeat needs that.
    if (!this.#recorded.has(file)) this.#script.record?.({ step: 0, ...swapCommand(file, original) });
    this.#recorded.add(file);
    this.#waiting.push(swapCommand(file, code));
  }

  /** Sends the commands for a step. The master calls it just before it lets the run reach that step. */
  async issue(step: number): Promise<void> {
    while (this.nextStep <= step) await this.#send(this.#scripted.pop()!, step);
    for (const command of this.#waiting.splice(0)) {
      this.#script.record?.({ step, ...command });
      await this.#send(command, step);
    }
  }

  /** Skips the scripted commands that a checkpoint of this step already includes. */
  skipTo(step: number): void {
    while (this.nextStep <= step) {
      const command = this.#scripted.pop()!;
      if ("set" in command) this.#noteApplied(command.set, command.value, command.step);
    }
  }

  #noteApplied(key: string, value: string, step: number): void {
    this.settings[key] = value;
    this.settings[APPLIED_PREFIX + key] = `${step} ${value}`;
  }

  async #send(command: LiveCommand, step: number): Promise<void> {
    const rti = this.#rti;
    if ("set" in command) {
      const { set: key, value } = checkSetting(this.#plan, command.set, command.value);
      this.#noteApplied(key, value, step);
      command = { send: SETTING_CLASS, parameters: { key, value } satisfies Setting };
    }
    const encoded = encodeInteraction(rti.model, command.send, command.parameters);
    const interactionClass = rti.getInteractionClassHandle(encoded.name);
    const values = new Map<number, Uint8Array>();
    for (const [name, bytes] of encoded.values) values.set(rti.getParameterHandle(interactionClass, name), bytes);
    if (!this.#published.has(interactionClass)) {
      this.#published.add(interactionClass);
      await rti.publishInteractionClass(interactionClass);
      await rti.changeInteractionOrderType(interactionClass, rti.getOrderType("TimeStamp"));
    }
    rti.sendInteraction(interactionClass, values, SENDER, at(step * this.#plan.step, Phase.state));
  }
}

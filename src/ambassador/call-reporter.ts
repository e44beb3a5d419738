import { services } from "../rti/services.js";
import { describeCall } from "../rti/shared/call-reports.js";
import type { CallQueue } from "./call-queue.js";

type Method = (...args: unknown[]) => unknown;

/** The RTI reports the first two itself, and the others mean nothing to it. */
const UNREPORTED = /^((join|resign)FederationExecution|disconnect|constructor|flush|evoke\w+|(en|dis)ableCallbacks)$/;

/** Reports a federate's calls and exceptions to the MOM, while its switches ask for that. */
export class CallReporter {
  calls = false;
  exceptions = false;
  readonly #outbox: CallQueue;

  constructor(outbox: CallQueue) {
    this.#outbox = outbox;
  }

  /** Makes a call, and reports how it ends. */
  watch<T>(service: string, args: Record<string, unknown>, call: () => T): T {
    if (!(this.calls || this.exceptions) || UNREPORTED.test(service)) return call();
    const succeeded = (result: unknown): void => this.#report(service, args, result);
    const failed = (error: Error): void => this.#report(service, args, undefined, error);
    try {
      const result = call();
      if (result instanceof Promise) result.then(succeeded, failed);
      else succeeded(result);
      return result;
    } catch (error) {
      failed(error as Error);
      throw error;
    }
  }

  /** The RTI's own interactions are left out, since each report would cause another. */
  callback(name: string, args: Record<string, unknown>): void {
    if (!(name === "receiveInteraction" && args.producer === 0)) this.#report(name, args);
  }

  /** Puts `watch` around each of an ambassador's methods. Until a switch asks for that, they cost nothing more. */
  watchMethods(ambassador: object): void {
    const { getPrototypeOf } = Object;
    for (let level = getPrototypeOf(ambassador); level !== Object.prototype; level = getPrototypeOf(level)) {
      for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
        if (typeof value !== "function" || UNREPORTED.test(name) || Object.hasOwn(ambassador, name)) continue;
        (ambassador as Record<string, Method>)[name] = (...given) =>
          this.watch(name, named(name, given), () => value.apply(ambassador, given));
      }
    }
  }

  #report(service: string, args: Record<string, unknown>, result?: unknown, failure?: Error): void {
    if (!this.calls && !(failure && this.exceptions)) return;
    this.#outbox.queue("reportCall", [describeCall(service, args, result, failure)]);
  }
}

function named(service: string, given: readonly unknown[]): Record<string, unknown> {
  const names = Object.keys(services[service as keyof typeof services]?.args ?? {});
  // The ambassador supplies the handle of what these make.
  if (/^(register\w*ObjectInstance(?!s)|createRegion)/.test(service)) names.shift();
  return Object.fromEntries(given.map((value, index) => [names[index] ?? `argument${index + 1}`, value]));
}

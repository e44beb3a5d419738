import type { FederateClass } from "../../federate/federate.js";
import { ownMember } from "../../federate/run/plan.js";
import type { Prepared } from "../../launcher/prepare/prepare.js";

/** Adds a federate to a run in this process. It finds `setup` among its plugins, as "setup". `step` is in ticks. */
export function withOwnFederate(
  prepared: Prepared,
  name: string,
  step: number,
  type: FederateClass,
  setup: object,
): Prepared {
  const { plan } = prepared;
  return {
    ...prepared,
    plan: { ...plan, members: [...plan.members, ownMember(name, step)] },
    load: async (member) =>
      member.name === name ? { type, plugins: new Map([["setup", setup]]) } : prepared.load(member),
  };
}

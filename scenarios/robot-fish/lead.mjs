import { behaviour, Vector } from "fusim";
import { observationOf } from "./observation.ts";
import { PARAMETERS, policy } from "./policy.mjs";
import trained from "./trained.json" with { type: "json" };

/** The policy as a behaviour, with the trained values as its defaults. */
export default behaviour({
  parameters: Object.fromEntries(
    Object.entries(PARAMETERS).map(([name, parameter]) => [name, { ...parameter, default: trained[name] }]),
  ),

  decide(perception, parameters) {
    const velocity = new Vector(...policy(parameters)(observationOf(perception)));
    return { steer: velocity, speed: velocity.length };
  },
});

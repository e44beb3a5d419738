import type { FederateClass } from "../federate/federate.js";

/** The federates that a scenario can name without a file. Each is loaded only where it runs. */
export const builtInFederates: ReadonlyMap<string, () => Promise<{ default: FederateClass }>> = new Map(
  Object.entries({
    logger: () => import("./logger/logger.js"),
    network: () => import("./network/network.js"),
    physics: () => import("./physics/physics.js"),
    player: () => import("./player/player.js"),
    ros: () => import("./ros/bridge.js"),
    statistics: () => import("./statistics.js"),
  }),
);

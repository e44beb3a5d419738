import type { FederateClass } from "../../federate/federate.js";

/** The federates that a scenario can name without a file. Each is loaded only where it runs. */
export const builtInFederates: ReadonlyMap<string, () => Promise<{ default: FederateClass }>> = new Map(
  Object.entries({
    logger: () => import("../../builtins/logger/logger.js"),
    measures: () => import("../../builtins/measures/measures.js"),
    network: () => import("../../builtins/network/network.js"),
    physics: () => import("../../builtins/physics/physics.js"),
    player: () => import("../../builtins/player/player.js"),
    ros: () => import("../../bridges/ros/bridge.js"),
    statistics: () => import("../../builtins/statistics/statistics.js"),
    straying: () => import("../../builtins/straying.js"),
  }),
);

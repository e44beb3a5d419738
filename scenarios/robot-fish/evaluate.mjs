// Compares the trained robot with two that are not, on seeds that training does not use.
import { readFileSync } from "node:fs";
import { policy, UNTRAINED } from "./policy.mjs";
import { openTank, TRAINED_FILE, trial } from "./trial.mjs";

const FIRST_SEED = 1001;
const EPISODES = 100;

const environment = await openTank();
const robots = {
  untrained: policy(UNTRAINED),
  "straight to the target": (observation) => observation.slice(2, 4),
  trained: policy(JSON.parse(readFileSync(TRAINED_FILE, "utf8"))),
};
for (const [name, act] of Object.entries(robots)) {
  const { arrivals, reward, seconds } = await trial(environment, act, FIRST_SEED, EPISODES);
  console.log(`${name}: ${arrivals} of ${EPISODES} arrived, mean reward ${reward.toFixed(0)}, ${seconds.toFixed(1)} s`);
}
await environment.close();

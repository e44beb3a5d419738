// usage: node rti-process.js OPTIONS_JSON. Tells its peak memory when its input ends.
import { Hub, listen } from "../../../dist/internals.js";
import { Relay } from "./relay.js";

const hub = new Hub(new Relay());
const { address } = await listen(hub, JSON.parse(process.argv[2]));
const before = process.resourceUsage().maxRSS;
console.log(`listening on ${address} `);
process.stdin.resume().on("end", () => {
  console.log(`grew by ${Math.round((process.resourceUsage().maxRSS - before) / 1024)} MB`);
  void hub.close();
});

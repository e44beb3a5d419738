import { Flags } from "@oclif/core";
import type { TrafficResult } from "../../../bench/traffic.js";
import { FusimCommand } from "../../command.js";

export default class BenchTraffic extends FusimCommand {
  static override summary = "Time cars on a street map against real time.";
  static override description =
    "It runs five minutes of the scenario traffic in one process, with no logger. The figure is the median of three.";
  static override examples = ["fusim bench traffic", "fusim bench traffic --map city.osm.gz --json"];
  static override enableJsonFlag = true;
  static override flags = {
    cars: Flags.integer({ description: "How many cars", min: 1, default: 1000 }),
    map: Flags.string({ description: "An OpenStreetMap extract (default: the bundled town)", helpValue: "FILE" }),
  };

  async run(): Promise<TrafficResult> {
    const { flags } = await this.parse(BenchTraffic);
    const { benchTraffic } = await import("../../../bench/traffic.js");
    const result = await benchTraffic(flags.cars, flags.map);
    this.log(`${result.cars} cars run at ${result.timesRealTime.toFixed(1)} times real time`);
    return result;
  }
}

import { GridBenchCommand } from "../../grid-bench-command.js";

export default class BenchSchelling extends GridBenchCommand {
  static override summary = "Time the schelling model that other agent frameworks publish.";
  static override description = `Small and large are 1,000 agents on 40 by 40 cells, or 8,000 on 100 by 100. ${GridBenchCommand.description}`;
  static override examples = ["fusim bench schelling", "fusim bench schelling --size large --json"];

  protected readonly model = "schelling";
}

import { GridBenchCommand } from "../../grid-bench-command.js";

export default class BenchWolfSheep extends GridBenchCommand {
  static override summary = "Time the wolf-sheep model that other agent frameworks publish.";
  static override description = `Small and large are 100 animals on 25 by 25 cells, or 1,500 on 100 by 100. ${GridBenchCommand.description}`;
  static override examples = ["fusim bench wolf-sheep", "fusim bench wolf-sheep --size large --json"];

  protected readonly model = "wolf-sheep";
}

import { byId, setText } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { commandIn, setOptions, showItems, tableOf } from "../elements.js";
import type { ResultsTab, StudyCalls } from "./protocol.js";
import { LevelPicker, showFilter } from "./filter.js";
import { optionsOf } from "../labels.js";

type Tests = ReturnType<StudyCalls["compare"]> & { note?: string };

const [measure, mode] = ["compare-measure", "compare-mode"].map((id) => byId<HTMLSelectElement>(id));
const [group, versus] = ["compare-group", "compare-versus"].map((id) => new LevelPicker(id, "(all, pooled)"));
const showCommand = commandIn("compare");

export const showCompare: ResultsTab = async (view, again) => {
  const { id } = view;
  const { parameters, measures } = await call("outline", { id });
  const testable = parameters.filter(({ isTestable, values }) => isTestable && values.length > 1);
  if (measures.length === 0 || testable.length === 0)
    throw new Error(
      "A test needs a measure, and runs of two settings from lists or ranges. This study has none so far.",
    );
  const where = showFilter(view, parameters, again);
  const free = testable.filter(({ name }) => !where.some((each) => each.name === name));
  setOptions(measure, optionsOf(measures));
  group.show(view, free, (at) => free[at].values[at === 0 ? 1 : 0].value);
  versus.show(view, free, (at) => free[at].values[0].value);
  const isBaseline = (byId("compare-group").parentElement!.hidden = mode.value === "baseline");
  setText(byId("versus-title"), isBaseline ? "The baseline" : "Against");

  byId("compare").oninput = ({ target }) => {
    // A parameter is pooled on both sides or on neither.
    const { name, value } = target as HTMLSelectElement;
    const isPooled = (side: LevelPicker): boolean => !side.chosen.some((each) => each.name === name);
    if (name && isPooled(group) !== isPooled(versus)) for (const side of [group, versus]) side.choose(name, value);
    again();
  };
  const sides = { group: isBaseline ? [] : group.chosen, versus: versus.chosen };
  const refused = (note: string): Tests => ({ note, tables: [], command: "" });
  const {
    note = "",
    tables,
    command,
  }: Tests = JSON.stringify(sides.group) === JSON.stringify(sides.versus)
    ? refused(isBaseline ? "Choose a value for the baseline." : "Choose two different settings.")
    : await call("compare", { id, measure: measure.value, where, ...sides }).catch(({ message }) => refused(message));
  return () => {
    setText(byId("compare-note"), note);
    showItems("tests", tables, tableOf);
    showCommand(command);
  };
};

import { byId, make, setText } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { changeTest, commandIn, option, setOptions, showItems, tableOf } from "../elements.js";
import { showFilter } from "./filter.js";
import { keyOf, optionsOf } from "../labels.js";
import type { PlotKind, ResultsTab } from "./protocol.js";

const [kind, measure, x, lines] = ["plot-kind", "measure", "x", "lines"].map((id) => byId<HTMLSelectElement>(id));
const showCommand = commandIn("plot", "The command that draws this");
const isOtherStudy = changeTest();
const NOTHING = { svg: "", tables: [], name: "", command: "" };

export const showPlot: ResultsTab = async (view, again) => {
  const { id } = view;
  const { parameters, measures, hasSensitivity } = await call("outline", { id });
  if (measures.length === 0) throw new Error("This study measures nothing at the end of a run.");
  const isNew = isOtherStudy(keyOf(view));
  const where = showFilter(view, parameters, again);
  setOptions(kind, [
    ...(hasSensitivity ? [option("sensitivity", "Sensitivity")] : []),
    option("means", "Means"),
    option("runs", "Single runs"),
    ...(parameters.length > 1 ? [option("heat", "Heat map")] : []),
  ]);
  if (isNew) kind.selectedIndex = 0;
  const isHeat = kind.value === "heat";
  setOptions(measure, optionsOf(measures));
  setOptions(x, optionsOf(parameters));
  const others = parameters.filter(({ name }) => name !== x.value);
  setOptions(lines, [...(isHeat ? [] : [option("", "(one line)")]), ...optionsOf(others)]);
  if (isNew) lines.value = others.find(({ values }) => values.length > 0)?.name ?? "";
  x.parentElement!.hidden = parameters.length === 0 || kind.value === "sensitivity";
  lines.parentElement!.hidden = others.length === 0 || kind.value === "sensitivity";
  setText(byId("lines-title"), isHeat ? "And against" : "A line for each");
  byId("plot").oninput = again;

  // The choices stay in sight if this one has nothing to draw.
  const question = { id, kind: kind.value as PlotKind, measure: measure.value, x: x.value, second: lines.value, where };
  const drawn = await call("plot", question).catch(({ message }: Error) => ({ ...NOTHING, caption: message }));
  const { svg, name: download } = drawn;
  return () => {
    byId("picture").replaceChildren(svg && new DOMParser().parseFromString(svg, "image/svg+xml").documentElement);
    setText(byId("caption"), drawn.caption);
    showItems("plot-tables", drawn.tables, tableOf);
    showCommand(drawn.command);
    const save = byId<HTMLButtonElement>("save-plot");
    save.disabled = !svg;
    save.onclick = () => make("a", { download, href: `data:image/svg+xml,${encodeURIComponent(svg)}` }).click();
  };
};

import { byId, make } from "../../../ui/web/page/dom.js";
import { option, setOptions, showItems } from "../elements.js";
import { keyOf } from "../labels.js";
import type { ChosenLevel, ExperimentView, StudyParameter } from "./protocol.js";

/** A list for each parameter, to choose one of its values or `any`. The lists keep their choices while runs come in. */
export class LevelPicker {
  #lists: HTMLSelectElement[] = [];

  constructor(
    readonly id: string,
    readonly any: string,
  ) {}

  /** `first` gives the value that a new list starts with. */
  show(view: ExperimentView, parameters: readonly StudyParameter[], first?: (at: number) => string): void {
    const named = parameters.map(({ name, label }) => ({ study: keyOf(view), name, label }));
    const labels = showItems(this.id, named, ({ name, label }) => make("label", {}, label, make("select", { name })));
    this.#lists = labels.map((label) => label.querySelector("select")!);
    for (const [at, list] of this.#lists.entries()) {
      const isNew = list.length === 0;
      setOptions(list, [
        option("", this.any),
        ...parameters[at].values.map(({ value, label }) => option(value, label)),
      ]);
      if (isNew && first) list.value = first(at);
    }
  }

  choose(name: string, value: string): void {
    this.#lists.find((list) => list.name === name)!.value = value;
  }

  get chosen(): ChosenLevel[] {
    return this.#lists.flatMap(({ name, value }) => (value ? [{ name, value }] : []));
  }
}

const filter = new LevelPicker("filter-lists", "(any)");

/** Shows the filter that the plot and the comparison share, and returns what it keeps. */
export function showFilter(
  view: ExperimentView,
  parameters: readonly StudyParameter[],
  again: () => void,
): ChosenLevel[] {
  const listed = parameters.filter(({ values }) => values.length > 1);
  filter.show(view, listed.length > 1 ? listed : []);
  byId("filter").oninput = again;
  return filter.chosen;
}

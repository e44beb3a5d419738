import { byId, make } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import type { ResultsTab } from "./protocol.js";
import { downloadAddress, sizeOf } from "../labels.js";

const MEANINGS = new Map([
  ["results.csv", "A row for each run, with its parameters and measures. It opens in Excel and R."],
  ["series.csv", "The measures over time."],
  ["events.csv", "A row for each agent that died."],
  ["failures.csv", "Why runs have failed."],
  ["experiment.xml", "The form, as an experiment file."],
  ["experiment.json", "The columns' units, and what the results depend on."],
  ["journal.jsonl", "The record that the tables are made from."],
]);

export const showFiles: ResultsTab = async ({ id }) => {
  const order = [...MEANINGS.keys()].reverse();
  const files = (await call("files", { id })).toSorted((a, b) => order.indexOf(b.path) - order.indexOf(a.path));
  const item = (download: string, rest: string, meaning = "", size = ""): HTMLElement => {
    const link = make("a", { href: downloadAddress(id, rest), download }, download);
    return make("li", {}, link, make("span", {}, meaning), make("small", {}, size));
  };
  return () =>
    byId("downloads").replaceChildren(
      item(`${id}.zip`, "zip", "Everything, with a new report and its figures, tables and scripts. It takes a moment."),
      ...files.map(({ path, bytes }) =>
        item(path, `files/${encodeURIComponent(path)}`, MEANINGS.get(path), sizeOf(bytes)),
      ),
    );
};

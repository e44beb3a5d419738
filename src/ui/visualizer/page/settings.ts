import "./settings.css";
import { groupBy } from "../../../system/group-by.js";
import type { Scene, Update } from "../../web/protocol.js";
import { send } from "./connection.js";
import { byId, make, setText, tell } from "../../web/page/dom.js";
import { commandBox } from "../../web/page/command-box.js";
import { SettingRow } from "./setting-row.js";

const MAX_NEW_SEED = 999_999;

/** Sets up a control for each setting, and the buttons that restart with their values and save them. */
export function settingsPanel({ settings, mayRestart }: Scene): (update: Update) => void {
  const rows = settings.filter(({ isSeek }) => !isSeek).map((form) => new SettingRow(form));
  for (const [id, own] of groupBy(rows, ({ form }) => (form.fixed ? "start" : "parameters"))) {
    const section = Object.assign(byId(id), { hidden: false });
    section.querySelector("div")!.replaceChildren(...sectionOf(own));
  }
  byId<HTMLFieldSetElement>("start-settings").disabled = !mayRestart;
  if (!mayRestart) setText(byId("start-note"), "This page cannot restart the run, so these stay as they are.");
  byId("keep").hidden = rows.length === 0;

  const act = (id: string, type: "save" | "restart", more = (): object => ({})): void => {
    const button = byId(id);
    if (type === "restart") button.hidden = !mayRestart;
    // The box keeps the focus, as on a phone. Its value then comes with this request, and a refusal stops both.
    button.onmousedown = (event) => event.preventDefault();
    button.onclick = () => {
      try {
        const typed = rows.flatMap((row) => row.takeUnsent().map((text) => [row.form.key, text]));
        send({ type, values: JSON.stringify({ ...Object.fromEntries(typed), ...more() }) });
      } catch (error) {
        tell((error as Error).message, true);
      }
    };
  };
  act("save", "save");
  act("restart", "restart");
  act("again", "restart");
  act("reseed", "restart", () => ({ seed: String(1 + Math.floor(Math.random() * MAX_NEW_SEED)) }));

  return ({ settings: values, saved, answer }) => {
    if (values) {
      for (const row of rows) row.show(values[row.form.key]);
      const isPending = rows.some(({ form }) => form.fixed && values[form.key] !== form.value);
      byId("pending").hidden = !isPending || !mayRestart;
      byId("restart").classList.toggle("main", isPending);
    }
    if (answer?.failed) for (const row of rows) row.hearRefusal(answer.text);
    if (!saved) return;
    const box = commandBox(`Saved as ${saved.file}. To run it:`);
    box.show(saved.command);
    Object.assign(byId("saved"), { hidden: false }).replaceChildren(box.element);
  };
}

/** The rows under their elements' names. Those that few need are folded away. */
function sectionOf(rows: readonly SettingRow[]): HTMLElement[] {
  const [usual, advanced] = [false, true].map((kind) => groupsOf(rows.filter(({ form }) => !!form.advanced === kind)));
  return advanced.length === 0 ? usual : [...usual, make("details", {}, make("summary", {}, "More"), ...advanced)];
}

function groupsOf(rows: readonly SettingRow[]): HTMLElement[] {
  return [...groupBy(rows, ({ form }) => form.group)].map(([group, own]) =>
    make("div", {}, group && make("h3", {}, group), ...own.map(({ element }) => element)),
  );
}

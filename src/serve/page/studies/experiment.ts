import { addressOf } from "../address.js";
import { byId, setText } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { askUser, changeTest, commandIn, complain, showText } from "../elements.js";
import { explore } from "./explore.js";
import { ACTIONS, STATUSES, type ExperimentAction, type ExperimentView } from "./protocol.js";
import { counted, keyOf, listed, dateOf, whole } from "../labels.js";

const priority = byId<HTMLInputElement>("priority");
const POSSIBLE: Readonly<Record<ExperimentAction, (view: ExperimentView) => boolean>> = {
  pause: ({ status }) => status === "running",
  resume: ({ status }) => status !== "running" && status !== "finished",
  cancel: ({ status }) => status === "running" || status === "paused",
  retry: ({ status, failed }) => status === "finished" && failed > 0,
};

const showCommand = commandIn("about");
const newName = byId<HTMLInputElement>("new-name");

const isOtherStudy = changeTest();
let shown: ExperimentView;

// A button gives way to its opposite, which the second click of a double click would press.
for (const action of ACTIONS)
  byId(action).onclick = ({ detail }) => detail > 1 || call("steer", { id: shown.id, action }).catch(complain);
priority.onchange = () =>
  priority.reportValidity() && call("prioritise", { id: shown.id, priority: priority.valueAsNumber }).catch(complain);

function showRenaming(isShown: boolean): void {
  byId("renaming").hidden = !isShown;
  setText(byId("name-problem"), "");
  newName.value = shown.name;
  if (isShown) newName.select();
  (isShown ? newName : byId("rename")).focus();
}

byId("rename").onclick = () => showRenaming(true);
byId("keep-name").onclick = () => showRenaming(false);
byId("renaming").onsubmit = (event) => {
  event.preventDefault();
  call("rename", { id: shown.id, name: newName.value }).then(
    () => showRenaming(false),
    ({ message }: Error) => setText(byId("name-problem"), message),
  );
};

byId("remove").onclick = async ({ detail }) => {
  const { id, name, done } = shown;
  const text = `This deletes "${name}" and the results of ${counted(done, "run")}. It cannot be undone.`;
  if (detail > 1 || !(await askUser("Remove this study?", text, "Remove it"))) return;
  await call("remove", { id }).then(() => (location.hash = addressOf("studies")), complain);
};

export function showExperiment(view: ExperimentView): void {
  const { name, status, runs, done, failed, timeLeft, problem } = view;
  const isNew = isOtherStudy(keyOf(view));
  if (isNew || document.activeElement !== priority) priority.valueAsNumber = view.priority;
  if (isNew) {
    byId("renaming").hidden = true;
    byId("values").replaceChildren(...listed("Varies", view.varied), ...listed("Fixed", view.fixed));
    showCommand(view.command);
  }
  shown = view;
  const focused = ACTIONS.find((action) => byId(action) === document.activeElement);
  byId("experiment").dataset.status = status;
  byId("ranking").hidden = status === "finished";
  for (const action of ACTIONS) byId(action).hidden = !POSSIBLE[action](view);
  if (focused && byId(focused).hidden) byId(ACTIONS.find((action) => POSSIBLE[action](view)) ?? "rename").focus();
  setText(byId("title"), name);
  setText(byId("status"), STATUSES[status]);
  Object.assign(byId("progress"), { max: runs, value: done });
  const parts = [
    `${whole(done)} of ${counted(runs, "run")}`,
    failed && `${whole(failed)} failed`,
    timeLeft && `${timeLeft} left`,
  ];
  setText(byId("counts"), parts.filter(Boolean).join(" · "));
  setText(byId("origin"), `Started ${dateOf(view.submitted)} · ${view.folder}`);
  showText("problem", problem);
  explore(view);
}

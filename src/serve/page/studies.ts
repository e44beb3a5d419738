import "./studies/form.css";
import "./studies/results.css";
import { byId } from "../../ui/web/page/dom.js";
import type { PageSection } from "./address.js";
import { showItems } from "./elements.js";
import { refreshComposer } from "./studies/compose.js";
import { showExperiment } from "./studies/experiment.js";
import { refreshResults } from "./studies/explore.js";
import { showList, workerItem } from "./studies/sidebar.js";

/** The place is a study's id, or else the section is for a new one. */
export const studies: PageSection = {
  show({ experiments, workers }, place) {
    const chosen = experiments.find(({ id }) => id === place);
    byId("compose").hidden = !(byId("experiment").hidden = !chosen);
    byId("study-gone").hidden = !place || chosen !== undefined;
    if (chosen) showExperiment(chosen);
    showList(experiments, chosen?.id ?? "");
    showItems("worker-list", workers, workerItem);
    byId("no-workers").hidden = workers.length > 0;
    return chosen ? `${Math.floor((100 * chosen.done) / chosen.runs)}% ${chosen.name}` : "Studies";
  },
  refresh() {
    if (byId("compose").hidden) refreshResults();
    else void refreshComposer();
  },
};

import { PRIORITIES } from "../experiment/file/read.js";
import { prepareScenario } from "../experiment/prepare-scenario.js";
import { MAX_RUNS } from "../experiment/space.js";
import { pathArgument } from "./commands.js";
import { filesIn } from "./downloads.js";
import type { RequestFields } from "./fields.js";
import {
  ACTIONS,
  PLOT_KINDS,
  type ChosenLevel,
  type StudiesOverview,
  type StudyCalls,
} from "./page/studies/protocol.js";
import type { LabServices, ServedSection } from "./section.js";
import type { ResultsTasks } from "./studies/explore-process.js";
import { offerOf } from "./studies/form-choices.js";
import { studyRoutes } from "./studies/routes.js";
import { SubmissionStore } from "./studies/submission-store.js";
import type { Submission } from "./studies/submission.js";
import { TaskProcess } from "./tasks.js";

const levelsIn = (request: RequestFields, name: string): ChosenLevel[] =>
  request.list(name).map((each) => ({ name: each.text("name"), value: each.text("value") }));

/** Keeps each study in a folder of `out`, and goes on with those that an earlier server left running. */
export function studiesSection(lab: LabServices, out: string): ServedSection<StudyCalls, StudiesOverview> {
  const { project, viewers, executor } = lab;
  const store = new SubmissionStore(out, lab);
  const named = (request: RequestFields): Submission => store.find(request.text("id"));
  const reader = new TaskProcess<ResultsTasks>("explore-process");
  // A long analysis must not hold up the tables.
  const analyser = new TaskProcess<ResultsTasks>("explore-process");

  return {
    calls: {
      catalogue: () => ({ scenarios: [...project.scenarios.keys()], files: [...project.experiments.keys()] }),
      scenario: (request) =>
        project.inTurn(async () => offerOf(await prepareScenario(project.scenario(request.text("scenario"))))),
      check: (request) => store.check(request),
      estimate: (request) => store.estimate(request),
      submit: async (request) => ({ id: (await store.submit(request)).id }),
      steer: (request) => named(request)[request.oneOf("action", ACTIONS)](),
      prioritise: (request) => named(request).prioritise(request.whole("priority", PRIORITIES)),
      rename: (request) => store.rename(named(request), request.text("name")),
      remove: async (request) => {
        await viewers.forget(named(request).folder);
        await store.remove(named(request));
      },
      watchRun: (request) => {
        const { id, folder, view } = named(request);
        const run = request.whole("run", [1, MAX_RUNS]);
        const args = ["sweep", pathArgument(folder), "--only", String(run)];
        return { viewer: viewers.open({ title: `${view.name}, run ${run}`, args, study: id }) };
      },
      outline: async (request) => reader.ask("outline", [await named(request).flushedFolder()]),
      table: async (request) => {
        const order = { sort: request.text("sort"), descending: request.boolean("descending") };
        const question = { from: request.whole("from", [0, MAX_RUNS]), ...order };
        return reader.ask("table", [await named(request).flushedFolder(), question]);
      },
      plot: async (request) => {
        const kind = PLOT_KINDS.find((each) => each === request.text("kind")) ?? "means";
        const [measure, x, second] = ["measure", "x", "second"].map((name) => request.text(name));
        const question = { kind, measure, x, second, where: levelsIn(request, "where") };
        return reader.ask("plot", [await named(request).flushedFolder(), question]);
      },
      compare: async (request) => {
        const [where, group, versus] = ["where", "group", "versus"].map((name) => levelsIn(request, name));
        const question = { measure: request.text("measure"), where, group, versus };
        return reader.ask("compare", [await named(request).flushedFolder(), question]);
      },
      files: async (request) => filesIn(await named(request).flushedFolder(), 0),
    },
    overview: () => ({ experiments: store.views, workers: executor.workers?.() ?? [] }),
    routes: studyRoutes(store, analyser),
    start: () => store.resumeRunning(),
    close: () => Promise.all([reader.stop(), analyser.stop(), store.close()]),
  };
}

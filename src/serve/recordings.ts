import { join } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import type { RequestFields } from "./fields.js";
import { PRODUCTS, type RecordingCalls, type RecordingsOverview } from "./page/recordings/protocol.js";
import type { UploadedRecording } from "./recordings/recording.js";
import { recordingRoutes } from "./recordings/routes.js";
import { changedChoices, fitFieldsIn } from "./recordings/settings.js";
import { RecordingStore } from "./recordings/store.js";
import type { LabServices, ServedSection } from "./section.js";

const CHANGED = "The recording's settings have changed. Ask for the download again.";

/** Takes trackers' files, describes them, and fits models to them. */
export function recordingsSection(lab: LabServices): ServedSection<RecordingCalls, RecordingsOverview> {
  const { project, viewers } = lab;
  const store = new RecordingStore(join(project.root, "runs", "recordings"), lab);
  const named = (request: RequestFields): UploadedRecording => store.find(request.text("id"));
  project.offered = () => store.scenarios;

  return {
    calls: {
      recording: (request) => {
        named(request).open();
        return named(request).view;
      },
      changeRecording: (request) => named(request).choose(changedChoices(named(request).choices, request)),
      prepareRecording: async (request) => {
        const recording = named(request);
        const [product, { products }] = [request.oneOf("product", PRODUCTS), recording];
        if (!products || recording.key !== request.text("key")) throw new UserError(CHANGED);
        await products.make(product);
        if (products !== recording.products) throw new UserError(CHANGED);
        const { problem } = products.views[product];
        if (problem) throw new UserError(problem.message);
      },
      fitRecording: (request) => named(request).fit(fitFieldsIn(request)),
      cancelFit: (request) => named(request).cancelFit(),
      restoreFitChoices: (request) => named(request).restoreFitChoices(),
      removeRecording: async (request) => {
        await viewers.forget(named(request).folder);
        await store.remove(request.text("id"));
      },
    },
    overview: () => ({ recordings: store.entries }),
    routes: recordingRoutes(store),
    start: () => store.resumeFits(),
    close: () => store.close(),
  };
}

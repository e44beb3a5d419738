import { unlessUserError, UserError } from "../diagnostics/diagnostic.js";
import { findScenario } from "../launcher/paths.js";
import { readConfig } from "../launcher/prepare/config.js";
import { refreshCode } from "../launcher/prepare/refresh-code.js";
import { readScenario } from "../launcher/prepare/scenario-source.js";
import { scenarioDigest } from "../settings/scenario-digest.js";
import { pathArgument } from "./commands.js";
import { describeScenario, tunedTitle } from "./describe-scenario.js";
import type { ModelCalls, ModelsOverview } from "./page/models-protocol.js";
import type { LabServices, ServedSection } from "./section.js";

/** Starts models in the visualizer. */
export function modelsSection({ project, viewers }: LabServices): ServedSection<ModelCalls, ModelsOverview> {
  return {
    calls: {
      models: () =>
        [...project.scenarios].map(([name, file]) => ({
          name,
          isBundled: project.isBundled(file),
          ...describeScenario(file),
          // A copy of a fitted model is listed by its recording, and not by its file.
          ...(/-tuned(-\d+)?\.xml$/.test(name) && { title: tunedTitle(file) }),
        })),
      runModel: async (request) => {
        const name = request.text("scenario");
        const file = project.scenario(name);
        // Two runs that start together must not both generate the project's code.
        if (/\.xml$/i.test(file)) await project.inTurn(() => refreshCode(readConfig(readScenario(file))));
        const isNamed = !name.startsWith("-") && unlessUserError(() => findScenario(name)) === file;
        const args = ["run", isNamed ? name : pathArgument(file)];
        return { viewer: viewers.open({ title: name, args }) };
      },
      presentSettings: async (request) => {
        const present = await viewers.present(request.text("viewer"));
        if (!present) throw new UserError("This run is not open. Start it again first.");
        const [scenario] = [...project.scenarios].find(([, file]) => file === present.scenario) ?? [];
        if (!scenario)
          throw new UserError(
            "This run's scenario is no longer under Models, so no study can use it. " +
              "A fitted model leaves that list when its recording is changed, fitted again or removed.",
          );
        // A study's <replace>, or an edit since the run began, is more than a form's values can carry.
        if (present.digest !== scenarioDigest(readScenario(present.scenario)))
          throw new UserError(
            `This run differs from ${scenario} in more than its settings: its study replaces a part, or the file has changed. ` +
              "Press Save as a scenario, and then Study on that model's card.",
          );
        return { scenario, set: present.set };
      },
      reopenViewer: (request) => viewers.reopen(request.text("viewer")),
      stopViewer: (request) => viewers.stop(request.text("viewer")),
    },
    overview: () => ({ viewers: viewers.views }),
  };
}

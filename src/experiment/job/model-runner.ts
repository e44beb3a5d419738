import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Source } from "../../diagnostics/diagnostic.js";
import type { Master } from "../../builtins/master/master.js";
import { reportNaNOncePerProcess } from "../../federate/store/nan-report.js";
import { launch } from "../../launcher/federation.js";
import type { Loaded } from "../../launcher/prepare/load.js";
import { pathInside } from "../../launcher/model/files.js";
import { MODEL_FOLDER } from "../../launcher/model/store.js";
import type { ScenarioConfig } from "../../launcher/prepare/config.js";
import { compileFile, prepare, type Prepared } from "../../launcher/prepare/prepare.js";
import { deleteGlobals, mayHaveUnsavedState, usesGlobals } from "../../launcher/prepare/unsaved-state.js";
import { InexactResume } from "../../launcher/run-folder/resume-check.js";
import { CHECKPOINT_FOLDER, isRunFolder } from "../../launcher/run-folder/record.js";
import { clearRunFolder, RunFolder } from "../../launcher/run-folder/run-folder.js";
import { removeFolders } from "../../system/folders.js";
import { getOrInsert } from "../../system/get-or-insert.js";
import { commandsOf } from "../events.js";
import { withoutUnreadStatistics } from "./end-only.js";
import { compileProtocol, withMeasurer, type Measuring } from "./measurer.js";
import type { Changes, ModelPackage, RunOrder, RunOutcome } from "./job.js";
import { unpack } from "./package.js";
import { withTracker } from "./animal-measurer.js";
import { configWith, unattended } from "./variant.js";
import { readScenario } from "../../launcher/prepare/scenario-source.js";

const REMEMBERED_SETTINGS = 64;
const NODES_GLOBALS = new Set(Object.keys(globalThis));

export interface RunListener {
  stepped(): void;
  onMaster(master: Master): void;
}

interface Setting {
  readonly prepared: Prepared;
  readonly measuring: Measuring;
  readonly hasGlobals: boolean;
}

/** An unpacked model, which does one run after another in this process. */
export class ModelRunner {
  readonly #scenario: Source;
  readonly #code: Map<string, string>;
  readonly #settings = new Map<string, Setting>();
  readonly #scratch: string;
  readonly #files: string;
  #quiet?: Record<string, string>;

  constructor(
    readonly model: ModelPackage,
    folder: string,
  ) {
    reportNaNOncePerProcess();
    this.#files = join(folder, "model");
    this.#scenario = readScenario(unpack(model, this.#files));
    this.#code = new Map(Object.entries(model.code));
    this.#scratch = join(folder, "out");
  }

  /** `folder` is for the run's checkpoint and files. Throws what made the run fail. */
  async run(order: RunOrder, folder: string | undefined, listener: RunListener): Promise<RunOutcome> {
    const { events, logs, tracks } = this.model.protocol;
    const setting = await (logs ? this.#prepare(order, order.seed) : this.#setting(order));
    const { prepared: unseeded, measuring, hasGlobals } = setting;
    if (hasGlobals) deleteGlobals(unseeded, NODES_GLOBALS);
    let master: Master;
    let values: Partial<RunOutcome> | undefined;
    const seeded = { ...unseeded, plan: { ...unseeded.plan, seed: order.seed } };
    const tracked =
      tracks &&
      withTracker(logs ? seeded : withoutUnreadStatistics(seeded, measuring.formulas), {
        protocol: tracks,
        finished: (tracks) => (values = { ...values, tracks }),
      });
    const prepared = withMeasurer(tracked ?? seeded, measuring, {
      stepped: listener.stepped,
      quit: (step) => master.endAt(step),
      finalStep: () => master.publisher.values.finalStep,
      finished: (finished) => (values = { ...values, ...finished }),
    });
    const commands = commandsOf(events, prepared.plan);
    const out = folder ?? this.#scratch;
    // Without logs, nothing could show that the checkpoint lacks something.
    const resume =
      existsSync(join(out, CHECKPOINT_FOLDER)) && (logs ? isRunFolder(out) : !mayHaveUnsavedState(unseeded));
    if (!resume) (logs && folder ? clearRunFolder : removeFolders)(out);
    const start = resume ? { resume } : { isCleared: true, commands };
    const runFolder = logs ? new RunFolder(prepared, out, { ...start, model: `../../${MODEL_FOLDER}` }) : undefined;
    try {
      const outcome = await launch(prepared, {
        inProcess: true,
        onMaster: (each) => listener.onMaster((master = each)),
        onStarted: () => runFolder?.checkResume(master),
        ...(runFolder?.files ?? { out, resume, script: { commands } }),
      });
      runFolder?.finish(outcome);
    } catch (error) {
      runFolder?.fail(error);
      if (!(error instanceof InexactResume)) throw error;
      clearRunFolder(out);
      return this.run(order, folder, listener);
    }
    return { run: order.run, status: "ok", ...values };
  }

  #configWith(changes: Changes): ScenarioConfig {
    const { absolute } = this.model;
    const relocate = (value: string): string =>
      Object.hasOwn(absolute!, value) ? pathInside(this.#files, absolute![value]) : value;
    return configWith(this.#scenario, changes, absolute && relocate);
  }

  async #setting({ set, replace }: Changes): Promise<Setting> {
    const key = JSON.stringify([set, replace]);
    const setting = this.#settings.get(key) ?? (await this.#prepare({ set, replace }));
    // Settings come round in a cycle, in which keeping the first few serves as well as any other choice.
    if (this.#settings.size < REMEMBERED_SETTINGS) this.#settings.set(key, setting);
    return setting;
  }

  async #prepare({ set: own, replace }: Changes, seed?: number): Promise<Setting> {
    const { protocol } = this.model;
    const set = { ...protocol.set, ...own, ...(seed !== undefined && { seed: String(seed) }) };
    // Only a replaced element can bring another logger.
    const quiet =
      replace.length > 0
        ? unattended(this.#configWith({ set, replace }), protocol.logs)
        : (this.#quiet ??= unattended(this.#configWith({ set, replace }), protocol.logs));
    let config = this.#configWith({ set: { ...set, ...quiet }, replace });
    // Nobody watches a sweep, so a run that drops cycles must not count as ok unless the scenario asks for that.
    if (config.settings.count("rules") > 0 && config.settings.textOf("rules.onFailure") === undefined)
      config = this.#configWith({ set: { ...set, ...quiet, "rules.onFailure": "stop" }, replace });
    for (const [text, { path }] of config.code) {
      if (!this.#code.has(text)) this.#code.set(text, (await compileFile(path)).code);
    }
    const prepared = await prepare(config, undefined, this.#code);
    const loaded = new Map<string, Promise<Loaded>>();
    const load: Prepared["load"] = (member) => getOrInsert(loaded, member.name, () => prepared.load(member));
    const hasGlobals = usesGlobals(prepared);
    const measuring = compileProtocol(protocol, prepared);
    // Its modules must set their global variables again in each run.
    return { prepared: hasGlobals ? prepared : { ...prepared, load }, measuring, hasGlobals };
  }
}

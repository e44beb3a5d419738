import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sum } from "d3-array";
import { UserError } from "../../diagnostics/diagnostic.js";
import { readSource } from "../../formats/source.js";
import { freeName } from "../../system/free-name.js";
import type { Checked, ExperimentView, StudyEstimate } from "../page/studies/protocol.js";
import { EXPERIMENT_FILE } from "../../experiment/file/find.js";
import type { Experiment } from "../../experiment/file/read.js";
import { ModelFiles, nameFrom } from "../../launcher/model/files.js";
import { checkRecipients } from "../../experiment/notify.js";
import { prepareScenario } from "../../experiment/prepare-scenario.js";
import { formatDuration } from "../../experiment/show-progress.js";
import { ensureFolder, removeFolders } from "../../system/folders.js";
import type { LabServices } from "../section.js";
import { mayMoveDevices, TrialRunner } from "./estimate.js";
import { FieldError, type RequestFields } from "../fields.js";
import { readForm } from "./form.js";
import { pageMessage, titleOf } from "./page-message.js";
import { fixedIn, variedIn } from "./plan.js";
import { readSaved, Submission, SUBMISSION_FILE, SUBMISSION_FORMAT, type StoredSubmission } from "./submission.js";
import { moveFile } from "../../formats/stored-files.js";
import { lockFolder } from "../../launcher/run-folder/lock.js";

/** It is at the same depth as an experiment's folder, so that a form's file can move there as it is. */
const DRAFT_FOLDER = ".draft";
const MAX_UNFINISHED = 100;
const MAX_NAME = 100;
/** Past any of these, the page asks before it starts. */
const LARGE = { runs: 100_000, seconds: 3600, bytes: 1e9 };

/** All submissions, each in a folder of `out`. The folder is locked against a second server. */
export class SubmissionStore {
  readonly #submissions = new Map<string, Submission>();
  readonly #trials = new TrialRunner();
  readonly #unlock: () => void;
  readonly #out: string;
  readonly #services: LabServices;

  constructor(out: string, services: LabServices) {
    this.#out = out;
    this.#services = services;
    mkdirSync(out, { recursive: true });
    this.#unlock = lockFolder(out);
    for (const id of readdirSync(out).filter((name) => existsSync(join(out, name, SUBMISSION_FILE)))) {
      try {
        this.#submissions.set(id, new Submission(join(out, id), readSaved(join(out, id)), services));
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        services.say(`${error.message} That experiment is left out.`);
      }
    }
  }

  get views(): ExperimentView[] {
    return [...this.#submissions.values()]
      .map(({ view }) => view)
      .sort((a, b) => b.submitted.localeCompare(a.submitted));
  }

  /** Goes on with those that were running when the last server ended. */
  resumeRunning(): void {
    for (const { id } of this.views.sort((a, b) => b.priority - a.priority)) this.find(id).start();
  }

  find(id: string): Submission {
    const found = this.#submissions.get(id);
    if (!found) throw new UserError(`There is no experiment "${id}".`);
    return found;
  }

  check(draft: RequestFields): Promise<Checked> {
    return this.#services.project.inTurn(async () => {
      const experiment = await this.#read(draft);
      const { space, record, file, model } = experiment;
      const { runs, settings, replicates } = space;
      const values = { varied: variedIn(experiment), fixed: fixedIn(model.protocol.set) };
      const measures = record.measures.map(({ name }) => titleOf(name));
      return { runs, settings, replicates, ...values, measures, text: readSource(file).text };
    });
  }

  async estimate(draft: RequestFields): Promise<StudyEstimate> {
    const { project, executor } = this.#services;
    const [experiment, prepared] = await project.inTurn(async () => {
      const read = await this.#read(draft);
      return [read, await prepareScenario(read.files.scenarioFile)] as const;
    });
    const { runs } = experiment.space;
    if (mayMoveDevices(prepared))
      return { isLarge: runs > LARGE.runs, warning: "It may move a real device, so no trial run has measured it." };
    const cost = await this.#trials.costOf(experiment, prepared.config.run.steps);
    const workers = Math.min(runs, executor.capacity);
    const modelBytes = sum(experiment.files.code.values(), ({ bytes }) => bytes.length);
    const [seconds, bytes] = [cost.seconds * Math.ceil(runs / workers), modelBytes + cost.bytes * runs];
    return {
      expected: { seconds, time: formatDuration(seconds), bytes, workers, atLeast: cost.atLeast },
      isLarge: runs > LARGE.runs || seconds > LARGE.seconds || bytes > LARGE.bytes,
      warning: cost.failure && `A trial run failed. ${pageMessage(cost.failure)}`,
    };
  }

  rename(submission: Submission, name: string): void {
    if (!name) throw new FieldError("Name: The box is empty. Type a name.", "name");
    submission.save({ name: this.#unusedName(name, submission.id) });
  }

  /** Stops it, and deletes its folder. */
  async remove(submission: Submission): Promise<void> {
    this.#submissions.delete(submission.id);
    await submission.close();
    removeFolders(submission.folder);
    this.#services.changed();
  }

  submit(draft: RequestFields): Promise<Submission> {
    return this.#services.project.inTurn(async () => {
      const [ticket, all] = [draft.text("ticket"), [...this.#submissions.values()]];
      const earlier = ticket && all.find((each) => each.ticket === ticket);
      if (earlier) return earlier;
      if (all.filter((each) => each.isUnfinished).length >= MAX_UNFINISHED)
        throw new UserError(`${MAX_UNFINISHED} experiments are running or paused. Wait for one, or cancel one.`);

      const experiment = await this.#read(draft);
      const { priority, space, model } = experiment;
      const name = this.#numbered(experiment.name);
      const folder = this.#newFolder(experiment.name);
      const file = draft.has("form") ? join(folder, EXPERIMENT_FILE) : experiment.file;
      if (file !== experiment.file) moveFile(experiment.file, file);
      const saved: StoredSubmission = {
        format: SUBMISSION_FORMAT,
        ticket,
        name,
        file: nameFrom(folder, file),
        submitted: new Date().toISOString(),
        status: "running",
        priority,
        runs: space.runs,
        done: 0,
        failed: 0,
        varied: variedIn(experiment),
        fixed: fixedIn(model.protocol.set),
      };
      const submission = new Submission(folder, saved, this.#services);
      submission.save();
      this.#submissions.set(submission.id, submission);
      const design = draft.has("form") ? new ModelFiles(file) : experiment.design;
      design.addCode(file);
      submission.start({ ...experiment, file, design });
      return submission;
    });
  }

  async close(): Promise<void> {
    await this.#services.project.inTurn(async () => {});
    await Promise.all([this.#trials, ...this.#submissions.values()].map((each) => each.close()));
    removeFolders(join(this.#out, DRAFT_FOLDER));
    this.#unlock();
  }

  async #read(draft: RequestFields): Promise<Experiment> {
    const { project } = this.#services;
    if (draft.has("form")) {
      mkdirSync(join(this.#out, DRAFT_FOLDER), { recursive: true });
      const form = draft.part("form");
      const name = form.text("name") ? this.#unusedName(form.text("name")) : form.text("scenario");
      return readForm(project, form, name, join(this.#out, DRAFT_FOLDER, EXPERIMENT_FILE));
    }
    const experiment = await project.read(project.experiment(draft.text("file")));
    checkRecipients(experiment.recipients);
    return experiment;
  }

  #namesake(name: string): ExperimentView | undefined {
    return this.views.find((each) => each.name.toLowerCase() === name.toLowerCase());
  }

  /** `id` is the experiment that may have it already. */
  #unusedName(name: string, id?: string): string {
    if (name.length > MAX_NAME) throw new FieldError(`Name: It can have ${MAX_NAME} characters. Shorten it.`, "name");
    if ((this.#namesake(name)?.id ?? id) === id) return name;
    const remedy = `Type another, such as "${this.#numbered(name)}", or rename that one.`;
    throw new FieldError(`Name: Another study is called "${name}". ${remedy}`, "name");
  }

  /** For a name that the user has not typed. */
  #numbered(name: string): string {
    return freeName(
      name,
      (number) => `${name} ${number}`,
      (each) => this.#namesake(each) !== undefined,
    );
  }

  #newFolder(name: string): string {
    const words = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["experiment"];
    const stem = [...words.join("-")].slice(0, 50).join("");
    const isTaken = (id: string): boolean => this.#submissions.has(id) || existsSync(join(this.#out, id));
    return ensureFolder(
      join(
        this.#out,
        freeName(`${stem}-1`, (number) => `${stem}-${number}`, isTaken),
      ),
    );
  }
}

/** A study is analysed for each download. Nothing is kept in its folder, where more runs would outdate it. */
import { closeSync, createReadStream, createWriteStream, fstatSync, lstatSync, openSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { basename, dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { UserError } from "../../diagnostics/diagnostic.js";
import { RECORD_FILE, TABLE_FILES } from "../../experiment/folder-format.js";
import { JOURNAL_FILE } from "../../experiment/results/journal.js";
import { writeFile } from "../../formats/stored-files.js";
import { TemporaryFolder } from "../../system/folders.js";
import { sendFile, sendReport, sendZip, type HttpRoute } from "../downloads.js";
import type { TaskProcess } from "../tasks.js";
import type { ResultsTasks } from "./explore-process.js";
import type { SubmissionStore } from "./submission-store.js";

const ANALYSED = [RECORD_FILE, ...TABLE_FILES, JOURNAL_FILE];
const DOWNLOAD = /^\/experiments\/([^/]+)\/(?:(zip)|report(?:\/(light|dark))?|files\/(.+))$/;
const ANALYSIS_FILE = /^analysis\/((figures|tables)\/)?\w[\w.-]*$/;

export function studyRoutes(store: SubmissionStore, analyser: TaskProcess<ResultsTasks>): HttpRoute[] {
  async function answer(response: ServerResponse, id: string, zip: string, theme: string, path: string): Promise<void> {
    const submission = store.find(id);
    const [folder, { name }] = [await submission.flushedFolder(), submission.view];
    if (!zip && (!path || path === "analysis/report.html"))
      return sendReport(response, await analyser.ask("report", [folder, name]), path ? undefined : theme);
    if (!zip && !ANALYSIS_FILE.test(path)) return sendFile(response, folder, path);

    // The copy has the tables as they are now, and the analysis of just those. There is none before a run has ended.
    const copy = new TemporaryFolder("fusim-download-");
    try {
      await copyTables(folder, copy.path);
      await analyser.ask("addAnalysis", [copy.path, name]).catch((error: unknown) => {
        if (!(error instanceof UserError)) throw error;
        writeFile(join(copy.path, "no-analysis.txt"), `${error.message.replaceAll(copy.path, id)}\n`);
      });
      if (zip) await sendZip(response, folder, copy.path);
      else await sendFile(response, join(copy.path, dirname(path)), basename(path));
    } finally {
      copy.remove();
    }
  }
  return [{ method: "GET", address: DOWNLOAD, answer }];
}

/** This process writes the tables, so sizes that it takes with no wait between them are of one moment. */
async function copyTables(folder: string, to: string): Promise<void> {
  const present = ANALYSED.filter((name) => lstatSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  const files = present.map((name) => {
    const fd = openSync(join(folder, name), "r");
    return { name, fd, size: fstatSync(fd).size };
  });
  try {
    for (const { name, fd, size } of files.filter((each) => each.size > 0))
      await pipeline(createReadStream("", { fd, end: size - 1, autoClose: false }), createWriteStream(join(to, name)));
  } finally {
    for (const { fd } of files) closeSync(fd);
  }
}

import type { Executor } from "../experiment/job/job.js";
import type { CallHandlers } from "./calls.js";
import type { ChildCommands } from "./commands.js";
import type { HttpRoute } from "./downloads.js";
import type { Project } from "./project.js";
import type { Viewers } from "./viewers.js";

/** What the server gives each section of the page. */
export interface LabServices {
  readonly project: Project;
  readonly commands: ChildCommands;
  readonly viewers: Viewers;
  readonly executor: Executor;
  /** Writes a line to the server's terminal. */
  readonly say: (line: string) => void;
  /** Sends the open pages a new overview. */
  readonly changed: () => void;
}

/** The server's side of one section of the page. */
export interface ServedSection<SectionCalls, SectionOverview> {
  readonly calls: CallHandlers<SectionCalls>;
  /** What every open page is kept informed of. */
  overview(): SectionOverview;
  readonly routes?: readonly HttpRoute[];
  /** Called once the server listens. */
  start?(): void;
  close?(): Promise<unknown>;
}

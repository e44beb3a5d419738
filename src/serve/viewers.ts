import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { resolve, sep } from "node:path";
import type { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../diagnostics/diagnostic.js";
import { LINK_LINE } from "../ui/visualizer/visualizer.js";
import { reply } from "../ui/web/server.js";
import { commandLine, pathArgument, type ChildCommand, type ChildCommands } from "./commands.js";
import type { ViewerView } from "./page/models-protocol.js";
import { forwardRequest, forwardSocket } from "./proxy.js";

export const MAX_VIEWERS = 6;
const UNWATCHED_MINUTES = 10;
/** How many that have ended stay in the list. */
const KEPT_ENDED = 20;
const POLL_MILLISECONDS = 1000;
const ANSWER_MILLISECONDS = 30_000;
const LINK = new RegExp(`^${LINK_LINE} (http://127\\.0\\.0\\.1:\\d+/\\S+)`);
const LINES_WITH_LINK = /^.* at http:\/\/127\.0\.0\.1:.*\n?/gm;
const ADDRESS = /^\/viewers\/(\w+)\/(.*)$/;

export interface ViewerLaunch {
  readonly title: string;
  /** A command that takes `--web`, without that flag. */
  readonly args: readonly string[];
  /** The id of the study that it is a run of. */
  readonly study?: string;
}

/** What a visualizer's present.json says of the run that it shows. */
interface PresentRun {
  readonly scenario: string;
  readonly digest: string;
  readonly set: Readonly<Record<string, string>>;
  readonly out?: string;
}

interface Viewer {
  view: ViewerView;
  readonly request: ViewerLaunch;
  readonly child: ChildCommand;
  /** The child's own page, which only this server is told of. */
  page?: URL;
  watchers: number;
  unwatchedSince: number;
  timer?: NodeJS.Timeout;
}

const isOpen = ({ view }: Viewer): boolean => view.status === "starting" || view.status === "open";

/** The runs that the page shows in the visualizer. Each is a command's process, served at `viewers/ID/`. */
export class Viewers {
  readonly #all = new Map<string, Viewer>();
  readonly #commands: Pick<ChildCommands, "start">;
  readonly #changed: () => void;

  constructor(commands: Pick<ChildCommands, "start">, changed: () => void) {
    this.#commands = commands;
    this.#changed = changed;
  }

  get views(): ViewerView[] {
    return [...this.#all.values()].map(({ view }) => view);
  }

  /** Returns its id. */
  open(request: ViewerLaunch, id = randomBytes(4).toString("hex")): string {
    const { title, args, study } = request;
    this.#makeRoom();
    const child = this.#commands.start([...args, "--web", "--keep-open"], (line) => {
      const link = LINK.exec(line);
      if (!link || viewer.view.status !== "starting") return;
      viewer.page = new URL(link[1]);
      this.#update(viewer, { status: "open" });
      void this.#followFolder(viewer);
    });
    const view: ViewerView = { id, title, study, status: "starting", command: commandLine([...args, "--web"]) };
    const viewer: Viewer = { view, request, child, watchers: 0, unwatchedSince: 0 };
    this.#all.set(id, viewer);
    this.#countWatchers(viewer, 0);
    child.done.then(
      () => this.#end(viewer, { status: "stopped" }),
      ({ message }: Error) => this.#end(viewer, { status: "failed", problem: message.replace(LINES_WITH_LINK, "") }),
    );
    this.#changed();
    return id;
  }

  /** Gives its command again, if it has ended. */
  reopen(id: string): void {
    const viewer = this.#all.get(id);
    if (!viewer) throw new UserError("This run is no longer known. Start a new one.");
    if (!isOpen(viewer)) this.open(viewer.request, id);
  }

  /** Nothing unless it is open and answers. */
  async present(id: string): Promise<PresentRun | undefined> {
    const page = this.#all.get(id)?.page;
    const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
    return (
      page &&
      fetch(new URL("present.json", page), { signal })
        .then((answer) => answer.json() as Promise<PresentRun>)
        .catch(() => undefined)
    );
  }

  async stop(id: string, reason?: string): Promise<void> {
    const viewer = this.#all.get(id);
    if (!viewer) return;
    this.#end(viewer, { status: "stopped", problem: reason });
    await viewer.child.stop();
  }

  /** Stops and forgets the runs of what lies in a folder that is to be removed. Another may take its name. */
  async forget(folder: string): Promise<void> {
    const isWithin = (word: string): boolean => (resolve(word) + sep).startsWith(resolve(folder) + sep);
    const found = [...this.#all.values()].filter(({ request }) => request.args.some(isWithin));
    await Promise.all(found.map(({ view }) => this.stop(view.id)));
    for (const { view } of found) this.#all.delete(view.id);
    this.#changed();
  }

  route(path: string, request: IncomingMessage, response: ServerResponse): boolean {
    const [, id, rest] = ADDRESS.exec(path) ?? [];
    if (id === undefined) return false;
    const page = this.#all.get(id)?.page;
    if (page) forwardRequest(page, rest, request, response);
    else reply(response, 404, "This run is not open. Start it again from the lab page.");
    return true;
  }

  upgrade(path: string, request: IncomingMessage, socket: Duplex, head: Buffer): boolean {
    const [, id, rest] = ADDRESS.exec(path) ?? [];
    const viewer = this.#all.get(id);
    if (!viewer?.page || rest !== "socket") return false;
    this.#countWatchers(viewer, 1);
    socket.on("close", () => this.#countWatchers(viewer, -1));
    forwardSocket(viewer.page, request, socket, head);
    return true;
  }

  /** Each restart from the visualizer makes a new folder. */
  async #followFolder(viewer: Viewer): Promise<void> {
    while (isOpen(viewer)) {
      const out = (await this.present(viewer.view.id))?.out;
      if (out) this.#update(viewer, { repeat: commandLine(["run", pathArgument(out), "--web"]) });
      await sleep(POLL_MILLISECONDS, undefined, { ref: false });
    }
  }

  #makeRoom(): void {
    const all = [...this.#all.values()];
    for (const { view } of all.filter((each) => !isOpen(each)).slice(0, -KEPT_ENDED)) this.#all.delete(view.id);
    const open = all.filter(isOpen);
    if (open.length < MAX_VIEWERS) return;
    const [oldest] = open.filter(({ watchers }) => watchers === 0).sort((a, b) => a.unwatchedSince - b.unwatchedSince);
    if (!oldest) throw new UserError(`${MAX_VIEWERS} runs are being watched, which is the limit. Stop one first.`);
    void this.stop(oldest.view.id, `Nobody was watching it, and only ${MAX_VIEWERS} runs can be open at once.`);
  }

  #countWatchers(viewer: Viewer, change: number): void {
    viewer.watchers += change;
    clearTimeout(viewer.timer);
    if (viewer.watchers > 0 || !isOpen(viewer)) return;
    viewer.unwatchedSince = performance.now();
    const stop = (): void => void this.stop(viewer.view.id, `Nobody had watched it for ${UNWATCHED_MINUTES} minutes.`);
    viewer.timer = setTimeout(stop, UNWATCHED_MINUTES * 60_000).unref();
  }

  #end(viewer: Viewer, changes: Partial<ViewerView>): void {
    if (!isOpen(viewer)) return;
    clearTimeout(viewer.timer);
    viewer.page = undefined;
    this.#update(viewer, changes);
  }

  #update(viewer: Viewer, changes: Partial<ViewerView>): void {
    viewer.view = { ...viewer.view, ...changes };
    this.#changed();
  }
}

import { RunEnded } from "../../federate/run/run-watcher.js";
import { runViewer, type ViewerOptions } from "../viewer/viewer.js";
import { bundlePage } from "../web/bundle.js";
import type { RunState } from "../web/protocol.js";
import { reply, serve, type Site } from "../web/server.js";
import { PageConnections } from "./connections.js";
import { LINK_LINE, Visualizer, type LauncherServices } from "./visualizer.js";

export interface VisualizerSiteOptions extends LauncherServices {
  /** HOST:PORT or PORT. */
  readonly listen?: string;
  /** Hears how many pages are open. */
  readonly onPages?: (count: number) => void;
}

/** The visualizer's server. It shows one run after another, and the last one after its end. */
export class VisualizerSite {
  readonly #connections = new PageConnections();
  readonly #launcher: LauncherServices;
  #site!: Site;
  #visualizer?: Visualizer;
  #isOver = false;

  constructor({ restart, check, onPages }: VisualizerSiteOptions) {
    this.#launcher = { restart, check };
    this.#connections.onPages = onPages;
    // After the end there are no frames to send the answers.
    this.#connections.onRequest = () => this.#isOver && this.#update();
  }

  static async open(options: VisualizerSiteOptions): Promise<VisualizerSite> {
    const self = new VisualizerSite(options);
    self.#site = await serve({
      listen: options.listen,
      assets: () => bundlePage("ui/visualizer"),
      handle: (path, _request, response) => {
        if (path !== "/present.json") return false;
        const present = self.#visualizer?.present;
        if (present) response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(present));
        else reply(response, 503, "The run has not begun.");
        return true;
      },
      connected: (socket) => self.#connections.admit(socket),
    });
    return self;
  }

  get url(): string {
    return this.#site.url;
  }

  /** Joins a run, and resolves at its end. Until its first frame, the pages keep the run before. */
  async show(options: ViewerOptions, onShown?: () => void): Promise<void> {
    let shown: Visualizer | undefined;
    let isAnnounced = false;
    const beforeFrame = (visualizer: Visualizer): void => {
      if (!shown) {
        [this.#visualizer, this.#isOver] = [(shown = visualizer), false];
        visualizer.begin();
      }
      // A dashboard covers the terminal, and shows only the lines that come once it has joined.
      const hasDashboard =
        options.launched && visualizer.plan.members.some(({ viewer, name }) => viewer && name !== options.name);
      if (isAnnounced || (hasDashboard && visualizer.run.status === "Waiting")) return;
      isAnnounced = true;
      options.say(`${LINK_LINE} ${this.url}`);
      onShown?.();
    };

    try {
      await runViewer({ ...options, ...this.#launcher, connections: this.#connections, beforeFrame }, Visualizer);
      if (!options.launched) this.end();
    } catch (error) {
      // A launcher says how its run has ended, but not that the run goes on without this process.
      if (error instanceof RunEnded) {
        if (!options.launched) this.end(shown?.failure ?? "Its master has gone.");
      } else if (shown) this.#end("Unreachable", `The run cannot be reached. ${(error as Error).message}`);
      throw error;
    }
  }

  /** Tells the pages that the run is over, and why if it has failed. `out` is its folder. */
  end(failure?: string, out?: string): void {
    if (failure !== undefined) this.#end("Failed", `The run has failed. ${failure}`);
    else this.#end("Finished", out === undefined ? "The run is over." : `The run is over. Its files are in ${out}`);
  }

  refuseRestart(why: string): void {
    this.#visualizer?.refuseRestart(why);
    if (this.#isOver) this.#update();
  }

  close(): Promise<void> {
    return this.#site.close();
  }

  #end(status: RunState["status"], text: string): void {
    this.#isOver = true;
    this.#visualizer?.end(status);
    this.#connections.post("outcome", { failed: status !== "Finished", text });
    this.#connections.flush(true);
  }

  #update(): void {
    this.#visualizer?.postState();
    this.#connections.flush();
  }
}

/** Serves the page that shows a run which another process has launched, until that ends. */
export async function runVisualizer(options: ViewerOptions, listen?: string): Promise<void> {
  const site = await VisualizerSite.open({ listen }).catch(async (error: unknown) => {
    await options.link.close();
    throw error;
  });
  await site.show(options).finally(() => site.close());
}

import { basename } from "node:path";
import type { WebSocket } from "ws";
import { bundlePage } from "../ui/web/bundle.js";
import { serve, type Site } from "../ui/web/server.js";
import { answerCalls, send } from "./calls.js";
import { ChildCommands } from "./commands.js";
import { answerRequest } from "./downloads.js";
import { modelsSection } from "./models.js";
import type { Overview } from "./page/messages.js";
import { Project } from "./project.js";
import { recordingsSection } from "./recordings.js";
import type { LabServices } from "./section.js";
import { studiesSection } from "./studies.js";
import { Viewers } from "./viewers.js";

/** Changes that come within this time are sent as one message. */
const GATHER_MILLISECONDS = 50;
/** Workers do not report their changes, so the overview is also compared this often. */
const POLL_MILLISECONDS = 1000;

/** The executor is not closed with the site. */
export interface LabOptions extends Pick<LabServices, "executor" | "say"> {
  readonly root: string;
  /** The folder of the studies. */
  readonly out: string;
  readonly listen?: string;
}

/** Serves the lab page. */
export async function serveLab({ root, out, listen, executor, say }: LabOptions): Promise<Site> {
  const sockets = new Set<WebSocket>();
  let lastSent = "";
  let gathering: NodeJS.Timeout | undefined;
  const changed = (): void => void (gathering ??= setTimeout(broadcast, GATHER_MILLISECONDS));
  const broadcast = (): void => {
    if (!gathering) return;
    clearTimeout(gathering);
    gathering = undefined;
    if (sockets.size === 0) return;
    const message = { overview: overview() };
    if (lastSent !== (lastSent = JSON.stringify(message))) for (const socket of sockets) send(socket, message);
  };

  const commands = new ChildCommands();
  const viewers = new Viewers(commands, changed);
  const lab: LabServices = { project: new Project(root), commands, viewers, executor, say, changed };
  const studies = studiesSection(lab, out);
  const recordings = recordingsSection(lab);
  const models = modelsSection(lab);
  const sections = [models, recordings, studies];
  const routes = sections.flatMap((section) => section.routes ?? []);
  const calls = { ...models.calls, ...recordings.calls, ...studies.calls };
  const overview = (): Overview => ({
    project: basename(root),
    ...models.overview(),
    ...recordings.overview(),
    ...studies.overview(),
  });
  const closeSections = (): Promise<unknown> => Promise.all([commands, ...sections].map((each) => each.close?.()));

  const site = await serve({
    listen,
    assets: () => bundlePage("serve"),
    handle: (path, request, response) =>
      viewers.route(path, request, response) || answerRequest(routes, path, response),
    upgrade: (...request) => viewers.upgrade(...request),
    connected: (socket) => {
      sockets.add(socket.on("close", () => sockets.delete(socket)));
      answerCalls(socket, calls, say, broadcast);
      send(socket, { overview: overview() });
      lastSent = "";
    },
  }).catch(async (error: unknown) => {
    await closeSections();
    throw error;
  });

  const polling = setInterval(changed, POLL_MILLISECONDS);
  for (const section of sections) section.start?.();
  return {
    url: site.url,
    close: async () => {
      clearInterval(polling);
      await site.close();
      await closeSections();
    },
  };
}

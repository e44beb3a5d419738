import { readFile } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { UserError } from "../../diagnostics/diagnostic.js";
import { reply } from "../../ui/web/server.js";
import { sendFile, sendReport, sendZip, type HttpRoute } from "../downloads.js";
import { PRODUCTS } from "../page/recordings/protocol.js";
import { reportForPage } from "./messages.js";
import type { RecordingStore } from "./store.js";
import { UploadTooLarge } from "./upload.js";

const DOWNLOAD = /^\/recordings\/([^/]+)\/(\w+)\/(\w+)\/(?:(played|zip)|report\/(light|dark)|files\/(.+))$/;

export const recordingRoutes = (store: RecordingStore): HttpRoute[] => [
  { method: "POST", address: /^\/recordings$/, answer: (response) => upload(store, response.req, response) },
  { method: "GET", address: DOWNLOAD, answer: (response, ...parts) => download(store, parts, response) },
];

async function upload(store: RecordingStore, request: IncomingMessage, response: ServerResponse): Promise<void> {
  try {
    reply(response, 201, (await store.upload(request)).id);
  } catch (error) {
    const { message } = error as Error;
    if (error instanceof UploadTooLarge) return reply(response.setHeader("connection", "close"), 413, message);
    // A browser reads no answer until it has sent all.
    request.resume();
    reply(response, error instanceof UserError ? 400 : 500, message);
  }
}

/** The address has the key of the choices that the page showed, so an old link hands out nothing. */
async function download(
  store: RecordingStore,
  [id, key, kind, whole, theme, path]: string[],
  response: ServerResponse,
): Promise<void> {
  const recording = store.find(id);
  const fit = kind === "fit" && recording.fitted?.stored.key === key ? recording.fitted : undefined;
  const product = key === recording.key ? PRODUCTS.find((each) => each === kind) : undefined;
  const { products } = recording;
  const tracks = kind === "real" && key === recording.tracksKey ? recording.tracksFile : fit?.tracksFile;
  const found = whole === "played" ? tracks : product ? products?.folderOf(product) : fit?.folder;
  if (!found)
    throw new UserError("There is no such result with the recording's present settings. Go back to the page.");

  const reword = (text: string): string => reportForPage(text, recording.files);
  if (whole === "played") {
    const json = await readFile(found);
    response.writeHead(200, { "content-type": "application/json" }).end(json);
  } else if (theme) {
    sendReport(response, reword(await readFile(join(found, "report.html"), "utf8")), theme);
  } else {
    // Its files are removed when the choices change, and a zip would pass over those.
    const signal = product && products!.work.signal;
    const cut = (): void => void response.destroy();
    signal?.addEventListener("abort", cut);
    const sent =
      whole === "zip" ? sendZip(response, found, undefined, reword) : sendFile(response, found, path, reword);
    await sent.finally(() => signal?.removeEventListener("abort", cut));
  }
}

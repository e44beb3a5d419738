/** The recording that is open, and what its parts of the page share. */
import { make } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { showItem } from "../elements.js";
import type { PlayedTracks, RecordingCalls, RecordingView } from "./protocol.js";

export const opened: { view?: RecordingView; tracks?: PlayedTracks } = {};

export const linkTo = ({ id }: RecordingView, key: string, rest: string): string =>
  `recordings/${encodeURIComponent(id)}/${key}/${rest}`;

export const unitOf = (unit: string | undefined): string => unit ?? "units";

export const change = (changes: Omit<Parameters<RecordingCalls["changeRecording"]>[0], "id">): Promise<void> =>
  call("changeRecording", { id: opened.view!.id, ...changes });

export const listItem = (text: string): HTMLElement => make("li", {}, text);

export const downloadLink = (name: string, href: string): HTMLElement =>
  make("a", { href, download: "", className: "button" }, name);

/** Shows the report below `address` in the page's theme. */
export function showReport(id: string, title: string, address: string | false | undefined): void {
  const src = address && `${address}/report/${document.documentElement.dataset.theme}`;
  showItem(id, src, (src) => make("iframe", { title, src }));
}

/** Fetches tracks once for each address. It gives nothing until they are there, and then calls `arrived`. */
export function tracksLoader(arrived: () => void): (address: string | undefined) => PlayedTracks | undefined {
  let now: { address?: string; tracks?: PlayedTracks } = {};
  return (address) => {
    if (address === now.address) return now.tracks;
    const mine = (now = { address }) as typeof now;
    if (address)
      fetch(address)
        .then(async (response) => {
          mine.tracks = (await response.json()) as PlayedTracks;
          arrived();
        })
        // The settings have changed or the server has gone, and the next view asks again.
        .catch(() => (mine.address = undefined));
    return undefined;
  };
}

import type { PageTopics, RunState, Update } from "../../web/protocol.js";
import { byId, setText } from "../../web/page/dom.js";
import type { ConnectionState } from "./connection.js";

const UNREACHABLE = "fusim cannot be reached: it was ended, or the network is down. This page keeps trying.";
const SILENT = "The run does not answer: it was ended, is busy, or the network is down.";
const CLOSED = "fusim has ended, so nothing more can be changed or saved.";
const OF_CONNECTION = { open: undefined, lost: "Reconnecting", unreachable: "Unreachable", closed: "Ended" };

let runStatus: RunState["status"] | undefined;
let outcome: PageTopics["outcome"] | undefined;
let connection: ConnectionState = "open";

export const isOver = (status?: RunState["status"]): boolean => status === "Finished" || status === "Failed";

export function showRunState(update: Update): void {
  const status = update.run?.status ?? runStatus;
  if (!update.outcome && status === runStatus) return;
  [runStatus, outcome] = [status, update.outcome ?? outcome];
  draw();
}

export function showConnection(state: ConnectionState): void {
  connection = state;
  draw();
}

/** Says how the run and the connection stand, and turns off the controls that cannot work then. */
function draw(): void {
  const isOpen = connection === "open";
  const status = (!isOver(runStatus) && OF_CONNECTION[connection]) || (runStatus ?? "Connecting");
  setText(byId("status"), status);
  byId("status").dataset.status = status;
  byId("rate").style.visibility = isOpen ? "" : "hidden";
  for (const part of document.querySelectorAll<HTMLElement>(".live > *, #keep > button"))
    part.inert = part.id !== "keep" && (!isOpen || (isOver(runStatus) && !part.closest("#parameters, #start, #keep")));

  const ofServer = { open: "", lost: "", unreachable: UNREACHABLE, closed: CLOSED }[connection];
  const text = [outcome?.text ?? (runStatus === "Unreachable" && SILENT), ofServer];
  const box = byId("outcome");
  box.hidden = !text.some(Boolean);
  box.classList.toggle("failed", outcome?.failed || connection === "unreachable");
  setText(box.querySelector("p")!, text.filter(Boolean).join("\n"));
  byId("again").style.display = isOpen && outcome ? "" : "none";
}

/** A recording's quality, cleaned tracks and description. */
import { byId, setText } from "../../../ui/web/page/dom.js";
import { call } from "../connection.js";
import { commandIn, complain, showItem, showItems, showText, tableOf } from "../elements.js";
import { PRODUCTS, type RecordingFacts, type RecordingProduct, type RecordingView } from "./protocol.js";
import { downloadLink, linkTo, listItem, opened, showReport } from "./state.js";

const DOWNLOADS = {
  tracks: { rest: "files/Fish.csv", label: "Download the cleaned tracks (CSV)" },
  figures: { rest: "zip", label: "Download all, with PDF and PNG (zip)" },
} as const;

const commands = new Map(PRODUCTS.map((product) => [product, commandIn(`rec-${product}-command`)]));

async function prepare(product: RecordingProduct): Promise<string | undefined> {
  const view = opened.view!;
  try {
    await call("prepareRecording", { id: view.id, key: view.key, product });
    return linkTo(view, view.key, product);
  } catch (error) {
    return void complain(error as Error);
  }
}

byId("rec-report-again").onclick = () => prepare("report");
for (const product of ["tracks", "figures"] as const) {
  let isBusy = false;
  byId(`rec-save-${product}`).onclick = async () => {
    if (isBusy) return;
    isBusy = true;
    const address = await prepare(product);
    isBusy = false;
    if (address) downloadLink("", `${address}/${DOWNLOADS[product].rest}`).click();
  };
}

function qualityTable(animals: RecordingFacts["quality"]["animals"]): HTMLElement {
  const rows = animals.map(({ id, seen, gaps, jumps, swaps }) =>
    [id, `${(100 * seen).toFixed(1)}%`, gaps, jumps, swaps].map(String),
  );
  return tableOf({ title: "", head: ["Animal", "Seen", "Gaps", "Jumps", "Likely swaps"], labels: 1, rows });
}

export function showResults(view: RecordingView, isDescribing: boolean): void {
  const { facts, products, problem } = view;
  const isFault = (note: string): boolean => note.startsWith("  ");
  showItems("rec-notes", facts?.notes.filter((note) => !isFault(note)) ?? [], listItem);
  const faults = facts?.notes.filter(isFault).map((note) => note.trim());
  showText("rec-faults", faults?.join("\n"));
  const lines = [facts?.quality.summary.replace("Quality:", "As recorded:"), facts?.cleaning];
  showText("rec-quality-summary", lines.filter(Boolean).join(" "));
  showItem("rec-quality", facts?.quality.animals, qualityTable);

  for (const [product, showCommand] of commands) {
    const made = products?.[product];
    showCommand(product !== "figures" || made?.status === "done" ? made?.command : "");
    showText(`rec-${product}-problem`, made?.problem?.message);
    if (product === "report") continue;
    const button = Object.assign(byId<HTMLButtonElement>(`rec-save-${product}`), { disabled: !made });
    setText(button, made?.status === "working" ? "Making the download…" : DOWNLOADS[product].label);
  }

  const { status = "working", files = [] } = products?.report ?? {};
  const address = status === "done" ? linkTo(view, view.key, "report") : undefined;
  byId("rec-report-again").hidden = status !== "failed";
  showText("rec-describing", status === "working" && !problem ? "Measuring…" : "");
  const links = address ? ["report.html", ...files].map((name) => ({ address, name })) : [];
  showItems("rec-tables", links, ({ name }) => downloadLink(name, `${address}/files/${encodeURIComponent(name)}`));
  showReport("rec-description", "Description", isDescribing && address);
}

/** Files and folders that are dropped or chosen become recordings. */
import { inTurns } from "../../../system/in-turns.js";
import { byId, setText } from "../../../ui/web/page/dom.js";
import { addressOf } from "../address.js";
import { askUser } from "../elements.js";
import { isTooLarge, SIDE_FILE, TOO_LARGE, type UploadList } from "./protocol.js";

interface ChosenFile {
  /** Below the folder that was chosen. */
  readonly path: string;
  readonly file: File;
}

interface ChosenFiles {
  readonly name: string;
  readonly files: readonly ChosenFile[];
}

const TRACKS = /(^|\/)(?!\.|~\$)[^/]*\.(csv|tsv|txt|npz|npy|h5|hdf5|xlsx)$/i;
/** The readers look into no other folders. Those of idtracker.ai's session hold gigabytes of pictures. */
const READ_FOLDER = /^(trajectories\/)?(trajectories_csv\/)?$/;
const IDTRACKER = /(^|\/)(trajectories\.(csv|h5|npy)|without_gaps\.npy)$/;

let sending: XMLHttpRequest | undefined;
const inTurn = inTurns();

const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

function ofFolder(name: string, all: readonly ChosenFile[]): ChosenFiles {
  const isRun = all.some(({ path }) => path === "run.json");
  const files = all.filter(({ path }) =>
    isRun
      ? path === "Fish.csv"
      : READ_FOLDER.test(path.slice(0, -baseName(path).length)) && (TRACKS.test(path) || SIDE_FILE.test(path)),
  );
  if (files.length === 0) throw new Error(`The folder ${name} has no tracker's files, such as CSV, Excel or HDF5.`);
  return { name, files };
}

function ofFiles(chosen: readonly File[]): ChosenFiles[] {
  const files = chosen.map((file) => ({ path: file.name, file }));
  const named = files.find(({ path }) => IDTRACKER.test(path)) ?? files.find(({ path }) => !SIDE_FILE.test(path));
  const name = (named ?? files.at(0))?.path ?? "";
  return files.length > 0 ? [{ name: files.length > 1 ? name.replace(/\.\w+$/, "") : name, files }] : [];
}

async function filesBelow(folder: FileSystemDirectoryEntry, below = ""): Promise<ChosenFile[]> {
  const [reader, found] = [folder.createReader(), [] as ChosenFile[]];
  // A reader gives a folder in parts, and then an empty list.
  for (let entries; (entries = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader))).length > 0;) {
    for (const entry of entries) {
      const path = below + entry.name;
      if (entry.isFile)
        found.push({ path, file: await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends)) });
      else if (READ_FOLDER.test(`${path}/`))
        found.push(...(await filesBelow(entry as FileSystemDirectoryEntry, `${path}/`)));
    }
  }
  return found;
}

/** Several files with tracks may be the animals of one group, or trials. Only the user knows. */
async function recordingsIn(chosen: ChosenFiles): Promise<ChosenFiles[]> {
  const tracks = chosen.files.filter(({ path }) => !SIDE_FILE.test(path));
  if (tracks.length < 2 || tracks.some(({ path }) => IDTRACKER.test(path))) return [chosen];
  const [trials, group] = ["A trial each", "The animals of one group, at the same time"];
  const answer = await askUser(`What do these ${tracks.length} files hold?`, "", trials, group);
  if (answer === trials) return tracks.map((each) => ({ name: baseName(each.path), files: [each] }));
  return answer === group ? [chosen] : [];
}

/** Resolves with the recording's id, or with "" if the user cancels. */
async function upload({ name, files }: ChosenFiles): Promise<string> {
  const list: UploadList = { name, files: files.map(({ path, file }) => ({ path, bytes: file.size })) };
  if (isTooLarge(list)) throw new Error(`${name} is too large. ${TOO_LARGE}`);
  const progress = Object.assign(byId<HTMLProgressElement>("rec-sent"), { value: 0 });
  setText(byId("rec-sending-name"), `Adding ${name}`);
  byId("rec-sending").hidden = false;
  return new Promise((resolve, reject) => {
    // Unlike fetch, this tells how much has been sent.
    const request = (sending = new XMLHttpRequest());
    request.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    request.onload = () =>
      request.status === 201 ? resolve(request.responseText.trim()) : reject(new Error(request.responseText.trim()));
    request.onerror = () =>
      reject(new Error(`${name} could not be sent. Check that the server is running, and add it again.`));
    request.onabort = () => resolve("");
    request.open("POST", "recordings");
    request.send(new Blob([`${JSON.stringify(list)}\n`, ...files.map(({ file }) => file)]));
  });
}

function add(choose: () => ChosenFiles[] | Promise<ChosenFiles[]>): void {
  const refusal = byId("rec-refusal");
  const refuse = ({ message }: Error): void => {
    refusal.append(refusal.hidden ? "" : "\n", message);
    refusal.hidden = false;
  };
  Object.assign(refusal, { hidden: true, textContent: "" });
  if (!location.hash.startsWith(addressOf("recordings"))) location.hash = addressOf("recordings");
  const addAll = async (): Promise<void> => {
    for (const chosen of await choose()) {
      for (const recording of await recordingsIn(chosen)) {
        const id = await upload(recording).catch(refuse);
        if (id === "") return;
        if (id) location.hash = addressOf("recordings", id);
      }
    }
  };
  void inTurn(addAll)
    .catch(refuse)
    .finally(() => (byId("rec-sending").hidden = true));
}

export function setUpAdding(): void {
  setText(byId("rec-limit"), TOO_LARGE);
  byId("rec-stop-sending").onclick = () => sending?.abort();
  for (const kind of ["files", "folder"]) {
    const input = byId<HTMLInputElement>(`rec-${kind}`);
    for (const button of document.querySelectorAll<HTMLElement>(`[data-add="${kind}"]`))
      button.onclick = () => input.click();
    input.onchange = () => {
      const files = [...input.files!];
      input.value = "";
      if (kind === "files" || files.length === 0) return add(() => ofFiles(files));
      const [name] = files[0].webkitRelativePath.split("/");
      const chosen = files.map((file) => ({ file, path: file.webkitRelativePath.slice(name.length + 1) }));
      add(() => [ofFolder(name, chosen)]);
    };
  }

  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  const mark = (isOver: boolean): unknown => document.body.classList.toggle("rec-dropping", isOver);
  addEventListener("dragover", (event) => hasFiles(event) && (event.preventDefault(), mark(true)));
  addEventListener("dragleave", (event) => event.relatedTarget || mark(false));
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    mark(false);
    // The items can be read only during the event.
    const items = [...event.dataTransfer!.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()] as const);
    const folders = items.flatMap(([entry]) => (entry?.isDirectory ? [entry as FileSystemDirectoryEntry] : []));
    const files = items.flatMap(([entry, file]) => (file && !entry?.isDirectory ? [file] : []));
    add(async () => [
      ...ofFiles(files),
      ...(await Promise.all(folders.map(async (each) => ofFolder(each.name, await filesBelow(each))))),
    ]);
  });
}

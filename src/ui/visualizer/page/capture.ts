import { byId, make, tell, toggle } from "../../web/page/dom.js";
import { VideoRecording } from "./recording.js";
import type { Stage } from "./stage.js";

const DOWNLOAD_MILLISECONDS = 60_000;
/** A download that has just been asked for may be dropped with its page. */
const HAND_OVER_MILLISECONDS = 1000;

/** Sets up the buttons that save the picture as an image or a video. Returns a way to end and save a video. */
export function setUpCapture(stage: Stage): () => Promise<void> {
  let recording: { readonly video: VideoRecording; readonly name: string } | undefined;
  const saves: Promise<void>[] = [];
  const fileStem = (): string => {
    const { scene, played, time } = stage.state;
    return `${scene.name}-${Number((played ?? time).toFixed(3))}s`;
  };

  async function save(video: VideoRecording, name: string): Promise<void> {
    const file = await video.finish();
    stage.videos.delete(video);
    if (file.size === 0) return tell("The browser recorded nothing. Keep this tab in view while it records.", true);
    download(file, `${name}.${file.type.includes("mp4") ? "mp4" : "webm"}`);
    await new Promise((resolve) => setTimeout(resolve, HAND_OVER_MILLISECONDS));
  }

  const setRecording = toggle("record", (on) => {
    if (recording) saves.push(save(recording.video, recording.name));
    recording = on ? { video: new VideoRecording(stage.canvas), name: fileStem() } : undefined;
    if (recording) stage.videos.add(recording.video);
    stage.redraw();
  });
  // The second half of a double click would undo the first.
  byId("record").onclick = ({ detail }) => detail < 2 && setRecording(!recording);
  byId("png").onclick = () => {
    const name = `${fileStem()}.png`;
    stage.canvas.toBlob((image) => image && download(image, name));
  };
  addEventListener("beforeunload", (event) => recording && event.preventDefault());
  return async () => {
    await setRecording(false);
    await Promise.all(saves);
  };
}

function download(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MILLISECONDS);
}

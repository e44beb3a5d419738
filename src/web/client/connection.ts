import { decodeUpdate, type PageRequest, type Update } from "../protocol.js";

const LEAST_WAIT_MILLISECONDS = 250;
const MOST_WAIT_MILLISECONDS = 3000;

export type Send = (request: PageRequest) => void;

export interface Listener {
  update(update: Update): void;
  lost(): void;
}

/** Keeps a WebSocket to the visualizer open. What is sent while there is none is dropped. */
export function connect(listener: Listener): Send {
  let socket: WebSocket;
  let session: string | undefined;
  let wait = LEAST_WAIT_MILLISECONDS;

  const send: Send = (request) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
  };
  const open = (): void => {
    socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const update = decodeUpdate(data);
      if (!update || (update.scene && (session ??= update.scene.session) !== update.scene.session)) {
        socket.onmessage = null;
        return location.reload();
      }
      wait = LEAST_WAIT_MILLISECONDS;
      // Asking only when the browser draws makes a slow or hidden page skip updates instead of queueing them.
      requestAnimationFrame(() => send({ type: "ready" }));
      listener.update(update);
    };
    socket.onclose = () => {
      listener.lost();
      setTimeout(open, wait);
      wait = Math.min(2 * wait, MOST_WAIT_MILLISECONDS);
    };
  };
  open();
  return send;
}

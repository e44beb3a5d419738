import { decodeUpdate, type PageRequest, type Update } from "../../web/protocol.js";
import { keepConnected } from "../../web/page/socket.js";

/** `lost` becomes `unreachable` after a while. `closed`: the server has said that it ends. */
export type ConnectionState = "open" | "lost" | "unreachable" | "closed";

const GOING_AWAY = 1001;
const TICK_MILLISECONDS = 1000;
/** In ticks. A server that is stopped, or cut off, does not close its socket. */
const [PING_AFTER, LOST_AFTER, UNREACHABLE_AFTER] = [2, 10, 4];

export interface UpdateListener {
  update(update: Update): void;
  /** Another run has taken this one's place. The page reloads once this has resolved. */
  leaving(): Promise<void> | undefined;
  changed(state: ConnectionState): void;
}

let socket: WebSocket;
let isLeaving = false;

/** What is sent while there is no connection is dropped. */
export function send(request: PageRequest): void {
  if (socket.readyState === WebSocket.OPEN && !isLeaving) socket.send(JSON.stringify(request));
}

/** Keeps a WebSocket to the visualizer open. */
export function connect(listener: UpdateListener): void {
  let session: string | undefined;
  let state: ConnectionState = "open";
  /** Ticks since the last update or change of state. They are counted, so that a laptop's sleep is none. */
  let silence = 0;
  const become = (next: ConnectionState): void => {
    silence = 0;
    if (next !== state) listener.changed((state = next));
  };

  keepConnected((next) => {
    socket = next;
    socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) => {
      const update = decodeUpdate(data);
      if (!update || (update.scene && (session ??= update.scene.session) !== update.scene.session)) {
        socket.onmessage = null;
        isLeaving = true;
        return void Promise.resolve(listener.leaving()).finally(() => location.reload());
      }
      // Asking only when the browser draws makes a slow or hidden page skip updates instead of queueing them.
      // The answer to a ping has no topic, and takes no turn.
      if (Object.keys(update).length > 1) requestAnimationFrame(() => send({ type: "ready" }));
      become("open");
      listener.update(update);
    };
    socket.onclose = ({ code }) => {
      if (code === GOING_AWAY) become("closed");
      else if (state === "open") become("lost");
    };
  });
  setInterval(() => {
    silence++;
    if (state === "open" && silence >= LOST_AFTER) become("lost");
    else if (state === "lost" && silence >= UNREACHABLE_AFTER) become("unreachable");
    else if (silence % PING_AFTER === 0) send({ type: "ping" });
  }, TICK_MILLISECONDS);
}

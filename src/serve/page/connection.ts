import { keepConnected } from "../../ui/web/page/socket.js";
import type { CallError, Calls, Overview, ServerMessage } from "./messages.js";

/** The server closes a socket that sends more. */
const MAX_CALL_BYTES = 64 * 1024;
const LOST: CallError = { message: "The server cannot be reached." };

export interface OverviewListener {
  opened(): void;
  overview(overview: Overview): void;
  lost(): void;
}

const awaited = new Map<number, (answer: { result?: unknown; refusal?: CallError }) => void>();
let socket: WebSocket | undefined;
let calls = 0;

/** Keeps a WebSocket to the server open. */
export function connect(listener: OverviewListener): void {
  keepConnected((next) => {
    socket = next;
    socket.onopen = () => listener.opened();
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as ServerMessage;
      if ("overview" in message) listener.overview(message.overview);
      else awaited.get(message.number)?.(message);
    };
    socket.onclose = () => {
      for (const settle of awaited.values()) settle({ refusal: LOST });
      listener.lost();
    };
  });
}

/** Rejects with an error that is a `CallError`. */
export function call<Name extends keyof Calls>(
  method: Name,
  request: Parameters<Calls[Name]>[0],
): Promise<ReturnType<Calls[Name]>> {
  return new Promise((resolve, reject) => {
    const number = ++calls;
    const text = JSON.stringify({ number, method, request });
    if (socket?.readyState !== WebSocket.OPEN) throw new Error(LOST.message);
    if (new Blob([text]).size > MAX_CALL_BYTES) throw new Error("The form holds too much text.");
    awaited.set(number, ({ result, refusal }) => {
      awaited.delete(number);
      if (refusal) reject(Object.assign(new Error(), refusal));
      else resolve(result as ReturnType<Calls[Name]>);
    });
    socket.send(text);
  });
}

/**
 * Makes a function that starts `work`, or has it done once more if it is going on. So a slow server is never asked
 * twice at once. `isStale` tells the work that its answer is no longer wanted.
 */
export function latest(work: (isStale: () => boolean) => Promise<void>): () => void {
  let [isBusy, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work(() => isWanted);
      }
    } finally {
      isBusy = false;
    }
  };
}

import type { WebSocket } from "ws";
import { UserError } from "../../diagnostics/diagnostic.js";
import { encodeUpdate, parseRequest, type PageRequest, type PageTopics } from "../web/protocol.js";
import { rateLimit } from "../web/rate-limit.js";

/** How many updates may be on their way to a page. A slow page gets the next only when it has drawn one. */
const WINDOW = 3;
export const MAX_REQUESTS_PER_SECOND = 1000;
const MAX_BUFFERED_BYTES = 1 << 20;
const POLICY_VIOLATION = 1008;

interface TopicValue {
  readonly json: string;
  readonly columns: readonly ArrayBufferView[];
}

export type ViewerRequest = Exclude<PageRequest, { type: "ready" | "ping" }>;

/** The latest value of each topic. */
class TopicValues {
  readonly posts = new Map<keyof PageTopics, TopicValue>();

  /** An unchanged value is not sent again, unless `columns` is given. */
  post<Name extends keyof PageTopics>(name: Name, value: PageTopics[Name], columns?: readonly ArrayBufferView[]): void {
    const json = JSON.stringify(value);
    if (columns || json !== this.posts.get(name)?.json) this.posts.set(name, { json, columns: columns ?? [] });
  }
}

/** One open page. Its own topics are sent to it alone. */
export class PageConnection extends TopicValues {
  inspecting?: Extract<PageRequest, { type: "inspect" }>;
  credit = WINDOW;
  readonly #sent = new Map<keyof PageTopics, TopicValue>();
  readonly #socket: WebSocket;

  constructor(socket: WebSocket) {
    super();
    this.#socket = socket;
  }

  get isReady(): boolean {
    return this.credit > 0 && this.#socket.bufferedAmount < MAX_BUFFERED_BYTES;
  }

  /** Shows a page that has heard nothing for a while that its server is there. */
  pong(): void {
    if (this.#socket.bufferedAmount < MAX_BUFFERED_BYTES) this.#socket.send(encodeUpdate("{}", []));
  }

  /** Sends what it has not had yet. So a late page gets everything, and a slow one skips to the present. */
  catchUp(shared: TopicValues): void {
    const changed = [...shared.posts, ...this.posts].filter(([name, post]) => this.#sent.get(name) !== post);
    if (changed.length === 0) return;
    for (const [name, post] of changed) this.#sent.set(name, post);
    const json = `{${changed.map(([name, post]) => `"${name}":${post.json}`).join()}}`;
    const columns = changed.flatMap(([, post]) => post.columns);
    this.credit--;
    this.#socket.send(encodeUpdate(json, columns));
  }
}

/** The open pages, and what they are shown. */
export class PageConnections extends TopicValues {
  readonly pages = new Set<PageConnection>();
  /** Serves a request, and may return an answer or throw a `UserError`. */
  serve: (request: ViewerRequest, page: PageConnection) => string | void | Promise<string | void> = () => {
    throw new UserError("The run has not begun.");
  };

  onPages?: (count: number) => void;
  /** Called when a page has come, has sent something, or has an answer waiting. */
  onRequest?: () => void;

  /** Forgets the run that was shown. What was saved stays in view. */
  clear(): void {
    for (const name of this.posts.keys()) if (name !== "saved") this.posts.delete(name);
    for (const page of this.pages) {
      page.posts.clear();
      page.inspecting = undefined;
    }
  }

  admit(socket: WebSocket): void {
    const page = new PageConnection(socket);
    const isTooFast = rateLimit(MAX_REQUESTS_PER_SECOND);
    this.pages.add(page);
    this.onPages?.(this.pages.size);
    socket.on("close", () => {
      this.pages.delete(page);
      this.onPages?.(this.pages.size);
    });
    socket.on("message", (data, isBinary) => {
      if (socket.readyState !== socket.OPEN) return;
      const request = isBinary ? undefined : parseRequest(String(data));
      if (!request) socket.close(POLICY_VIOLATION, "That is no request.");
      else if (isTooFast()) socket.close(POLICY_VIOLATION, `Over ${MAX_REQUESTS_PER_SECOND} requests in a second.`);
      else if (request.type === "ready") page.credit = Math.min(WINDOW, page.credit + 1);
      else if (request.type === "ping") page.pong();
      else return void this.#answer(request, page);
      this.onRequest?.();
    });
    this.onRequest?.();
  }

  /** Updates the pages that are ready. The `last` update goes to all. */
  flush(last = false): void {
    for (const page of this.pages) if (last || page.isReady) page.catchUp(this);
  }

  async #answer(request: ViewerRequest, page: PageConnection): Promise<void> {
    try {
      const text = await this.serve(request, page);
      if (text) page.post("answer", { text, failed: false }, []);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      page.post("answer", { text: error.message, failed: true }, []);
    }
    this.onRequest?.();
  }
}

import type { Context } from "zeromq";
import { encodeKey } from "../keys.js";
import { despiteSignals, receiveAll, zeromq } from "./sockets.js";

/** Admits only the `allowed` public keys to the CURVE sockets of `context` (ZeroMQ RFC 27). Returns its closer. */
export function enforceAllowList(
  context: Context,
  allowed: readonly string[],
  log: (line: string) => void,
): () => void {
  const keys = new Set(allowed);
  const handler = new zeromq.Reply({ context, linger: 0 });
  despiteSignals(() => handler.bindSync("inproc://zeromq.zap.01"));
  void receiveAll(handler, async ([version, request, , address, , mechanism, credentials]) => {
    const key = String(mechanism) === "CURVE" ? credentials : Buffer.alloc(0);
    const admitted = keys.has(encodeKey(key));
    if (!admitted)
      log(`Refused a connection from ${address}: the key ${key.toString("hex")} is not on the allow-list.`);
    if (!handler.closed) await handler.send([version, request, admitted ? "200" : "400", "", "", ""]);
  });
  return () => handler.close();
}

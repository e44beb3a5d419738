/** `fusim worker --ssh`: the remote end of an ssh connection. It does a sweep's runs, or some parts of one run. */
import { MessageStream } from "../../launcher/hosts/message-stream.js";
import {
  PartsSession,
  type PartsAssignment,
  type PartsRequest,
  type PartsMessage,
} from "../../launcher/hosts/parts-session.js";
import type { Greeting } from "../../launcher/hosts/ssh.js";
import { version } from "../../launcher/paths.js";
import { onStopSignal } from "../../system/signals.js";
import { withinTime } from "../../system/time-limit.js";
import type { HostAnswer, HostCommand, SweepRequest } from "./ssh-worker-host.js";
import { SweepSession } from "./sweep-session.js";

const LAST_MESSAGES_MILLISECONDS = 20_000;

/** Resolves when the caller has gone or a signal has come, and nothing is left running. */
export async function serveSsh(): Promise<void> {
  let sweep: SweepSession | undefined;
  let parts: PartsSession | undefined;
  const fault = await new Promise<string | undefined>((ended) => {
    const stream = new MessageStream<
      Greeting | HostAnswer | PartsMessage,
      SweepRequest | HostCommand | PartsRequest | PartsAssignment
    >(process.stdin, process.stdout, {
      ended,
      hear(message): void {
        if ("sweep" in message) sweep = new SweepSession(message.sweep, (answer) => stream.send(answer));
        else if ("parts" in message) parts = new PartsSession(message.parts, (answer) => stream.send(answer));
        else if ("assignments" in message) parts!.hear(message);
        else sweep!.hear(message);
      },
    });
    stream.send({ fusim: version() });
    process.stderr.on("error", () => {});
    onStopSignal(() => void Promise.resolve(sweep?.handBack()).then(() => ended(undefined)));
  });
  if (fault) process.stderr.write(`The connection to the caller has ended: ${fault}.\n`);
  await Promise.all([sweep?.close(), parts?.close()]);
  await withinTime(LAST_MESSAGES_MILLISECONDS, new Promise((resolve) => process.stdout.write("", resolve)));
}

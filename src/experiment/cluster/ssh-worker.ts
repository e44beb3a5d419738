/** `fusim worker --ssh`: the far end of a hosts file's line. It does a sweep's runs, or some parts of one run. */
import { Line } from "../../launcher/hosts/line.js";
import { PartsDuty, type Casting, type PartsCall, type PartsWord } from "../../launcher/hosts/parts-duty.js";
import type { Greeting } from "../../launcher/hosts/ssh.js";
import { version } from "../../launcher/paths.js";
import { onStopSignal } from "../../system/signals.js";
import type { Answer, Command, Enlistment } from "./ssh-station.js";
import { SweepDuty } from "./sweep-duty.js";

const LAST_WORDS_MILLISECONDS = 20_000;

/** Resolves when the caller has gone or a signal has come, and nothing is left running. */
export async function answerCall(): Promise<void> {
  let sweep: SweepDuty | undefined;
  let parts: PartsDuty | undefined;
  const fault = await new Promise<string | undefined>((ended) => {
    const line = new Line<Greeting | Answer | PartsWord, Enlistment | Command | PartsCall | Casting>(
      process.stdin,
      process.stdout,
      {
        ended,
        hear(message): void {
          if ("sweep" in message) sweep = new SweepDuty(message.sweep, (answer) => line.send(answer));
          else if ("parts" in message) parts = new PartsDuty(message.parts, (word) => line.send(word));
          else if ("assignments" in message) parts!.hear(message);
          else sweep!.hear(message);
        },
      },
    );
    line.send({ fusim: version() });
    process.stderr.on("error", () => {});
    onStopSignal(() => void Promise.resolve(sweep?.handBack()).then(() => ended(undefined)));
  });
  if (fault) process.stderr.write(`It leaves its caller: ${fault}.\n`);
  await Promise.all([sweep?.close(), parts?.close()]);
  await new Promise((resolve) => {
    process.stdout.write("", resolve);
    setTimeout(resolve, LAST_WORDS_MILLISECONDS);
  });
}

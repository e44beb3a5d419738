import type { Event } from "zeromq";
import { deadline, seconds } from "./timeouts.js";

/** An RTI silently disconnects a federate with the wrong server key. A flaky link seldom fails three times. */
const HANG_UPS = 3;

export interface ConnectionWatch {
  notice(event: Event): void;
  welcomed(): void;
  stop(): void;
}

/** Follows a DEALER's connection, which ZeroMQ itself keeps remaking, and says when and why to give up on it. */
export function watchConnection(
  endpoint: string,
  hasKeys: boolean,
  { connectTimeout, resumeWithin }: { readonly connectTimeout: number; readonly resumeWithin: number },
  giveUp: (reason: string) => void,
): ConnectionWatch {
  let inSession = false;
  let reached = false;
  let connected = false;
  let hangUps = 0;
  let cancel = deadline(connectTimeout, () => giveUp(whyUnanswered()));

  function awaitReturn(): void {
    const lost = `The connection to the RTI at ${endpoint} dropped or fell silent`;
    cancel = deadline(resumeWithin, () =>
      giveUp(resumeWithin > 0 ? `${lost}, and was not back within ${seconds(resumeWithin)}.` : `${lost}.`),
    );
  }

  function whyUnanswered(): string {
    const waited = `within ${seconds(connectTimeout)}`;
    if (hangUps > 0) return whyHungUp();
    if (reached) return `The program at ${endpoint} did not answer as an RTI ${waited}.`;
    return `Nothing listened at ${endpoint} ${waited}. Check the address, and that "fusim rti" is running there.`;
  }

  function whyHungUp(): string {
    const cause = hasKeys
      ? "Either the public key given for the RTI is not its own, or it runs without keys"
      : "Either it needs keys (this federate's own, and the RTI's public key), or it is no RTI";
    return `The server at ${endpoint} refused the handshake. ${cause}.`;
  }

  return {
    notice({ type }) {
      if (type === "handshake") {
        connected = true;
        if (inSession) cancel();
      } else if (type === "disconnect") {
        if (inSession && connected) awaitReturn();
        else if (!inSession && !connected && ++hangUps >= HANG_UPS) giveUp(whyHungUp());
        connected = false;
      } else if (type === "connect") reached = true;
      else if (type === "handshake:error:auth")
        giveUp(`This federate's public key is not on the allow-list of the RTI at ${endpoint}.`);
      else if (type === "handshake:error:protocol" && !inSession) giveUp(whyHungUp());
    },

    welcomed() {
      if (inSession) return;
      inSession = true;
      cancel();
      // Events come by another socket than frames, so the connection's latest event may not have arrived yet.
      if (!connected) awaitReturn();
    },

    stop: () => cancel(),
  };
}

import { expect, onTestFinished, test } from "vitest";
import { Hub } from "../../src/transport/hub.js";
import { connect } from "../../src/transport/zeromq-client.js";
import { listen } from "../../src/transport/zeromq-server.js";
import { zeromq } from "../../src/transport/zeromq/sockets.js";
import { Ear, Relay } from "./support/relay.js";

/** Has the next use of a socket's member fail as it does when a signal, such as the profiler's, arrives just then. */
function interruptOnce({ prototype }, name) {
  const get = () => {
    delete prototype[name];
    throw Object.assign(new Error("Interrupted system call"), { code: "EINTR" });
  };
  Object.defineProperty(prototype, name, { get, configurable: true });
  onTestFinished(() => void delete prototype[name]);
  return () => !Object.hasOwn(prototype, name);
}

test("a link is made although signals interrupt its bind, its monitor and its connect", async () => {
  const interruptions = [
    interruptOnce(zeromq.Router, "bindSync"),
    interruptOnce(zeromq.Dealer, "events"),
    interruptOnce(zeromq.Dealer, "connect"),
  ];
  const hub = new Hub(new Relay());
  onTestFinished(() => hub.close());
  const ear = new Ear(await connect((await listen(hub, {})).address));
  await ear.roundTrip();
  await ear.link.close();
  expect(interruptions.map((hasHappened) => hasHappened())).toEqual([true, true, true]);
});

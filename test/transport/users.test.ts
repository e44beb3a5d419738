import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { passwordFor, proofOf } from "../../src/transport/user-secret.js";
import { hello } from "../../src/transport/wire/handshake.js";
import { launch } from "../support/cli.js";
import { folder } from "../support/files.js";
import { lacksSecondUser, NOBODY } from "../support/users.js";
import { bareSocket, remote, serve } from "./support/setup.js";

const REFUSAL = /only the user who started it/;
const SECRET = `fusim-user-secret 1 ${"ab".repeat(32)}\n`;

afterEach(() => void vi.unstubAllEnvs());

function live(home, temporary = folder()) {
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of ["TMPDIR", "TEMP"]) vi.stubEnv(name, temporary);
  return temporary;
}

test("a hello needs the proof for this RTI and this session", async () => {
  const [rti, other] = [await serve(), await serve()];
  const routingId = (digit) => String(digit).repeat(32);
  const wrong = [undefined, proofOf(other.server.password, routingId(1)), proofOf(rti.server.password, routingId(0))];
  for (const [index, proof] of wrong.entries()) {
    const socket = await bareSocket(rti.address, { routingId: routingId(index) });
    expect(passwordFor(socket.challenge)).toBe(rti.server.password);
    await socket.send(hello(proof));
    expect(await socket.farewell()).toMatch(REFUSAL);
  }
  await (await rti.remote()).roundTrip();
});

test("the secret is in the home folder, for its owner alone, and another home's does not do", async () => {
  const [home, elsewhere] = [folder(), folder()];
  const temporary = live(home);
  const rti = await serve();
  await (await rti.remote()).roundTrip();
  expect(readdirSync(temporary)).toEqual([]);
  if (process.getuid) expect(statSync(join(home, ".fusim-secret")).mode & 0o777).toBe(0o600);

  live(elsewhere, temporary);
  await expect(rti.remote()).rejects.toThrow(REFUSAL);
  await serve();
  await expect(rti.remote()).rejects.toThrow(REFUSAL);
});

test.each([
  ["is missing", () => join(folder(), "none")],
  ["holds an empty secret", () => folder({ ".fusim-secret": "" })],
  ...(process.getuid ? [["holds a secret that others can read", homeWithOpenSecret]] : []),
])("where the home %s, a temporary secret lasts as long as the RTI", async (_, home) => {
  const temporary = live(home());
  const rti = await serve();
  await (await rti.remote()).roundTrip();
  expect(readdirSync(temporary)).toHaveLength(1);
  await rti.server.close();
  expect(readdirSync(temporary)).toEqual([]);
});

function homeWithOpenSecret() {
  const home = folder({ ".fusim-secret": SECRET });
  chmodSync(join(home, ".fusim-secret"), 0o644);
  return home;
}

test("with nowhere to write, only those who are handed the password get in", async () => {
  const none = join(folder(), "none");
  live(none, none);
  const rti = await serve();
  expect(rti.lines).toEqual([expect.stringContaining("Nobody can attach or join")]);
  await expect(rti.remote()).rejects.toThrow(REFUSAL);
  await (await rti.remote({ password: rti.server.password })).roundTrip();
});

describe.skipIf(lacksSecondUser())("another user", () => {
  test("is given no proof to pass on", async () => {
    const rti = await serve();
    const script = `const server = net.createServer((near) => {
      stream.pipeline(near, net.connect(${new URL(rti.address).port}, "127.0.0.1"), near, () => {});
    }).listen(0, "127.0.0.1", () => console.log(server.address().port))`;
    const [, port] = await launch(process.execPath, ["-e", script], NOBODY).prints(/(\d+)\n/);
    await expect(remote(`127.0.0.1:${port}`)).rejects.toThrow(REFUSAL);
  });
});

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Router, Subscriber } from "zeromq";
import { Hub } from "../../src/transport/hub.js";
import { readAllowList, readKeyPair, readPublicKey, writeKeyFiles } from "../../src/transport/keys.js";
import { firstOf } from "../../src/transport/wire/frames.js";
import { listen } from "../../src/transport/zeromq-server.js";
import { fusim } from "../support/cli.js";
import { folder } from "../support/files.js";
import { proxy } from "./support/proxy.js";
import { BEST_EFFORT, note, Relay } from "./support/relay.js";
import { bareSocket, remote, serve } from "./support/setup.js";

function makeKeys(...names) {
  const path = folder();
  return { path, pairs: names.map((name) => readKeyPair(writeKeyFiles(join(path, name)).secretFile)) };
}

describe("key files", () => {
  test("fusim keygen writes a pair, and never overwrites one", async () => {
    const cwd = folder();
    expect(await fusim(["keygen", "keys/rti"], { cwd })).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/rti.public/),
    });
    const secret = join(cwd, "keys", "rti.secret");
    const pair = readKeyPair(secret);
    expect(readPublicKey(join(cwd, "keys", "rti.public"))).toBe(pair.publicKey);
    if (process.platform !== "win32") expect(statSync(secret).mode & 0o777).toBe(0o600);

    const again = await fusim(["keygen", "keys/rti"], { cwd });
    expect(again).toMatchObject({ code: 1, stderr: expect.stringMatching(/rti.secret exists already/) });
    expect(readKeyPair(secret)).toEqual(pair);
  });

  test("a lone public file is not overwritten either", () => {
    const path = folder({ "a.public": "mine" });
    expect(() => writeKeyFiles(join(path, "a"))).toThrow(/a.public exists already/);
    expect(existsSync(join(path, "a.secret"))).toBe(false);
  });

  test("an allow-list comes from folders and from files of many keys, however they were saved", () => {
    const { path, pairs } = makeKeys("a", "b");
    const keys = pairs.map(({ publicKey }) => publicKey);
    const lines = ["a", "b"].map((name) => readFileSync(join(path, `${name}.public`), "utf8").trim());
    const text = `\ufeff# the lab\r\n\r\n  ${lines[0].toUpperCase()} \r\n${lines[1]}`;
    expect(readAllowList([path])).toEqual(keys);
    for (const encoding of ["utf8", "utf16le"]) {
      writeFileSync(join(path, "lab.txt"), text, encoding);
      expect(readAllowList([join(path, "lab.txt"), join(path, "a.public")])).toEqual(keys);
    }
  });

  test("the wrong file is named, and a secret is never shown", () => {
    const { path } = makeKeys("a");
    const secret = readFileSync(join(path, "a.secret"), "utf8");
    const read = (text) => () => readKeyPair(join(folder({ key: text }), "key"));
    expect(() => readPublicKey(join(path, "a.secret"))).toThrow(
      /a.secret:1: error: this is a secret key. Give the .public/,
    );
    expect(() => readKeyPair(join(path, "a.public"))).toThrow(/this is a public key/);
    expect(() => readKeyPair(join(path, "b.secret"))).toThrow(/There is no key file/);
    expect(() => readAllowList([folder()])).toThrow(/holds no .public file/);
    expect(read(`\n${secret.slice(0, -3)}`)).toThrow(
      /key:2: error: the key is damaged: it should be 64 hexadecimal digits.$/,
    );
    expect(read(secret.replace(" 1 ", " 2 "))).toThrow(/has format 2/);
    expect(read("ssh-ed25519 AAAA")).toThrow(/no fusim key/);
    expect(read("")).toThrow(/holds no key/);
  });
});

describe("an RTI with keys", () => {
  const curve = ({ publicKey, secretKey }, curveServerKey) => ({
    curveServerKey,
    curvePublicKey: publicKey,
    curveSecretKey: secretKey,
  });

  async function secure() {
    const [own, member, outsider] = makeKeys("rti", "member", "outsider").pairs;
    const rti = await serve({ keys: own, allow: [member.publicKey] });
    return { rti, member, outsider, serverKey: own.publicKey };
  }

  test("serves a federate on its allow-list, across a dropped connection", async () => {
    const { rti, member, serverKey } = await secure();
    const line = await proxy(rti.address);
    const ear = await remote(line.address, { keys: member, serverKey });
    line.cut();
    await ear.roundTrip();
    rti.local().link.send([note(1), note(2, 0, BEST_EFFORT)]);
    await ear.hears(2);
    expect(ear.numbers).toEqual([1, 2]);
  });

  test("tells each other federate what is wrong", async () => {
    const { rti, member, outsider, serverKey } = await secure();
    await expect(rti.remote({ keys: outsider, serverKey })).rejects.toThrow(/not on the allow-list of the RTI/);
    expect(rti.lines[0]).toMatch(/Refused a connection from 127.0.0.1: the key [\da-f]{64} is not on the allow-list/);
    await expect(rti.remote({ keys: member, serverKey: outsider.publicKey })).rejects.toThrow(/is not its own/);
    await expect(rti.remote()).rejects.toThrow(/it needs keys/);
    await expect(rti.remote({ keys: member })).rejects.toThrow(/give both/);
    await expect((await serve()).remote({ keys: member, serverKey })).rejects.toThrow(/it runs without keys/);
    expect(rti.core.connections.size).toBe(0);
  });

  test("guards its PUB socket with the same list", async () => {
    const { rti, member, outsider, serverKey } = await secure();
    const welcome = await (await bareSocket(rti.address, curve(member, serverKey))).open();
    async function handshake(keys) {
      const socket = new Subscriber(curve(keys, serverKey));
      onTestFinished(() => socket.close());
      const { events } = socket;
      socket.connect(`tcp://127.0.0.1:${firstOf(welcome)}`);
      for await (const { type } of events) if (type.startsWith("handshake")) return type;
    }
    expect(await handshake(member)).toBe("handshake");
    expect(await handshake(outsider)).toBe("handshake:error:auth");
  });

  test("finishes closing even when garbage is collected meanwhile", async () => {
    setFlagsFromString("--expose-gc");
    const collectGarbage = runInNewContext("gc");
    const [keys] = makeKeys("rti").pairs;
    for (let round = 0; round < 20; round++) {
      const hub = new Hub(new Relay());
      await listen(hub, { keys, allow: [keys.publicKey] });
      const closing = hub.close();
      collectGarbage();
      await expect(closing).resolves.toBeUndefined();
    }
  });
});

test("listening off loopback is refused, before binding, without both keys and a list", async () => {
  const [keys] = makeKeys("rti").pairs;
  const { hub } = await serve();
  const bind = vi.fn();
  Object.defineProperty(Router.prototype, "bindSync", { value: bind, configurable: true });
  onTestFinished(() => void delete Router.prototype.bindSync);
  for (const address of ["0.0.0.0:15160", "*:15160", "[::]:15160"]) {
    await expect(listen(hub, { address })).rejects.toThrow(/needs its own keys and an allow-list/);
    await expect(listen(hub, { address, keys, allow: [] })).rejects.toThrow(/needs an allow-list/);
    await expect(listen(hub, { address, allow: [keys.publicKey] })).rejects.toThrow(/needs its own keys\./);
  }
  expect(bind).not.toHaveBeenCalled();
});

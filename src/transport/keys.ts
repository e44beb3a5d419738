import { createPrivateKey, createPublicKey, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { UserError } from "../diagnostics/diagnostic.js";
import { writeFile } from "../formats/stored-files.js";
import { readSource } from "../formats/source.js";

/** CURVE keys, each as 40 characters of Z85 (ZeroMQ RFC 32). */
export interface KeyPair {
  readonly publicKey: string;
  readonly secretKey: string;
}

type KeyKind = "public" | "secret";

const KEY_FORMAT = "1";
const MAX_FILE_BYTES = 2 ** 20;
const Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";
/** What comes before the 32 bytes of an X25519 secret key in PKCS #8 (RFC 8410). */
const PKCS8_PREFIX = Buffer.from("302e020100300506032b656e04220420", "hex");

export function encodeKey(bytes: Buffer): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 4) {
    for (let power = 4; power >= 0; power--) text += Z85[Math.floor(bytes.readUInt32BE(at) / 85 ** power) % 85];
  }
  return text;
}

function publicOf(secret: Buffer): Buffer {
  const key = createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, secret]), format: "der", type: "pkcs8" });
  return createPublicKey(key).export({ format: "der", type: "spki" }).subarray(-32);
}

/** Writes NAME.secret, which only its owner may read, and NAME.public. It overwrites neither. */
export function writeKeyFiles(name: string): { secretFile: string; publicFile: string } {
  if (/(^|[\\/])\.*$/.test(name)) throw new UserError(`"${name}" is no name for keys. Try "rti" or "keys/rti".`, 2);
  const [secretFile, publicFile] = [`${name}.secret`, `${name}.public`];
  const taken = [secretFile, publicFile].find((file) => existsSync(file));
  if (taken) throw new UserError(`${taken} exists already. Choose another name, or delete it first.`);

  const secret = randomBytes(32);
  const line = (kind: KeyKind, key: Buffer): string => `fusim-${kind}-key ${KEY_FORMAT} ${key.toString("hex")}\n`;
  mkdirSync(dirname(secretFile), { recursive: true });
  writeFile(secretFile, line("secret", secret), { flag: "wx", mode: 0o600 });
  try {
    writeFile(publicFile, line("public", publicOf(secret)), { flag: "wx" });
  } catch (error) {
    rmSync(secretFile);
    throw error;
  }
  return { secretFile, publicFile };
}

/** Reads a secret key file. The public key follows from it. */
export function readKeyPair(path: string): KeyPair {
  const secret = onlyKey(path, "secret");
  return { publicKey: encodeKey(publicOf(secret)), secretKey: encodeKey(secret) };
}

export function readPublicKey(path: string): string {
  return encodeKey(onlyKey(path, "public"));
}

/** Reads files that hold one public key to a line, and the .public files of folders. */
export function readAllowList(paths: readonly string[]): string[] {
  const files = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory() ? keyFiles(path) : path,
  );
  return [...new Set(files.flatMap((file) => readKeys(file, "public")).map(encodeKey))];
}

function keyFiles(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => /^[^.].*\.public$/i.test(name));
  if (names.length === 0) throw new UserError(`${folder} holds no .public file. "fusim keygen NAME" makes one.`);
  return names.sort().map((name) => join(folder, name));
}

function onlyKey(path: string, kind: KeyKind): Buffer {
  const keys = readKeys(path, kind);
  if (keys.length > 1) throw new UserError(`${path} holds ${keys.length} keys, where one is needed.`);
  return keys[0];
}

function readKeys(file: string, kind: KeyKind): Buffer[] {
  const keys = readText(file)
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (/^\s*(#|$)/.test(line) ? [] : parseKey(line, kind, `${file}:${index + 1}`)));
  if (keys.length === 0) throw new UserError(`${file} holds no key. "fusim keygen NAME" makes a pair.`);
  return keys;
}

/** Its errors never quote the line, which may be a secret. */
function parseKey(line: string, wanted: KeyKind, place: string): Buffer {
  const [, kind, format, hex] = /^fusim-(public|secret)-key\s+(\d{1,9})\s+(\S*)$/.exec(line.trim().toLowerCase()) ?? [];
  const problem = (message: string): UserError => new UserError(`${place}: error: ${message}`);
  if (!kind) throw problem(`this is no fusim key. Give the .${wanted} file that "fusim keygen NAME" wrote.`);
  if (kind !== wanted) throw problem(`this is a ${kind} key. Give the .${wanted} file instead.`);
  if (format !== KEY_FORMAT) throw problem(`this key has format ${format}, and this fusim reads format ${KEY_FORMAT}.`);
  if (!/^[\da-f]{64}$/.test(hex)) throw problem("the key is damaged: it should be 64 hexadecimal digits.");
  return Buffer.from(hex, "hex");
}

function readText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`There is no key file ${file}. "fusim keygen NAME" makes a pair.`);
  if (stats.isDirectory() || stats.size > MAX_FILE_BYTES) throw new UserError(`${file} is no key file.`);
  return readSource(file).text;
}

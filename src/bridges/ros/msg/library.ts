import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, delimiter, dirname, join, resolve } from "node:path";
import { DiagnosticError, UserError, type Place } from "../../../diagnostics/diagnostic.js";
import { readSource } from "../../../formats/source.js";
import { nearest } from "../../../diagnostics/suggest.js";
import { isPrimitive, parseMessage, plainTypeName, type MessageType } from "./definition.js";
import { STANDARD_MESSAGES } from "./standard.js";

const MAX_NESTING = 32;
const MAX_VALUES = 10_000_000;

/** Finds message types: in the files that it was given, among the standard ones, or in the ROS packages around. */
export class MessageLibrary {
  /** The types of the given files, in order. */
  readonly given: string[] = [];
  readonly #files = new Map<string, string>();
  readonly #types = new Map<string, MessageType>();
  /** How many levels each type has, and how many values its empty message holds. */
  readonly #sizes = new Map<string, { depth: number; values: number }>();

  /** Each path is a .msg file, a folder of them, a package with a `msg` folder, or else the name of a type. */
  constructor(paths: readonly string[] = []) {
    const isName = (path: string): boolean => /^\w+(\/msg)?\/[A-Z]\w*$/.test(path) && !existsSync(path);
    for (const file of paths.filter((path) => !isName(path)).flatMap(messageFiles)) {
      const name = typeNameOf(file);
      const other = this.#files.get(name);
      if (other && resolve(other) !== resolve(file)) throw new UserError(`${other} and ${file} both define ${name}.`);
      if (!other) this.given.push(name);
      this.#files.set(name, file);
    }
    for (const name of new Set(paths.filter(isName).map(plainTypeName)))
      if (!this.#files.has(name)) this.given.push(name);
  }

  /** A type, once it is sure that every type inside it can be had too. */
  get(name: string): MessageType {
    return this.#load(plainTypeName(name), []);
  }

  /** A type, and then each type inside it, once. */
  withParts(name: string): MessageType[] {
    const found = new Map<string, MessageType>();
    const visit = (type: MessageType): void => {
      if (found.has(type.name)) return;
      found.set(type.name, type);
      for (const field of type.fields) if (!isPrimitive(field.type)) visit(this.get(field.type));
    };
    visit(this.get(name));
    return [...found.values()];
  }

  #load(name: string, outer: readonly string[], place?: Place): MessageType {
    const refuse = (message: string, hint = ""): never => {
      if (!place) throw new UserError(`${message}. ${hint}`.trim());
      throw new DiagnosticError([{ severity: "error", message, place, hint }]);
    };
    if (outer.includes(name)) refuse(`${name} contains itself`);
    if (outer.length + (this.#sizes.get(name)?.depth ?? 0) > MAX_NESTING)
      refuse(`messages nest deeper than the limit of ${MAX_NESTING} levels`);
    const known = this.#types.get(name);
    if (known) return known;

    const standard = STANDARD_MESSAGES.get(name);
    const file = this.#files.get(name) ?? (standard === undefined ? this.#search(name) : undefined);
    if (!file && standard === undefined) refuse(`there is no message type "${name}"`, this.#advice(name, place));
    const type = parseMessage(name, file ? readSource(file) : { file: name, text: standard! });
    const size = { depth: 0, values: 1 };
    for (const field of type.fields) {
      if (!isPrimitive(field.type)) this.#load(field.type, [...outer, name], field.place);
      const inner = this.#sizes.get(field.type) ?? { depth: -1, values: 1 };
      size.depth = Math.max(size.depth, inner.depth + 1);
      size.values += inner.values * (field.array?.length ?? 1);
    }
    if (size.values > MAX_VALUES) refuse(`${name} is over the limit of ${MAX_VALUES} values`);
    this.#sizes.set(name, size);
    this.#types.set(name, type);
    return type;
  }

  #advice(name: string, place?: Place): string {
    const leaf = name.slice(name.indexOf("/") + 1);
    const names = [...this.#files.keys(), ...STANDARD_MESSAGES.keys()];
    const guess =
      names.find((each) => each.endsWith(`/${leaf}`)) ??
      (place && nearest(leaf, ["float64", "float32", "string", "int32", "uint8", "bool"])) ??
      nearest(name, names);
    return guess ? `Did you mean "${guess}"?` : "Name its .msg file too, or put its package on ROS_PACKAGE_PATH.";
  }

  #search(name: string): string | undefined {
    const [, owner, leaf] = /^(\w+)\/(\w+)$/.exec(name) ?? [];
    if (!owner) return undefined;
    const files = [...this.#files];
    const listed = (variable: string): string[] => process.env[variable]?.split(delimiter).filter(Boolean) ?? [];
    const roots = [
      ...files.map(([, file]) => join(dirname(file), "..", "..")),
      ...listed("ROS_PACKAGE_PATH").flatMap((path) => [path, dirname(path)]),
      ...listed("AMENT_PREFIX_PATH").map((prefix) => join(prefix, "share")),
      "/usr/share",
    ];
    return [
      ...files.filter(([each]) => each.startsWith(`${owner}/`)).map(([, file]) => dirname(file)),
      ...roots.map((root) => join(root, owner, "msg")),
    ]
      .map((folder) => join(folder, `${leaf}.msg`))
      .find((file) => existsSync(file));
  }
}

function messageFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`There is no file or folder ${path}.`);
  if (!stats.isDirectory()) return [path];
  const folder = existsSync(join(path, "msg")) ? join(path, "msg") : path;
  const names = readdirSync(folder).filter((name) => /^[^.].*\.msg$/i.test(name));
  if (names.length === 0) throw new UserError(`${path} has no .msg file.`);
  return names.sort().map((name) => join(folder, name));
}

/** ROS names a type after its file and its package, which is the folder above `msg`. */
function typeNameOf(file: string): string {
  const [, leaf] = /^([A-Za-z]\w*)\.msg$/i.exec(basename(file)) ?? [];
  if (!leaf) throw new UserError(`${file} is not named as a message's file is, such as WheelSpeeds.msg.`);
  const folder = dirname(resolve(file));
  const home = basename(folder) === "msg" ? dirname(folder) : folder;
  const manifest = join(home, "package.xml");
  const declared = existsSync(manifest) ? /<name>\s*(\w+)\s*<\/name>/.exec(readSource(manifest).text)?.[1] : undefined;
  const fromFolder = basename(home).replace(/\W/g, "_");
  return `${declared ?? fromFolder.replace(/^(?![A-Za-z])/, "ros")}/${leaf}`;
}

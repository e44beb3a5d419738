import type { Place } from "../diagnostics/diagnostic.js";

/** One element of a scenario. Without its places it is plain JSON, which is how it reaches the federates. */
export interface Section {
  readonly name: string;
  readonly entries: Entry[];
  readonly children: Section[];
  readonly place?: Place;
}

/** One value of a scenario. It has no places when it came from the command line. */
export interface Entry {
  readonly name: string;
  readonly text: string;
  readonly namePlace?: Place;
  readonly place?: Place;
}

/** Keys ignore letter case. */
export function sameName(a: string, b: string): boolean {
  return a === b || a.toLowerCase() === b.toLowerCase();
}

export function childrenNamed(section: Section | undefined, name: string): Section[] {
  return section?.children.filter((child) => sameName(child.name, name)) ?? [];
}

export function entryNamed(section: Section | undefined, name: string): Entry | undefined {
  return section?.entries.find((entry) => sameName(entry.name, name));
}

/** Splits `tank.width` into the section's path and the name. */
export function splitKey(key: string): [path: string, name: string] {
  const dot = key.lastIndexOf(".");
  return [key.slice(0, Math.max(dot, 0)), key.slice(dot + 1)];
}

export function joinKey(path: string, name: string): string {
  return path ? `${path}.${name}` : name;
}

/**
 * Follows a path such as `tank.obstacle.2`, where a number picks one of several like-named elements.
 * With `create`, an element that is missing is added, if it is the next of its name.
 */
export function sectionAt(root: Section, path: string, create = false): Section | undefined {
  let section: Section | undefined = root;
  const parts = path ? path.split(".") : [];
  for (let i = 0; section && i < parts.length; i++) {
    const name = parts[i];
    const index = /^\d+$/.test(parts[i + 1] ?? "") ? Number(parts[++i]) - 1 : 0;
    const siblings = childrenNamed(section, name);
    if (create && index === siblings.length) {
      siblings.push({ name, entries: [], children: [] });
      section.children.push(siblings[index]);
    }
    section = siblings[index];
  }
  return section;
}

/** A section and all below it, each with the path that `sectionAt` finds it by. */
export function sectionsIn(section: Section, path = ""): [path: string, section: Section][] {
  const counts = new Map<string, number>();
  const below = section.children.flatMap((child) => {
    const number = (counts.get(child.name.toLowerCase()) ?? 0) + 1;
    counts.set(child.name.toLowerCase(), number);
    return sectionsIn(child, joinKey(path, number > 1 ? `${child.name}.${number}` : child.name));
  });
  return [[path, section], ...below];
}

/** Sets a value as `--set` does. Returns false if the key numbers an element that is not there. */
export function setEntry(root: Section, key: string, text: string): boolean {
  const [path, name] = splitKey(key);
  const section = sectionAt(root, path, true);
  if (!section) return false;
  const index = section.entries.findIndex((entry) => sameName(entry.name, name));
  if (index < 0) section.entries.push({ name, text });
  else section.entries[index] = { name, text };
  return true;
}

export function withoutPlaces({ name, entries, children }: Section): Section {
  return { name, entries: entries.map(({ name, text }) => ({ name, text })), children: children.map(withoutPlaces) };
}

/** The items of a list that is written with spaces, commas or semicolons between them. */
export function wordsOf(text = ""): string[] {
  return text.split(/[\s,;]+/).filter(Boolean);
}

/** Where a stretch of an attribute's value is written. The value has lost its outer spaces, and `&lt;` is one character. */
export function partOfValue({ source, offset, length }: Place, { from, to }: { from: number; to: number }): Place {
  const written = source.text.slice(offset, offset + length).trimStart();
  const starts = [...written.matchAll(/&#?\w+;|\r\n|[^]/g)].map(({ index }) => index);
  const at = (index: number): number => starts[index] ?? written.length;
  return { source, offset: offset + length - written.length + at(from), length: at(to) - at(from) };
}

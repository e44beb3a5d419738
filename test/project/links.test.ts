import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { root } from "../support/files.js";

const FOLDERS = ["docs", "foms", "helpers", "scenarios", "schemas", "src", "test"];
const pages = [
  ...readdirSync(root),
  ...FOLDERS.flatMap((name) => readdirSync(join(root, name), { recursive: true }).map((path) => `${name}/${path}`)),
]
  .map((path) => path.replaceAll("\\", "/"))
  .filter((path) => path.endsWith(".md"));

const proseOf = (page) => readFileSync(join(root, page), "utf8").replace(/^ *```[^]*?^ *```/gm, "");

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page) {
  const anchors = new Set();
  for (const [, heading] of proseOf(page).matchAll(/^#+ +(.*)/gm)) {
    const words = heading.replace(/\]\(.*?\)/g, "").toLowerCase();
    const slug = words.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-");
    let anchor = slug;
    for (let count = 1; anchors.has(anchor); count++) anchor = `${slug}-${count}`;
    anchors.add(anchor);
  }
  return anchors;
}

const links = pages.flatMap((page) => {
  const text = proseOf(page).replace(/`[^`\n]*`/g, "");
  const targets = [...text.matchAll(/\]\(([^)\s]+)/g)].map(([, target]) => target);
  return targets
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [path, anchor] = decodeURI(target).split("#");
      return { page, file: path ? posix.join(posix.dirname(page), path) : page, anchor, name: `${page}: ${target}` };
    });
});

test("every relative link and anchor of the Markdown files resolves", () => {
  expect(links.length).toBeGreaterThan(100);
  const broken = links.filter(
    ({ file, anchor }) =>
      !existsSync(join(root, file)) || (anchor && file.endsWith(".md") && !anchorsOf(file).has(anchor)),
  );
  expect(broken.map(({ name }) => name)).toEqual([]);
});

test("the pages in the package link only to files in the package", () => {
  const { files } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const isPacked = (file) =>
    [...files, "README.md", "LICENSE", "package.json"].some((each) => `${file}/`.startsWith(`${each}/`));
  expect(links.filter(({ page, file }) => isPacked(page) && !isPacked(file)).map(({ name }) => name)).toEqual([]);
});

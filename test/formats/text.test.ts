import { join } from "node:path";
import { expect, test } from "vitest";
import { TextFile } from "../../src/formats/csv/text-file.js";
import { decodeSource } from "../../src/formats/source.js";
import { decodeText, encodeLike } from "../../src/formats/text.js";
import { filesAt } from "../../src/launcher/paths.js";
import { folder } from "../support/files.js";

const FORMS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a BOM": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE": (text) => Buffer.from(text, "utf16le"),
  "UTF-16 LE with a BOM": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(text, "utf16le").swap16(),
  "UTF-16 BE with a BOM": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};
const WORDS = ["é", "café", "Müller", "µm", "°C", "m²", "± 2", "São João", "Ærø", "Größe", "BMI", "ID3", "MZ"];
const SAMPLES = WORDS.flatMap((word) => [
  `name\n${word}`,
  `${word},x\n1,2\n`,
  `time;x;y;${word}\r\n0;1,5;2,5;3\r\n`,
  `t,x,y\n${"1,2.5,3.25\n".repeat(400)}${word},1,2\n`,
  `{"name":"${word}"}`,
  `<a b="${word}"/>`,
  `<?xml version="1.0" encoding="UTF-8"?><a b="${word}"/>`,
  `<?xml version="1.0" encoding="ISO-8859-1"?><a b="${word}"/>`,
]);

test.each(Object.entries(FORMS))("short files in %s are read, and an edit is written in the same way", (name, form) => {
  // Big-endian UTF-16 may come back little-endian.
  const saved = [form, FORMS[name.replace("BE", "LE")]];
  for (const text of SAMPLES) {
    expect(decodeText(form(text))).toBe(text);
    expect(saved.map((each) => each(text + text))).toContainEqual(encodeLike(form(text), text + text));
  }
});

test.each(Object.entries(FORMS))("a long file in %s is read in blocks, with its first accent at the end", (_, form) => {
  const text = `frame,x,y\r\n${"1,2,3\r\n".repeat(30_000)}Zoë,2,3\r\n`;
  const lines = [...new TextFile(join(folder({ "a.csv": form(text) }), "a.csv")).lines()];
  expect(lines.map((line) => line.text).join("")).toBe(text);
  expect(lines.at(-1).block.offset).toBeGreaterThan(0);
});

test("Latin-1 means Windows-1252, and text that it cannot hold is not written", () => {
  expect(decodeText(Buffer.from([0x80, 0x35, 0x92]))).toBe("€5’");
  expect(encodeLike(Buffer.from("é", "latin1"), "é魚")).toBeUndefined();
});

test("only a star is special in a pattern of files", () => {
  const names = ["a (1) [x].csv", "A (2) [x].CSV", "!b{1,2}+é.csv", ".a (3) [x].csv", "a 4 x.csv"];
  const path = folder(Object.fromEntries(names.map((name) => [name, ""])));
  const found = (pattern) => filesAt(join(path, pattern)).map((each) => each.slice(path.length + 1));
  expect(found("*a (*) [x].csv")).toEqual(["A (2) [x].CSV", "a (1) [x].csv"]);
  expect(found("!b{1,2}+É*")).toEqual(["!b{1,2}+é.csv"]);
  expect(found("**.csv")).toHaveLength(4);
  expect(found("?*")).toEqual([]);
});

test("an edit keeps the encoding that an XML declaration names", () => {
  const head = '<?xml version="1.0" encoding="ISO-8859-2"?>';
  const original = Buffer.from(`${head}<a>\xb3</a>`, "latin1");
  expect(decodeText(original)).toBe(`${head}<a>ł</a>`);
  expect(encodeLike(original, `${head}<b>łł</b>`)).toEqual(Buffer.from(`${head}<b>\xb3\xb3</b>`, "latin1"));
});

test.each([
  ["windows-1251", [0xf0, 0xfb, 0xe1, 0xe0], "рыба"],
  ["Shift_JIS", [0x8b, 0x9b], "魚"],
  ["ISO-8859-15", [0x35, 0xa4], "5€"],
  ["ISO-8859-2", [0xc5, 0x82], "ł"],
])("a file that declares %s is read so, unless it was saved again as UTF-8", (name, bytes, word) => {
  const [head, tail] = [`<?xml version="1.0" encoding="${name}"?><a>`, "</a>"];
  expect(decodeText(Buffer.from([...Buffer.from(head), ...bytes, ...Buffer.from(tail)]))).toBe(head + word + tail);
});

test("bytes that are no text, and an encoding that cannot be read, are refused by name", () => {
  const noise = Buffer.from(Array.from({ length: 2000 }, (_, index) => ((index * 167) % 255) + 1));
  for (const bytes of [noise, Buffer.from('<?xml version="1.0" encoding="ISO-2022-KR"?><a/>')])
    expect(() => decodeSource("a.xml", bytes)).toThrow("a.xml: error: this is not a text file");
});

import { expect, test } from "vitest";
import { addElement } from "../../src/project/scenario-edits.js";

test.each([
  ["<scenario/>", undefined, "<scenario>\n  <a/>\n</scenario>"],
  ["<scenario>\n</scenario>\n<!-- <b></b> -->", undefined, "<scenario>\n  <a/>\n</scenario>\n<!-- <b></b> -->"],
  [
    "<scenario>\n  <fom/> <!-- its own -->\n  <!-- the tank's -->\n  <tank/>\n</scenario>",
    "fom",
    "<scenario>\n  <fom/> <!-- its own -->\n  <a/>\n  <!-- the tank's -->\n  <tank/>\n</scenario>",
  ],
])("an element is added to %j, clear of its comments", (text, beside, edited) => {
  expect(addElement({ file: "scenario.xml", text }, "<a/>", beside).text).toBe(edited);
});

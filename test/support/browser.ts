import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { expect } from "vitest";

/** Playwright's and vitest's own limits are too short for a busy machine. */
const PATIENCE = 90_000;

export const eventually = (read) => expect.poll(read, { timeout: PATIENCE });

/** The chromium on the PATH. The caller closes it. */
export function openBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((each) => join(each, "chromium"))
    .find(existsSync);
  return chromium.launch({ executablePath, args: ["--disable-quic", "--enable-unsafe-swiftshader"] });
}

/** A page that shares no storage with another. */
export async function openPage(browser, options) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(PATIENCE);
  return page;
}

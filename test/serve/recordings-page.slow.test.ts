import { readFileSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BROWSERS, eventually, openBrowser, openPage } from "../support/browser.js";
import { folder, lacksProgram } from "../support/files.js";
import { circlingFish } from "./recording-support.js";
import { served } from "./support.js";

const MARKUP = `<img src=x onerror="document.title='run'">.csv`;

const shows = (page, selector, text) => eventually(() => page.innerText(selector)).toContain(text);
const button = (page, name) => page.locator("#section-recordings").getByRole("button", { name, exact: true });
const box = (page, label) => page.locator("#section-recordings").getByLabel(label, { exact: true });
const picture = (page, name) => page.getByRole("img", { name }).evaluate((canvas) => canvas.toDataURL());
const commandHas = (page, text) => shows(page, "#rec-report-command code", text);

async function type(page, label, text) {
  await box(page, label).fill(text);
  await page.keyboard.press("Enter");
}

function drop(page, files) {
  return page.evaluate((all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, text] of Object.entries(all)) dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
  }, files);
}

const isRead = (page) => eventually(() => page.getAttribute("#rec-picture canvas", "aria-busy")).toBe("false");

/** Clicks the picture, at shares of its height from its middle. */
async function clickAt(page, ...places) {
  for (const [across, down] of places) {
    const { x, y, width, height } = await page.locator("#rec-picture canvas").boundingBox();
    await page.mouse.click(x + width / 2 + across * height, y + (0.5 + down) * height);
  }
}

describe.each(BROWSERS)("the recordings in %s", (program) => {
  const lacks = lacksProgram(program, "--version");
  let browser;
  beforeAll(async () => {
    browser = lacks ? undefined : await openBrowser(program);
  });
  afterAll(() => browser?.close());

  async function open() {
    const [{ url }, faults] = [await served(folder()), []];
    const page = await openPage(browser, { viewport: { width: 1280, height: 900 }, colorScheme: null });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => /Content.Security/.test(line.text()) && faults.push(line.text()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    await page.waitForSelector("#section-models");
    return page;
  }

  test.skipIf(lacks)("lead from a dropped file, by its scale and tank, to a fitted model", async () => {
    const page = await open();
    await drop(page, { [MARKUP]: circlingFish(320) });
    await shows(page, "#rec-name", MARKUP);
    await shows(page, "#rec-quality-summary", "1 gap, 1 jump, 0 likely swaps. Cleaning: removed 1 jump, filled 2 gaps");
    await isRead(page);
    const start = await picture(page, "The recorded tracks");
    await eventually(() => picture(page, "The recorded tracks")).not.toBe(start);
    await button(page, "Pause").click();

    // The tracks are 400 pixels high, and fill 0.8 of the picture's height.
    await button(page, "Mark a length").click();
    await clickAt(page, [0, -0.3], [0, 0.3]);
    await page.keyboard.type("30,0 cm");
    await page.keyboard.press("Enter");
    await shows(page, "#rec-facts", "in cm");
    const [length, pixels] = (await box(page, "Scale").inputValue()).split("/").map(parseFloat);
    expect([length, pixels / 100]).toEqual([30, expect.closeTo(3, 1)]);
    await isRead(page);
    await button(page, "Draw the tank").click();
    await clickAt(page, [-0.5, 0.42], [0.5, -0.42]);
    const corners = await Promise.all([1, 2].map((at) => box(page, `Corner ${at} x`).inputValue()));
    expect(corners.map(Number)).toEqual([expect.closeTo(25, 0), expect.closeTo(75, 0)]);
    await isRead(page);
    // Once it is saved, the tank of 50 by 42 cm fills the picture. Its first corner is dragged 3 cm to the right.
    await commandHas(page, `--tank '${corners[0]} `);
    const { x, y, width, height } = await page.locator("#rec-picture canvas").boundingBox();
    const zoom = 0.8 * Math.min(width, height / 0.84);
    await page.mouse.move(x + (width - zoom) / 2, y + (height + 0.84 * zoom) / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 - 0.44 * zoom, y + (height + 0.84 * zoom) / 2);
    await page.mouse.up();
    corners[0] = await box(page, "Corner 1 x").inputValue();
    expect(Number(corners[0])).toBeCloseTo(28, 0);

    await button(page, "Description").click();
    await commandHas(page, `--tank '${corners[0]} `);
    await page.waitForSelector("#rec-description iframe");
    const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("summary.csv").click()]);
    expect(readFileSync(await download.path(), "utf8")).toContain("cm/s");

    await button(page, "Model").click();
    if (program === "chromium") {
      await button(page, "Fit a model").click();
      await eventually(() => page.innerText("#rec-fit-status")).toMatch(/^\d+ of 2000 runs, .+ left$/);
      await button(page, "Cancel").click();
      await shows(page, "#rec-fit-status", "The fit was stopped");
    }
    await page.getByText("For the next fit").click();
    await box(page, "Runs").fill("10");
    await page.click("#rec-fit");
    await shows(page, "#rec-estimates", "Kick duration");
    await shows(page, "#rec-fit-notes", "Raise “Runs”.");
    for (const name of ["The real fish", "The simulated fish"]) {
      const seen = new Set();
      await eventually(async () => seen.add(await picture(page, name)).size).toBeGreaterThan(2);
    }
    if (program !== "chromium") return;

    await button(page, "Start a study").click();
    await eventually(() => page.inputValue("#scenario")).toContain("fitted to");
    await page.goBack();
    await button(page, "Open in the visualizer").dblclick();
    await page.waitForSelector("#section-models iframe");
    expect(await page.locator("#model-tabs a").count()).toBe(2);
    await page.goBack();
    await button(page, "Tracks").click();
    await box(page, "Remove jumps").uncheck();
    await button(page, "Model").click();
    await shows(page, "#rec-outdated", "another scale, tank or cleaning");
    expect(await page.isVisible("#rec-estimates")).toBe(false);
    await button(page, "Go back to its settings").click();
    await page.waitForSelector("#rec-estimates");
  });

  if (program !== "chromium") return;

  test.skipIf(lacks)("take answers, lengths and tanks from the keyboard, and keep them", async () => {
    const page = await open();
    await page.setInputFiles("#rec-files", join(folder({ "a.csv": circlingFish(60, "frame,id,Quer,Hoch") }), "a.csv"));
    await shows(page, "#rec-problem", "“x column” and “y column”");
    await type(page, "x column", "Quer");
    await type(page, "y column", "Hoch");
    await shows(page, "#rec-facts", "3 animals · 60 frames");
    await button(page, "Pause").click();
    await type(page, "Frames per second", "29,97");
    await shows(page, "#rec-facts", "29.97 frames per second");
    await type(page, "Frames per second", "0");
    await shows(page, "#rec-recordedFps-fault", "Frames per second:");
    expect(await box(page, "Frames per second").inputValue()).toBe("29.97");

    await page.getByText("Its ends").click();
    for (const [label, text] of Object.entries({ "From x": "200", "From y": "0", "To x": "800", "To y": "0" }))
      await type(page, label, text);
    await type(page, "Real length", "600 mm");
    await shows(page, "#rec-scale-meaning", "is 0.1 cm");
    await isRead(page);
    await box(page, "Shape").selectOption("circle");
    for (const [label, text] of Object.entries({ "Centre x": "50", "Centre y": "40", Radius: "22,5" }))
      await type(page, label, text);
    await commandHas(page, "--scale '600/600 mm' --clean --tank 'circle 50 40 22.5'");
    expect(await page.isVisible("#rec-outside")).toBe(false);
    await type(page, "Radius", "17,5");
    await eventually(() => page.innerText("#rec-outside")).toMatch(/^3\d% of the positions lie outside the tank/);
    await type(page, "Radius", "22,5");
    await commandHas(page, "--tank 'circle 50 40 22.5'");
    await type(page, "Scale", "0.2");
    await eventually(() => box(page, "Radius").inputValue()).toBe("45");
    await isRead(page);

    await box(page, "Shape").selectOption("polygon");
    await button(page, "Draw the tank").click();
    await clickAt(page, [-0.4, 0.3], [0.4, -0.3], [0.4, 0.3], [-0.4, -0.3]);
    await button(page, "Finish").click();
    await shows(page, "#rec-tank-fault", "Not applied. The tank's walls cross.");
    await button(page, "Drop the last").click();
    await type(page, "Corner 3 x", "170");
    await commandHas(page, ", 170 ");
    await page.reload();
    await eventually(() => box(page, "Corner 3 x").inputValue()).toBe("170");

    const [download] = await Promise.all([page.waitForEvent("download"), page.click("#rec-save-tracks")]);
    expect(
      readFileSync(await download.path(), "utf8")
        .trim()
        .split("\n"),
    ).toHaveLength(1 + 3 * 60);
    const unlabelled = await page.$$eval("#section-recordings :is(input, select, progress)", (all) =>
      all.filter((each) => each.labels.length === 0 && !each.ariaLabel).map((each) => each.outerHTML),
    );
    expect(unlabelled).toEqual([]);
    await button(page, "Remove").click();
    await page.getByRole("button", { name: "Remove it" }).click();
    await eventually(() => page.locator("#rec-list a").count()).toBe(0);
  });

  test.skipIf(lacks)("come from a session's folder or several files, and not from one that is too large", async () => {
    const page = await open();
    const home = folder({
      "session/session.json": JSON.stringify({ roi_list: ["+ Polygon [[0, 0], [9, 0], [9, 9]]"] }),
      "session/trajectories/trajectories_csv/trajectories.csv": "time,x1,y1,x2,y2\n0,5,1,7,5\n0.1,6,1,8,5\n",
      "session/identification_images/images.h5": "",
      "large.csv": "",
    });
    truncateSync(join(home, "session/identification_images/images.h5"), 3e9);
    truncateSync(join(home, "large.csv"), 3e9);
    await page.setInputFiles("#rec-files", join(home, "large.csv"));
    await shows(page, "#rec-refusal", "large.csv is too large. A recording can have 2 GB");
    await page.setInputFiles("#rec-folder", join(home, "session"));
    await shows(page, "#rec-notes", "The tank is the session's region of interest.");

    const files = { "fish0.csv": "frame,x,y\n0,1,1\n1,2,1\n", "fish1.csv": "frame,x,y\n0,5,5\n1,6,5\n2,7,5\n" };
    await drop(page, files);
    await page.getByRole("button", { name: "The animals of one group, at the same time" }).click();
    await shows(page, "#rec-facts", "2 animals · 3 frames");
    await drop(page, files);
    await page.getByRole("button", { name: "A trial each" }).click();
    await shows(page, "#rec-facts", "1 animal · 3 frames");
    await eventually(() => page.locator("#rec-list b").allInnerTexts()).toEqual([
      "fish1.csv",
      "fish0.csv",
      "fish0",
      "session",
    ]);
  });
});

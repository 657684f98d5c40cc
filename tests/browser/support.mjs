// A grader that serves a scratch workspace, and a page of headless Chromium on it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const repository = path.resolve(import.meta.dirname, "../..");
const grader = process.env.GRADER ?? path.join(repository, "target/debug/grader");
const onPath = process.env.PATH.split(path.delimiter).flatMap((folder) =>
  ["chromium", "chromium-browser", "google-chrome"].map((name) => path.join(folder, name)),
);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file)),
  args: ["--disable-quic"],
});
after(() => browser.close());

export const read = (file) => fs.readFileSync(path.join(repository, file), "utf8");

/**
 * Serves a new workspace that holds `files`, or with no `language`, an empty folder. Any error in the
 * page, or request elsewhere, fails the test.
 */
export async function serve(test, exercise, language, files = {}) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "grader-"));
  const folder = path.join(scratch, "work");
  const env = { ...process.env, GRADER_CACHE: path.join(repository, "target/tmp/cache"), GRADER_DATA: scratch };
  if (language) execFileSync(grader, ["start", exercise, folder, "--lang", language], { env });
  else fs.mkdirSync(folder);
  const write = (file, text) => fs.writeFileSync(path.join(folder, file), text);
  Object.entries(files).forEach(([file, text]) => write(file, text));

  const context = await browser.newContext({ viewport: { width: 1280, height: 860 } });
  context.setDefaultTimeout(120_000);
  const problems = [];
  let server, address;
  test.after(async () => {
    await context.close();
    server.kill();
    fs.rmSync(scratch, { recursive: true });
    assert.deepEqual(problems, []);
  });
  context.on("weberror", (error) => problems.push(error.error().message));
  // Some tests cut the connection.
  context.on("console", (message) => message.type() === "error" && !message.text().includes("net::ERR") && problems.push(message.text()));
  context.on("request", (request) => request.url().startsWith(address.origin) || problems.push(request.url()));

  const newTab = async (name) => {
    const page = await context.newPage();
    await page.goto(name ? `${address.origin}/${name}${address.search}` : address.href);
    return page;
  };
  const start = async () => {
    server = spawn(grader, ["serve", "--port", "0", "--seed", "1"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
    const [line] = await once(readline.createInterface(server.stdout), "line");
    address = new URL(line.split(" ")[1]);
  };
  /** Closes every tab, and starts the server again. */
  const restart = async () => {
    await Promise.all(context.pages().map((page) => page.close()));
    server.kill();
    await once(server, "exit");
    await start();
  };
  await start();
  return { page: await newTab(), newTab, restart, write, saved: (file) => fs.readFileSync(path.join(folder, file), "utf8") };
}

export const tab = (page, name) => page.getByRole("link", { name }).click();

export const solution = (exercise) => read(`exercises/${exercise}/rust/solution/src/${exercise}.rs`);

/** Marks a class that has handed in `files`, and opens its report as it would be printed. */
export async function printedReport(test, exercise, files) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "grader-"));
  const env = { ...process.env, GRADER_CACHE: path.join(repository, "target/tmp/cache") };
  fs.mkdirSync(path.join(cwd, "class"));
  Object.entries(files).forEach(([file, text]) => fs.writeFileSync(path.join(cwd, "class", file), text));
  execFileSync(grader, ["grade", exercise, "class", "--out", "out", "--allow-unconfined"], { cwd, env });
  const page = await browser.newPage({ viewport: { width: 400, height: 860 } });
  test.after(async () => {
    await page.close();
    fs.rmSync(cwd, { recursive: true });
  });
  await page.setContent(fs.readFileSync(path.join(cwd, "out/report.html"), "utf8"));
  await page.emulateMedia({ media: "print" });
  return page;
}

/** Does something that makes a move, and waits until the page shows the result. */
export async function moving(page, act) {
  const board = await page.locator("#board > *").first().elementHandle();
  await act();
  await page.waitForFunction((old) => !old.isConnected, board);
}

export const press = (page, name) => moving(page, () => page.getByRole("button", { name, exact: true }).click());

export const shows = (page, selector, text) => page.locator(selector, { hasText: text }).first().waitFor();

/** Fails if the page scrolls sideways at either width. With SCREENSHOTS set to a folder, keeps pictures in each theme. */
export async function picture(page, name) {
  const size = page.viewportSize();
  for (const [colorScheme, width] of [["light", 390], ["dark", 390], ["dark", 1280], ["light", 1280]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    assert.equal(await page.evaluate("document.documentElement.scrollWidth"), width, name);
    if (!process.env.SCREENSHOTS) continue;
    const file = path.join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${width}.png`);
    await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
  }
  await page.setViewportSize(size);
}

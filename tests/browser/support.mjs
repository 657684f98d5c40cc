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

/** Serves a new workspace that holds `files`. Any error in the page, or request elsewhere, fails the test. */
export async function serve(test, exercise, language, files = {}) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "grader-"));
  const folder = path.join(scratch, "work");
  const env = { ...process.env, GRADER_CACHE: path.join(repository, "target/tmp/cache"), GRADER_DATA: scratch };
  execFileSync(grader, ["start", exercise, folder, "--lang", language], { env });
  const write = (file, text) => fs.writeFileSync(path.join(folder, file), text);
  Object.entries(files).forEach(([file, text]) => write(file, text));

  const server = spawn(grader, ["serve", "--port", "0"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  const context = await browser.newContext({ viewport: { width: 1200, height: 860 } });
  const problems = [];
  test.after(async () => {
    await context.close();
    server.kill();
    fs.rmSync(scratch, { recursive: true });
    assert.deepEqual(problems, []);
  });
  const [line] = await once(readline.createInterface(server.stdout), "line");
  const address = new URL(line.split(" ")[1]);
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().startsWith(address.origin) || problems.push(request.url()));
  await page.goto(address.href);
  return { page, write, saved: (file) => fs.readFileSync(path.join(folder, file), "utf8") };
}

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

/** With SCREENSHOTS set to a folder, keeps a picture of the page in each theme, and a narrow one. */
export async function picture(page, name) {
  if (!process.env.SCREENSHOTS) return;
  for (const [colorScheme, width] of [["light", 390], ["dark", 1200], ["light", 1200]]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 860 });
    const file = path.join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${width}.png`);
    await page.screenshot({ path: file, fullPage: true, animations: "disabled" });
  }
}

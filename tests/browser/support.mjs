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

/** A browser profile in which any error in a page, or request to another origin, fails the test. */
async function strictContext(test, origin) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 860 } });
  context.setDefaultTimeout(120_000);
  const problems = [];
  test.after(async () => {
    await context.close();
    assert.deepEqual(problems, []);
  });
  context.on("weberror", (error) => problems.push(error.error().message));
  // Some tests cut the connection.
  context.on("console", (message) => message.type() === "error" && !message.text().includes("net::ERR") && problems.push(message.text()));
  // The browser's PDF viewer loads its own parts.
  context.on("request", (request) => request.url().startsWith(origin()) || request.url().startsWith("chrome") || problems.push(request.url()));
  return context;
}

/** A scratch folder that holds `files`, and ways to run the grader there. Servers are stopped when the test ends. */
export function scratch(test, files = {}) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), "grader-"));
  const cwd = path.join(root, "work");
  const env = { ...process.env, GRADER_CACHE: path.join(repository, "target/tmp/cache"), GRADER_DATA: root };
  const servers = [];
  test.after(() => {
    servers.forEach((server) => server.kill("SIGKILL"));
    fs.rmSync(root, { recursive: true });
  });
  const write = (file, content) => {
    fs.mkdirSync(path.dirname(path.join(cwd, file)), { recursive: true });
    fs.writeFileSync(path.join(cwd, file), content);
  };
  fs.mkdirSync(cwd);
  Object.entries(files).forEach(([file, content]) => write(file, content));
  return {
    write,
    saved: (file) => fs.readFileSync(path.join(cwd, file), "utf8"),
    run: (...words) => execFileSync(grader, words, { cwd, env, encoding: "utf8" }),
    async listen(...words) {
      const server = spawn(grader, [...words, "--port", "0"], { cwd, env, stdio: ["ignore", "pipe", "inherit"] });
      servers.push(server);
      const [line] = await once(readline.createInterface(server.stdout), "line");
      const stop = () => Promise.all([once(server, "exit"), server.kill("SIGINT")]);
      return { address: new URL(line.split(" ")[1]), stop };
    },
  };
}

/** Opens the review page of the gradebook `out`, in a server and a browser profile of the marker's own. */
export async function reviewAs(test, folder, marker) {
  const { address, stop } = await folder.listen("review", "out", "--browser", "--as", marker);
  const page = await (await strictContext(test, () => address.origin)).newPage();
  await page.goto(address.href);
  return { page, address, stop };
}

/** Serves a new workspace that holds `files`, or with no `language`, an empty folder. */
export async function serve(test, exercise, language, files = {}) {
  let address, stop;
  const context = await strictContext(test, () => address.origin);
  const { write, saved, run, listen } = scratch(test);
  if (language) run("start", exercise, ".", "--lang", language);
  Object.entries(files).forEach(([file, text]) => write(file, text));

  const newTab = async (name) => {
    const page = await context.newPage();
    await page.goto(name ? `${address.origin}/${name}${address.search}` : address.href);
    return page;
  };
  const start = async () => {
    ({ address, stop } = await listen("serve", "--seed", "1"));
  };
  /** Closes every tab, and starts the server again. */
  const restart = async () => {
    await Promise.all(context.pages().map((page) => page.close()));
    await stop();
    await start();
  };
  await start();
  return { page: await newTab(), newTab, restart, write, saved };
}

export const tab = (page, name) => page.getByRole("link", { name }).click();

export const solution = (exercise) => read(`exercises/${exercise}/rust/solution/src/${exercise}.rs`);

/** Marks a class that has handed in `files`, and opens its report as it would be printed. */
export async function printedReport(test, exercise, files) {
  const { write, saved, run } = scratch(test);
  Object.entries(files).forEach(([file, text]) => write(`class/${file}`, text));
  run("grade", exercise, "class", "--out", "out", "--allow-unconfined");
  const page = await browser.newPage({ viewport: { width: 400, height: 860 } });
  test.after(() => page.close());
  await page.setContent(saved("out/report.html"));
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

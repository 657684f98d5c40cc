import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { moving, picture, press, printedReport, read, repository, serve, shows, solution, tab } from "./support.mjs";

test("marks follow each save, through a hang, and a failure is replayed", async (t) => {
  const { page, write } = await serve(t, "wheel", "rust", { "src/wheel.rs": solution("wheel") });
  await shows(page, "#score", "10/10");
  await shows(page, "#summary table", "✓");
  await press(page, "Scramble");
  await press(page, "Two-player game");
  await press(page, "Play to the end");
  await shows(page, "#happened", /won by|tie/);
  await picture(page, "wheel");

  write("src/wheel.rs", solution("wheel").replace("let mut hand", "while std::hint::black_box(true) {} let mut hand"));
  await tab(page, "Brief");
  await shows(page, ".prose h1", "Game Wheel");
  await picture(page, "brief");
  await shows(page, "#score", "5/10");
  await tab(page, "Marks");
  write("src/wheel.rs", read("exercises/wheel/samples/wrong/no-tie.rs"));
  await shows(page, "#score", "9/10");
  await picture(page, "marks");

  await page.getByRole("button", { name: "Replay this failure" }).click();
  await shows(page, "#happened", "Replaying");
  await press(page, "Step to the end");
  await shows(page, ".breach", "It's a tie!");
  await picture(page, "replay");
  write("src/wheel.rs", solution("wheel").replace("It's a tie!", "It's a draw!"));
  await shows(page, "#happened", "Picked up your edit");
  assert.doesNotMatch(await page.textContent("#happened"), /Replaying/);
  write("src/wheel.rs", read("exercises/wheel/samples/wrong/no-tie.rs"));
  await tab(page, "Exercises");
  await shows(page, ".cards", "Last time you had 9/10.");
  await picture(page, "lobby");
});

test("an instructor's own exercise has its calls, brief, marks and questions", async (t) => {
  const { page } = await serve(t, path.join(repository, "fixtures/exercises/types"), "python");
  await shows(page, "#board", "factorial");
  await page.getByLabel("Call a function").fill('count_words("<b> <b>")');
  await moving(page, () => page.keyboard.press("Enter"));
  await shows(page, "#board", '{"<b>": 2}');
  await shows(page, "#score", "0/");
  await picture(page, "own");
  await tab(page, "Questions");
  await shows(page, "section .marks", "0/1");
  assert.equal(await page.locator("textarea").count(), 1);
});

test("the class report prints its closed folds, and clips no long line", async (t) => {
  const code = read("exercises/road/samples/wrong/assigns.py");
  const page = await printedReport(t, "road", { "ann.py": code });
  const folded = page.locator("details pre").first();
  assert.ok(await folded.evaluate((block) => block.checkVisibility()));
  const isWhole = await folded.evaluate((block) => {
    block.textContent = "[1,2,3]".repeat(100);
    return block.scrollWidth <= block.clientWidth;
  });
  assert.ok(isWhole);
});

test("a failure's line is found, and its trace is stepped through with a slider", async (t) => {
  const wrong = read("exercises/race/python/solution/race.py").replace("if items[i] > items[i + 1]:", "if items[i] < items[i + 1]:  # <b>");
  const { page, write } = await serve(t, "race", "python", { "race.py": wrong });
  await tab(page, "Marks");
  await page.getByRole("button", { name: "Find the line" }).first().click();
  await shows(page, "#why", "Changing line 12 is enough.");
  await page.getByRole("button", { name: "Show what sort of change" }).click();
  await shows(page, "#why", "Look at the comparison.");

  await page.getByLabel("Or type a move to trace").fill("try bubble 1 2 3");
  await page.keyboard.press("Enter");
  await shows(page, "#trace", "try bubble 1 2 3");
  await page.locator(".source li").nth(13).click();
  await shows(page, ".source [aria-current]", "swapped = True");
  assert.deepEqual(await page.locator(".items mark").allTextContents(), ["2", "1"]);
  assert.equal(await page.locator(".source b").count(), 0);
  await picture(page, "trace");
  await page.getByRole("slider").press("ArrowLeft");
  await shows(page, ".source [aria-current]", "items[i], items[i + 1] =");
  await page.getByRole("slider").press("End");
  await shows(page, "#step", "returns [3, 2, 1]");

  write("race.py", read("exercises/race/python/solution/race.py"));
  await shows(page, "#trace", "Your code has changed.");
  await page.getByRole("button", { name: "Find the line" }).click();
  await shows(page, "#why", "No public check on your code fails.");
});

import assert from "node:assert/strict";
import path from "node:path";
import test from "node:test";

import { moving, picture, press, printedReport, read, repository, serve, shows } from "./support.mjs";

const solution = (exercise) => read(`exercises/${exercise}/rust/solution/src/${exercise}.rs`);
const tab = (page, name) => page.getByRole("link", { name }).click();

test("a whole game of pegs is won by clicks, whose pixels reach the student's code", async (t) => {
  const chatty = solution("pegs").replaceAll(/fn mouse_clicked.*\{/g, '$& println!("<b>at</b> {x},{y}");');
  const { page } = await serve(t, "pegs", "rust", { "src/pegs.rs": chatty });
  await shows(page, "#state", "PegFirstClickState");
  const hole = (number) => page.locator(`[data-move="click ${number}"]`);

  const corner = await page.locator(".pegs").evaluate((board) => {
    const { x, y } = new DOMPoint(100, 60).matrixTransform(board.getScreenCTM());
    return { x: Math.round(x), y: Math.round(y) };
  });
  await moving(page, () => page.mouse.click(corner.x, corner.y));
  await shows(page, "#happened pre", "<b>at</b> 100,60");

  for (let clicks = 0; (await page.textContent("#state")) !== "PegGameOverState"; clicks++) {
    assert.ok(clicks < 30);
    await press(page, "Hint");
    const best = (await page.textContent("#happened")).match(/click (\d+)/)[1];
    await moving(page, () => hole(best).click());
    if (clicks === 1) await picture(page, "pegs");
  }
  await shows(page, "#happened", "That is a win!");
  assert.equal(await page.locator(".pegs .peg").count(), 1);

  await press(page, "Undo");
  assert.equal(await page.locator(".pegs .peg").count(), 2);
  await press(page, "Restart");
  await hole(4).focus();
  await moving(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.locator(":focus").getAttribute("aria-label"), "Hole 4: empty");
});

test("a race is picked, bet on and settled", async (t) => {
  const { page } = await serve(t, "race", "python", { "race.py": read("exercises/race/python/solution/race.py") });
  await shows(page, "#points", "500");
  await press(page, "Fewest operations");
  await page.getByLabel("Numbers to sort").fill("300");
  await press(page, "merge");
  await page.getByLabel("Bet on merge").fill("150");
  await moving(page, () => page.keyboard.press("Enter"));
  assert.equal(await page.textContent("#points"), "800");
  await shows(page, "#happened", "The winner is merge.");
  await shows(page, "#score", "20/20");
  await picture(page, "race");

  await press(page, "bubble");
  await press(page, "Race");
  assert.equal(await page.textContent("#points"), "650");
});

test("the paper is answered, and a newer edit of answers.md is not overwritten", async (t) => {
  const { page, write, saved } = await serve(t, "road", "python");
  await shows(page, "#board", "Jamal");
  await press(page, "Walk to the end");
  await shows(page, "#happened", "You reached the end of the road");
  await press(page, "Undo");
  await press(page, "Roll");
  await picture(page, "road");

  await tab(page, "Questions");
  await shows(page, "#mark-0", "0/3");
  assert.equal(await page.locator("textarea").count(), 9);
  const question = (number) => page.locator("section").nth(number);
  const button = (number, name) => question(number).getByRole("button", { name });
  await button(0, "Mark scheme").click();
  await shows(page, "#scheme-0", "shown once you have had a go");
  await page.fill("#box-0", "An array has a fixed size <i>like</i> the road.");
  await page.keyboard.press("Control+Enter");
  await shows(page, "#mark-0", "1/3");
  await shows(page, "#feedback-0", "<i>like</i>");
  assert.match(saved("answers.md"), /fixed size/);
  await button(0, "Mark scheme").click();
  await shows(page, "#scheme-0", "A model answer");

  await page.fill("#box-1", "def getName(self):\n    return self.__name");
  await button(1, "Try it").click();
  await shows(page, "#notice-1", "This would earn 2/2");
  await page.fill("#box-2", 'allPrizes[2] = Prize("Box", "money", 25)');
  await button(2, "Try it").click();
  await shows(page, "#notice-2", "This would earn 2/3");

  await page.fill("#box-0", "Typed here.");
  write("answers.md", "## 1(a)\nEdited there.\n## 1(d)\n1. Character\n");
  await shows(page, "#mark-6", "1/6");
  await page.reload();
  await button(0, "Save").click();
  await shows(page, "#notice-0", "Edited there.");
  assert.match(saved("answers.md"), /Edited there/);
  assert.equal(await page.inputValue("#box-0"), "Typed here.");
  await picture(page, "questions");
  await button(0, "Replace it").click();
  await shows(page, "#notice-0", "Saved");
  assert.equal(saved("answers.md"), "## 1(a)\nTyped here.\n## 1(d)\n1. Character\n");
});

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

import assert from "node:assert/strict";
import test from "node:test";

import { moving, picture, press, read, serve, shows, solution, tab } from "./support.mjs";

const race = read("exercises/race/python/solution/race.py");
const isOnScreen = (locator) =>
  locator.evaluate((own) => {
    const [{ top, bottom, left, right }, { innerWidth, innerHeight }] = [own.getBoundingClientRect(), own.ownerDocument.defaultView];
    return top >= 0 && left >= 0 && bottom <= innerHeight && right <= innerWidth;
  });

test("a click on the board, and its pixels, reach the student's code", async (t) => {
  const chatty = solution("pegs").replaceAll(/fn mouse_clicked.*\{/g, '$& println!("<b>at</b> {x},{y}");');
  const { page } = await serve(t, "pegs", "rust", { "src/pegs.rs": chatty });
  await shows(page, "#state", "PegFirstClickState");
  const hole = (number) => page.locator(`[data-move="click ${number}"]`);

  const corner = await page.locator(".pegs").evaluate((board) => {
    const { x, y } = new DOMPoint(100, 60).matrixTransform(board.getScreenCTM());
    return { x: Math.round(x), y: Math.round(y) };
  });
  await moving(page, () => page.mouse.click(corner.x, corner.y));
  await shows(page, "#happened pre", /<b>at<\/b> (99|10[01]),(59|6[01])/);

  await hole(1).focus();
  await moving(page, () => page.keyboard.press("Enter"));
  assert.match(await page.locator(":focus").getAttribute("aria-label"), /^Hole 1: red/);
});

test("a race is picked, bet on and settled", async (t) => {
  const { page } = await serve(t, "race", "python", { "race.py": race });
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

test("pegs is won from every hole by following the board", async (t) => {
  const { page } = await serve(t, "pegs", "rust", { "src/pegs.rs": solution("pegs") });
  const marked = (words) => page.getByRole("button", { name: words });
  const click = (words, index = 0) => moving(page, () => marked(words).nth(index).click());
  await shows(page, "#state", "PegFirstClickState");
  for (let open = 1; open <= 15; open++) {
    await page.getByLabel("Empty hole").fill(String(open));
    await press(page, "New game");
    await marked(`Hole ${open}: empty`).waitFor();
    // No peg is green yet, so the first jump is taken back if the board says that it cannot win.
    for (let tried = 0; ; tried++) {
      await click("purple", tried);
      if ((await page.textContent("#best")) === "1") break;
      await press(page, "Undo");
    }
    while ((await marked("green").count()) > 0) {
      const isSelected = (await marked("best landing").count()) > 0;
      if (isSelected) await picture(page, "pegs");
      await click(isSelected ? "best landing" : "green");
    }
    await shows(page, "#happened", "That is a win!");
  }
});

test("a double click is one move, and another tab's bet is not staked unseen", async (t) => {
  const { page, newTab, write } = await serve(t, "race", "python", { "race.py": race });
  await shows(page, "#points", "500");
  await press(page, "Fewest operations");
  await moving(page, () => page.getByRole("button", { name: "Race", exact: true }).dblclick({ delay: 150 }));
  await moving(page, () => page.locator(".avatar").nth(1).click());
  await shows(page, "[aria-pressed=true]", "insertion");
  assert.equal(await page.textContent("#points"), "450");

  await page.route("**/race?*", (route) => (route.request().postDataJSON().action === "revision" ? undefined : route.continue()));
  const other = await newTab("race/play");
  await shows(other, "#points", "450");
  await other.getByLabel("Bet on").fill("400");
  await press(other, "bubble");
  await press(page, "Race");
  await shows(page, "#happened", "another tab has changed the game");
  assert.deepEqual([await page.textContent("#points"), await page.getByLabel("Bet on").inputValue()], ["450", "400"]);

  await press(other, "Least time");
  await other.getByLabel("Numbers to sort").fill("50");
  await press(other, "Race");
  await shows(other, ".lanes", "★");
  write("race.py", `${race}\n# edited\n`);
  await shows(other, "#happened", "That race was timed on other code.");
  assert.doesNotMatch(await other.textContent(".lanes"), /★|µs/);
});

test("a restart is a new game, a lost connection is recovered from, and a refused move stays", async (t) => {
  const { page } = await serve(t, "road", "pseudocode");
  const type = async (line) => {
    await page.getByLabel("Or type a move").fill(line);
    await moving(page, () => page.keyboard.press("Enter"));
  };
  await shows(page, "#board", "Jamal");
  const first = await page.textContent(".road");
  await press(page, "Restart");
  assert.notEqual(await page.textContent(".road"), first);
  await type("seed 1");
  assert.equal(await page.textContent(".road"), first);
  await type("help");
  await shows(page, "#happened", "roll [1-4]");
  await type("roll 9");
  assert.equal(await page.inputValue("#typed"), "roll 9");
  await picture(page, "road");

  await page.context().setOffline(true);
  await shows(page, "#trouble", "cannot be reached");
  await page.context().setOffline(false);
  await page.locator("#trouble").waitFor({ state: "hidden" });
});

test("on a phone, the moves and the result are on screen, and the pegs keep their place", async (t) => {
  const { page, newTab } = await serve(t, "wheel", "rust", { "src/wheel.rs": read("exercises/wheel/samples/wrong/no-tie.rs") });
  const phone = async (own) => own.setViewportSize({ width: 390, height: 700 }).then(() => own);
  await phone(page);
  await press(page, "Two-player game");
  await press(page, "Play to the end");
  assert.ok(await isOnScreen(page.locator("#winner")));
  await tab(page, "Marks");
  await shows(page, "#marks", "Not met");
  assert.ok(await page.locator("dd pre").evaluateAll((all) => all.every((own) => own.scrollWidth <= own.clientWidth)));

  const road = await phone(await newTab("road/play"));
  await road.getByRole("button", { name: "Begin in Python" }).waitFor();
  await press(road, "Roll");
  assert.ok(await isOnScreen(road.getByRole("button", { name: "Roll" })));

  const pegs = await phone(await newTab("pegs/play"));
  await pegs.getByLabel("Or type a move").fill("start 1");
  await moving(pegs, () => pegs.keyboard.press("Enter"));
  for (let step = 0; (await pegs.textContent("#state")) !== "PegSecondClickState"; step++) {
    assert.ok(step < 13);
    const top = () => pegs.locator(".pegs").evaluate((own) => own.getBoundingClientRect().top - own.parentElement.getBoundingClientRect().top);
    const before = await top();
    await press(pegs, "Step");
    assert.equal(await top(), before);
  }
  assert.ok((await pegs.locator(".pegs .peg").first().boundingBox()).width > 32);
  await press(pegs, "Deselect");
  await shows(pegs, "#state", "PegFirstClickState");
});

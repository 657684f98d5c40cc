import assert from "node:assert/strict";
import test from "node:test";

import { picture, read, serve, shows, solution, tab } from "./support.mjs";

const starter = read("exercises/road/python/stub/road.py");
const question = (page, number) => page.locator("section").nth(number);
const button = (page, number, name) => question(page, number).getByRole("button", { name });

async function answer(page, number, text, mark) {
  await page.fill(`#box-${number}`, text);
  await button(page, number, "Save").click();
  await shows(page, `#mark-${number}`, mark);
}

test("the paper is begun and finished in the browser, across a restart", async (t) => {
  const { page, newTab, restart, saved } = await serve(t);
  await page.getByRole("link", { name: "Road Rage" }).click();
  await picture(page, "begin");
  await page.getByRole("button", { name: "Begin in Python" }).click();
  await shows(page, "#score", "0/40");
  assert.match(await page.inputValue("#box-1"), /^def getName.*\n {4}raise NotImplementedError/);
  await button(page, 0, "Mark scheme").click();
  await shows(page, "#scheme-0", "shown once you have had a go at 1(a)");

  const written = read("exercises/road/python/solution/answers.md").split(/^## .*\n/m).slice(1).map((own) => own.trim());
  await answer(page, 0, written[0], "3/3");
  await answer(page, 1, "def getName(self):\n    return self.__name", "2/2");
  await answer(page, 2, 'allPrizes[3] = Prize("Box", "money", 25)', "3/3");
  await answer(page, 3, written[1], "3/3");
  await answer(page, 4, "procedure new(n)\nname = n\nmoney = 5\nexperience = 0\nroadPosition = 0\nendprocedure", "5/5");
  const expected = starter
    .replace(/def getName.*\n.*prize's name"\)/, "def getName(self):\n        return self.__name")
    .replace("question describes.\n", '$&allPrizes[3] = Prize("Box", "money", 25)\n');
  assert.equal(saved("road/road.py"), expected);

  await restart();
  const later = await newTab("road/questions");
  await shows(later, "#score", "16/40");
  await shows(later, "#notes", "1(c)(i) was marked from the pseudocode in answers.md.");
  const update = 'def updateValues(self, type: str, value: int) -> None:\n    if type == "money":\n        self.__money += value\n';
  await answer(later, 5, `${update}    elif type == "experience":\n        self.__experience += value`, "5/5");
  await answer(later, 6, written[2], "6/6");
  await answer(later, 7, written[3], "4/4");
  await answer(later, 8, written[4], "9/9");
  await shows(later, "#score", "40/40");
  await picture(later, "questions");

  await restart();
  await shows(await newTab("road/marks"), "#score", "40/40");
});

test("a box shows what is marked: code comes before pseudocode, and an answer can be emptied", async (t) => {
  const { page, write, saved } = await serve(t, "road", "python");
  await tab(page, "Questions");
  await answer(page, 1, "function getName()\n  return name\nendfunction", "2/2");
  write("road.py", starter.replace(/raise .*prize's name"\)/, "return self.__nam"));
  await shows(page, "#mark-1", "0/2");
  await shows(page, ".problems", "AttributeError");
  assert.match(await page.inputValue("#box-1"), /__nam$/);
  await answer(page, 1, "", "2/2");
  assert.equal(saved("road.py"), starter);
  await answer(page, 1, "", "0/2");
  assert.doesNotMatch(saved("answers.md"), /function/);
  assert.equal(await page.textContent("#feedback-1"), "");

  await answer(page, 2, 'allPrizes[3] = Prize("Box", "money", 25)', "3/3");
  await answer(page, 2, 'print("hello")', "0/3");
  assert.doesNotMatch(await page.textContent("#feedback-2"), /✓/);
  await answer(page, 5, "procedure updateValues(t, v)\n  money ~ v\nendprocedure", "0/5");
  await shows(page, ".problems", "needs a person to read it");
});

test("unsaved text looks unsaved, outlives its tab, and never replaces a newer edit unasked", async (t) => {
  const { page, newTab, write, saved } = await serve(t, "road", "python");
  await tab(page, "Questions");
  await page.fill("#box-0", "It is <i>long</i>.");
  await page.keyboard.press("Control+Enter");
  await page.fill("#box-0", "An array has a fixed size <i>like</i> the road.");
  await page.keyboard.press("Control+Enter");
  await shows(page, "#feedback-0", "<i>like</i>");
  assert.match(saved("answers.md"), /fixed size/);

  await page.fill("#box-0", "Typed here.");
  assert.ok(await question(page, 0).getByText("Not saved").isVisible());
  assert.ok(await question(page, 0).getByText("Saved in").isHidden());
  await page.close();
  write("answers.md", "## 1(a)\nEdited there.\n## 1(d)\n1. Character\n");
  const later = await newTab("road/questions");
  await shows(later, "#mark-6", "1/6");
  assert.equal(await later.inputValue("#box-0"), "Typed here.");
  await button(later, 0, "Save").click();
  await shows(later, "#notice-0", "Edited there.");
  assert.match(saved("answers.md"), /Edited there/);
  await picture(later, "conflict");
  await button(later, 0, "Replace it").click();
  await shows(later, "#notice-0", "Saved");
  assert.equal(saved("answers.md"), "## 1(a)\nTyped here.\n## 1(d)\n1. Character\n");
});

test("the editor indents, undoes, colours, saves, and shows an error at its line", async (t) => {
  const code = solution("wheel");
  const { page, write, saved } = await serve(t, "wheel", "rust", { "src/wheel.rs": code.replaceAll("\n", "\r\n") });
  await tab(page, "Code");
  await shows(page, "#score", "10/10");
  const editor = page.getByRole("textbox", { name: "src/wheel.rs" });
  await shows(page, ".editor .keyword", "impl");
  await editor.press("Control+End");
  await page.keyboard.type('fn extra() -> i32 {\n"<b>"\n}\n');
  const added = 'fn extra() -> i32 {\n    "<b>"\n}\n';
  assert.equal(await editor.inputValue(), code + added);
  await page.keyboard.press("Tab");
  assert.equal(await editor.inputValue(), `${code + added}    `);
  await page.keyboard.press("Control+z");
  assert.ok((await editor.inputValue()).length <= (code + added).length);
  await editor.fill(code + added);

  await page.keyboard.press("Control+s");
  await shows(page, ".problems", "mismatched types");
  assert.equal(saved("src/wheel.rs"), (code + added).replaceAll("\n", "\r\n"));
  assert.equal(await page.textContent(".editor .wrong"), String(code.split("\n").length + 1));
  await page.locator(".problems button").click();
  assert.equal(await editor.evaluate((own) => own.value.slice(own.selectionStart, own.selectionEnd)), '    "<b>"');
  await picture(page, "code");

  await page.keyboard.type("    1");
  write("src/wheel.rs", code);
  await page.keyboard.press("Control+s");
  await page.getByRole("button", { name: "Use the file's" }).click();
  assert.deepEqual([await editor.inputValue(), saved("src/wheel.rs")], [code, code]);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Tab");
  assert.equal(await page.textContent(":focus"), "Save and mark");
  await page.getByRole("button", { name: "src/api.rs" }).click();
  assert.equal(await page.getByRole("textbox", { name: "src/api.rs" }).isEditable(), false);
});

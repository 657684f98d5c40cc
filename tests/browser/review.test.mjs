// Marking by hand in the review page.

import assert from "node:assert/strict";
import http from "node:http";
import { test } from "node:test";

import { picture, read, reviewAs, scratch, shows } from "./support.mjs";

const PDF = "%PDF-1.4\n%\0\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]>>endobj\ntrailer<</Root 1 0 R>>\n";

/** Each hand-in is the solution with a line of its own, and has its code marked by hand out of 4. */
function marked(t, students, others = {}) {
  const [stub, solution] = ["stub", "solution"].map((kind) => read(`examples/marks/python/${kind}/marks.py`));
  const folder = scratch(t, {
    "x/exercise.toml": read("examples/marks/exercise.toml").replace("generate", "trials = 2\ngenerate") + read("fixtures/rubric.toml").replace("written = true", ""),
    "x/README.md": "# Marks\n",
    "x/python/stub/marks.py": stub,
    "x/python/solution/marks.py": solution,
    ...Object.fromEntries(Object.entries(students).map(([name, line]) => [`class/${name}/marks.py`, `${line}\n${solution}`])),
    ...others,
  });
  folder.run("check", "x", "--update-snapshots");
  folder.run("grade", "x", "class", "--out", "out", "--allow-unconfined");
  const marks = () => JSON.parse(folder.run("export", "out", "--to", "json", "--out", "-")).students.map((own) => `${own.score} ${own.status}`);
  return { ...folder, marks };
}

const has = (page, mark) => shows(page, "#rubric .score", mark);

test("two markers finish a class between them, and follow each other's changes", async (t) => {
  const folder = marked(t, { ann: "# One", bo: "# Two", cy: "# Three", di: "# Three" });
  const kit = await reviewAs(t, folder, "Kit");
  await shows(kit.page, "#answer", "ann");
  const sam = await reviewAs(t, folder, "Sam");
  await shows(sam.page, "#answer", "bo");

  await kit.page.keyboard.press("Enter");
  await shows(kit.page, "#notice", "has no mark yet");
  await kit.page.keyboard.press("1");
  await has(kit.page, "3 / 4");
  assert.match(folder.saved("out/grades.csv"), /^ann,8,9,marked/m);
  await kit.page.keyboard.press("Enter");
  await shows(kit.page, "#answer", "cy and di, with the same answer");
  await shows(sam.page, "#progress", "1 of 3");

  await sam.page.getByRole("button", { name: "Edit item 1" }).click();
  await sam.page.keyboard.type("-0.5\n");
  await shows(sam.page, "#rubric", "-0.5");
  await sam.page.fill("#item-says", "Long lines");
  await sam.page.fill("#item-marks", "-1.5");
  await sam.page.keyboard.press("Enter");
  await shows(sam.page, "#rubric", "Long lines");
  await sam.page.keyboard.type("43\n");
  await shows(sam.page, "#ending", "Nothing is left for you");

  await kit.page.keyboard.press("1");
  await has(kit.page, "3.5 / 4");
  await shows(kit.page, "#rubric", "Long lines");
  await kit.page.keyboard.press("Enter");
  await shows(kit.page, "#ending", "Every answer is decided");
  assert.deepEqual(folder.marks(), Array(4).fill("8.5 marked"));
  assert.match(folder.run("show", "out", "bo"), /by Sam/);
  await kit.stop();
  assert.match(folder.saved("out/report.html"), /Long lines/);
});

test("a decision on what another marker has just changed is not saved", async (t) => {
  const folder = marked(t, { ann: "# One" });
  const { page } = await reviewAs(t, folder, "Kit");
  await has(page, "Unmarked");
  folder.run("review", "out", "--as", "Sam", "--set", "ann", "7=1", "--reason", "Muddled.");
  await page.keyboard.press("0");
  await shows(page, "#notice", "was not saved");
  await shows(page, "#rubric", "Muddled. (by Sam)");
  assert.deepEqual(folder.marks(), ["6 marked"]);
});

test("code is highlighted, takes comments on its lines, and stays text", async (t) => {
  const line = "# By Ann Leeson </span><img src=x onerror=alert(1)>";
  const folder = marked(t, { "Ann Leeson": line, bo: "# Two" }, { "class/bo/design.pdf": PDF });
  const { page } = await reviewAs(t, folder, "Kit");
  await page.locator(".lines.coloured .keyword").first().waitFor();
  assert.equal(await page.locator(".line").first().textContent(), line);

  await page.getByRole("button", { name: "Comment on line 1", exact: true }).click();
  await page.keyboard.type("Say what it does, <b>not</b> who wrote it.");
  await page.getByRole("button", { name: "Next answer" }).click();
  await page.keyboard.press("Enter");
  await shows(page, ".lines .note", "<b>not</b>");
  await page.getByRole("button", { name: "Too vague" }).dblclick();
  await has(page, "2 / 4");
  await picture(page, "review");

  await page.getByLabel("Hide names").check();
  await shows(page, ".line", "# By [hidden]");
  assert.doesNotMatch(await page.content(), /Leeson/);
  await page.keyboard.press("Enter");
  const source = await page.locator(".document iframe").getAttribute("src");
  const response = await page.request.get(new URL(source, page.url()).href);
  assert.deepEqual([response.headers()["content-type"], await response.text()], ["application/pdf", PDF]);
  await picture(page, "review-pdf");
  await page.keyboard.type("m2,5\n");
  await has(page, "2.5 / 4");
  assert.deepEqual(folder.marks(), ["7 marked", "7.5 marked"]);
});

test("another site can neither read nor mark", async (t) => {
  const folder = marked(t, { ann: "# One" }, { "class/ann/design.pdf": PDF });
  const { page, address } = await reviewAs(t, folder, "Kit");
  const source = await page.locator(".document iframe").getAttribute("src");
  const status = (method, path, headers = {}) =>
    new Promise((resolve) => http.request(address.origin + path, { method, headers }, (reply) => resolve(reply.resume().statusCode)).end());
  const statuses = await Promise.all([
    status("GET", `/${address.search}`),
    status("GET", "/"),
    status("POST", "/review?token=0"),
    status("POST", `/review${address.search}`, { origin: "https://example.org" }),
    status("GET", source, { host: "example.org" }),
    status("GET", source.replace(/documents\/\w+/, "documents/0")),
  ]);
  assert.deepEqual(statuses, [200, 403, 403, 403, 403, 404]);
  assert.ok(!source.includes(address.searchParams.get("token")));
});

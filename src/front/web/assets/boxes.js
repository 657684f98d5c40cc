// Boxes for answers and for files: filling them, keeping drafts, and saving.

import { draw, replace } from "./editor.js";
import { send, show } from "./server.js";

const work = document.querySelector("main")?.dataset.work;
/** @type {import("./server.js").Problem[]} */
let problems = [];
/** Saves and refills take turns, so that none acts on what an earlier one is about to change. */
let lastRequest = Promise.resolve();
let onSaved = () => {};

class Box {
  /** The saved text that the student was last shown. */
  saved = "";
  /** @type {[string, number] | null} */
  place = null;
  /** The draft that this tab last stored. Another tab's is left alone. */
  stored = "";

  /** @param {HTMLTextAreaElement} area */
  constructor(area) {
    this.area = area;
    this.id = area.form?.dataset.box ?? "";
    this.key = `draft ${work} ${this.id}`;
    this.stored = localStorage.getItem(this.key) ?? "";
    const draft = this.stored ? JSON.parse(this.stored) : null;
    // A box is read-only until it has its text, as there would be nothing to compare an edit with.
    this.isLocked = "locked" in area.dataset;
    area.readOnly = this.isLocked || draft?.format !== 1;
    area.value = draft?.format === 1 ? draft.typed : "";
    this.saved = draft?.format === 1 ? draft.saved : "";
    this.redraw();
  }

  get isEdited() {
    return this.area.value !== this.saved;
  }

  get isDraftKept() {
    return !this.isEdited || localStorage.getItem(this.key) === this.draft;
  }

  get draft() {
    return JSON.stringify({ format: 1, saved: this.saved, typed: this.area.value });
  }

  /** Call it after any change to the text, or to what is saved. */
  update() {
    this.redraw();
    if (this.isEdited) {
      this.stored = this.draft;
      localStorage.setItem(this.key, this.stored);
    } else if (localStorage.getItem(this.key) === this.stored) {
      localStorage.removeItem(this.key);
    }
  }

  redraw() {
    this.area.form?.classList.toggle("edited", this.isEdited);
    document.querySelector(`[data-open="${this.id}"]`)?.classList.toggle("edited", this.isEdited);
    const [file, first] = this.place ?? ["", 1];
    const end = first + this.saved.split("\n").length;
    // An edit may have moved the lines.
    const own = problems.filter((one) => !this.isEdited && one.file === file && one.line >= first && one.line < end);
    draw(this.area, first, new Map(own.map((one) => [one.line, one.message])));
  }

  /**
   * Takes what is on disk, unless that would lose an edit.
   * @param {import("./server.js").Reply["boxes"][string]} content
   */
  fill({ text, place }) {
    this.area.readOnly = this.isLocked;
    this.place = place;
    if (this.isEdited && this.area.value !== text) return this.redraw();
    if (this.saved !== text) this.area.form?.querySelector(".notice")?.replaceChildren();
    this.saved = text;
    if (this.area.value !== text) this.area.value = text;
    return this.update();
  }

  save() {
    lastRequest = lastRequest.then(async () => {
      const [text, base] = [this.area.value, this.saved];
      if (this.area.readOnly) return;
      const which = this.id.startsWith("file") ? { action: "file", id: this.id } : { action: "answer", part: Number(this.id) };
      const reply = await send({ ...which, text, base }, this.area.form);
      const content = reply?.boxes[this.area.id];
      if (content) {
        [this.saved, this.place, problems] = [content.text, content.place, []];
        if (this.area.value === text && text !== content.text) this.area.value = content.text;
        this.update();
      }
      show(reply, true);
      if (content) onSaved();
    });
  }

  /** @param {DOMStringMap} button */
  async press({ reveal, take, replace: newer }) {
    if (reveal !== undefined) {
      await lastRequest;
      show(await send({ action: "reveal", part: Number(this.id) }, this.area.form), true);
    } else if (take !== undefined) {
      // As an edit, so that undo brings the student's own text back.
      this.saved = take;
      replace(this.area, take, 0, this.area.value.length);
      this.area.form?.querySelector(".notice")?.replaceChildren();
      this.update();
    } else if (newer !== undefined) {
      this.saved = newer;
      this.save();
    }
  }
}

const boxes = [...document.querySelectorAll("textarea")].map((area) => new Box(area));

/** @param {() => void} listener */
export function afterEachSave(listener) {
  onSaved = listener;
}

/** @returns {Promise<boolean>} Whether the server answered. */
export async function fillBoxes() {
  if (boxes.length === 0) return true;
  const asked = lastRequest.then(() => send({ action: boxes[0].id.startsWith("file") ? "files" : "answers" }));
  lastRequest = asked.then((reply) => {
    for (const box of boxes) {
      const content = reply?.boxes[box.area.id];
      if (content) box.fill(content);
    }
  });
  return (await asked) !== undefined;
}

/** @param {import("./server.js").Problem[]} latest */
export function showProblems(latest) {
  problems = latest;
  for (const box of boxes) {
    box.redraw();
    const hasOne = problems.some((one) => one.file === box.place?.[0]);
    document.querySelector(`[data-open="${box.id}"]`)?.classList.toggle("bad", hasOne);
  }
}

for (const box of boxes) {
  box.area.addEventListener("input", () => box.update());
  box.area.form?.addEventListener("submit", () => box.save());
  box.area.form?.addEventListener("click", (event) => {
    if (event.target instanceof HTMLButtonElement) box.press(event.target.dataset);
  });
  box.area.form?.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    box.save();
  });
}

const tabs = [...document.querySelectorAll("button")].filter((button) => button.dataset.open);
for (const tab of tabs) {
  tab.addEventListener("click", () => {
    tabs.forEach((other) => other.setAttribute("aria-pressed", String(other === tab)));
    boxes.forEach((box) => box.area.form?.toggleAttribute("hidden", box.id !== tab.dataset.open));
  });
}

// A draft cannot be kept if another tab has one for the same box, or if the browser's storage is full.
addEventListener("beforeunload", (event) => {
  if (!boxes.every((box) => box.isDraftKept)) event.preventDefault();
});

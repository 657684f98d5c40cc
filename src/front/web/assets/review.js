// The review page: turns keys and clicks into requests, which are sent one at a time.

import { element, highlighted } from "./highlight.js";
import { send, show } from "./server.js";

const HEARTBEAT_MS = 3000;
const tab = crypto.randomUUID();
/** @param {string} id */
const field = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const shownAnswer = () => document.getElementById("answer")?.dataset;

/** @type {Promise<unknown>} */
let last = Promise.resolve();
/**
 * The listing and the line that the comment being typed is about.
 * @type {[number, number] | null}
 */
let place = null;
/**
 * The id of the rubric's item that is being edited.
 * @type {string | null}
 */
let edited = null;

/** @param {{action: string} & Record<string, unknown>} command */
function request(command) {
  const view = { hides_names: field("hide").checked, is_by_mark: field("by-mark").checked };
  const answer = shownAnswer();
  return { ...command, tab, view, answer: answer ? Number(answer.id) : null, seen: answer?.seen };
}

/**
 * Sends a command after those before it. A decision is dropped if its answer has gone from the page
 * by then, since it would go to a student whom the marker has not seen.
 * @param {{action: string} & Record<string, unknown>} command
 * @returns {Promise<boolean>} Whether it was done.
 */
function ask(command) {
  const meant = shownAnswer()?.id;
  const done = last.then(async () => {
    const before = shownAnswer()?.id;
    if (["decide", "item"].includes(command.action) && before !== meant) return false;
    const reply = await send(request(command));
    show(reply);
    document.querySelectorAll(".lines[data-keywords]:not(.coloured)").forEach(colour);
    if (shownAnswer()?.id !== before) {
      aim(null);
      edit(null);
      scrollTo(0, 0);
    }
    return reply?.is_done ?? false;
  });
  last = done;
  return done;
}

/** Shows a notice, and gives true, if going to another answer would lose what has been typed. */
function hasDraft() {
  const draft = ["comment-text", "give-mark"].map(field).find((own) => own.value.trim() !== "");
  draft?.setCustomValidity("Save this or clear it, before you go on.");
  draft?.reportValidity();
  draft?.setCustomValidity("");
  return draft !== undefined;
}

/**
 * @param {Record<string, unknown>} decision
 * @param {boolean} [goesOn]
 */
const decide = (decision, goesOn = false) => ask({ action: "decide", decision, goes_on: goesOn });

/** @param {Element} lines */
function colour(lines) {
  const rows = [...lines.querySelectorAll(".line")];
  const pieces = highlighted(rows.map((row) => row.textContent).join("\n"), /** @type {HTMLElement} */ (lines).dataset);
  rows.forEach((row) => row.replaceChildren());
  let index = 0;
  for (const piece of pieces) {
    const [text, kind] = piece instanceof Element ? [piece.textContent ?? "", piece.className] : [String(piece), ""];
    text.split("\n").forEach((part, count) => {
      index += count > 0 ? 1 : 0;
      rows[index]?.append(kind ? element("span", part, kind) : part);
    });
  }
  lines.classList.add("coloured");
}

/** @param {HTMLElement | null} button The number of the line to comment on, or null for the whole answer. */
function aim(button) {
  document.querySelector(".aimed")?.classList.remove("aimed");
  button?.classList.add("aimed");
  place = button && [Number(button.closest("details")?.dataset.listing), Number(button.dataset.line)];
  field("comment-place").textContent = place ? `Comment on line ${place[1]}` : "Comment on the answer";
}

/** @param {DOMStringMap | null} item The item to change, or null to add one. */
function edit(item) {
  edited = item?.edit ?? null;
  field("item-label").textContent = item ? "Change this item, for everyone who has it" : "Add an item to the rubric";
  field("item-says").value = item?.says ?? "";
  field("item-marks").value = item?.marks ?? "";
  field("item-bonus").checked = item?.bonus !== undefined;
}

/** @param {HTMLElement} button */
function press(button) {
  const { key, item, question, line, withdraw, undo } = button.dataset;
  const leaves = question !== undefined || ["Enter", "ArrowLeft", "ArrowRight"].includes(key ?? "");
  if (leaves && hasDraft()) return;
  if (item !== undefined) decide({ kind: "toggle", items: [item] });
  else if (key === "0") decide({ kind: "tick-none" });
  else if (key === "Enter") decide({ kind: "accept", comment: "" }, true);
  else if (key !== undefined) ask({ action: "step", is_back: key === "ArrowLeft" });
  else if (question !== undefined) ask({ action: "question", index: Number(question) });
  else if (withdraw !== undefined) decide({ kind: "withdraw", comment: Number(withdraw) });
  else if (undo !== undefined) decide({ kind: "undo" });
  else if (line !== undefined) {
    aim(button.classList.contains("aimed") ? null : button);
    field("comment-text").focus();
  } else if (button.dataset.edit !== undefined) {
    edit(button.dataset);
    field("item-marks").select();
  }
}

/** @type {Record<string, () => Promise<boolean>>} */
const FORMS = {
  comment: () => decide({ kind: "comment", text: field("comment-text").value, place }),
  give: () => decide({ kind: "give", mark: field("give-mark").value, comment: "" }),
  move: () => decide({ kind: "move", to: field("move-to").value }, true),
  item() {
    const marks = field("item-marks").value + (field("item-bonus").checked ? " bonus" : "");
    return ask({ action: "item", item: { id: edited, says: field("item-says").value, marks } });
  },
};

/** Gives the keyboard back to the shortcuts. */
function leaveField() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const isDone = await FORMS[form.id]();
  form.ariaBusy = null;
  if (!isDone) return;
  form.reset();
  if (form.id === "comment") aim(null);
  if (form.id === "item") edit(null);
  leaveField();
});

document.addEventListener("click", (event) => {
  const button = event.target instanceof Element ? event.target.closest("button[type=button]") : null;
  // The second click of a double click would undo a tick, or confirm the next student's mark.
  if (!(button instanceof HTMLElement) || (event.detail > 1 && !button.dataset.key?.startsWith("Arrow"))) return;
  if (event.detail > 0) button.blur();
  press(button);
});

document.addEventListener("change", (event) => {
  if (event.target !== field("hide") && event.target !== field("by-mark")) return;
  leaveField();
  ask({ action: "show" });
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || !(target instanceof HTMLElement)) return;
  if (key === "Escape") return leaveField();
  if (target instanceof HTMLTextAreaElement && key === "Enter" && !event.shiftKey) {
    event.preventDefault();
    return target.form?.requestSubmit();
  }
  if (target.matches("input, textarea") || (key === "Enter" && target.matches("button, summary, a")) || !shownAnswer()) return;
  const button = document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const typed = { c: "comment-text", m: "give-mark" }[key];
  if (button || typed) event.preventDefault();
  if (typed) field(typed).focus();
  else if (button instanceof HTMLElement && !event.repeat) press(button);
});

addEventListener("pagehide", () => {
  const body = new Blob([JSON.stringify(request({ action: "leave" }))], { type: "application/json" });
  navigator.sendBeacon(`/review${location.search}`, body);
});
addEventListener("beforeunload", (event) => field("comment-text").value.trim() !== "" && event.preventDefault());

ask({ action: "show" });
setInterval(() => ask({ action: "revision" }), HEARTBEAT_MS);

// Makes a text area a code editor. Its own text is transparent, and a coloured copy lies under it.
// Edits go through `insertText`, so the browser's own undo covers them.

import { element, highlighted } from "./highlight.js";

const INDENT = "    ";
/** A line that ends like this opens a block. */
const OPENS = /(?:[:{([]|\b(?:then|do|else|repeat))\s*$|^\s*(?:(?:public|private) +)?(?:function|procedure|class|for|while)\b[^;]*$/i;
/** A line that is just this closes one. */
const CLOSES = /^\s*(?:[}\])][;,]?|end ?(?:if|while|for|function|procedure|class|switch)|else:?|next \w+)$|^\s*(?:elseif|elif|until) /i;

/**
 * Draws the line numbers and the colours afresh. It does nothing for a plain text area.
 * @param {HTMLTextAreaElement} box
 * @param {number} first The number of its first line.
 * @param {Map<number, string>} problems What is wrong, by line number.
 */
export function draw(box, first, problems) {
  const editor = box.closest(".editor");
  if (!(editor instanceof HTMLElement)) return;
  const [numbers, copy] = [new DocumentFragment(), new DocumentFragment()];
  box.value.split("\n").forEach((_, index) => numbers.append(element("li", String(first + index), problems.has(first + index) ? "wrong" : "")));
  highlighted(`${box.value}\n`, editor.dataset).forEach((piece) => copy.append(piece));
  editor.querySelector("ol")?.replaceChildren(numbers);
  editor.querySelector("pre")?.replaceChildren(copy);
  box.scrollTo(0, 0);

  const items = [...problems].map(([line, message]) => {
    const button = Object.assign(element("button", `Line ${line}`), { type: "button", onclick: () => select(box, line - first) });
    const item = element("li", "");
    item.append(button, " ", ...message.split("`").map((piece, index) => (index % 2 ? element("code", piece) : piece)));
    return item;
  });
  box.form?.querySelector(".problems")?.replaceChildren(...items);
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {number} index A line, counted from 0.
 */
function select(box, index) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, index).reduce((sum, line) => sum + line.length + 1, 0);
  box.focus({ preventScroll: true });
  box.setSelectionRange(start, start + (lines[index]?.length ?? 0));
  box.closest(".editor")?.querySelectorAll("li")[index]?.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {string} text
 * @param {number} start
 * @param {number} end
 */
export function replace(box, text, start = box.selectionStart, end = box.selectionEnd) {
  box.focus();
  box.setSelectionRange(start, end);
  if (text !== "" || start < end) document.execCommand(text === "" ? "delete" : "insertText", false, text);
}

/**
 * @param {HTMLTextAreaElement} box
 * @param {number} at
 */
const startOfLine = (box, at) => box.value.slice(0, at).lastIndexOf("\n") + 1;

/** @param {string} line */
const indentOf = (line) => line.slice(0, line.length - line.trimStart().length);

/** @param {HTMLTextAreaElement} box */
const unitOf = (box) => (/^\t/m.test(box.value) ? "\t" : INDENT);

/**
 * Indents the selected lines, or takes one level away.
 * @param {HTMLTextAreaElement} box
 * @param {boolean} isBack
 */
function shift(box, isBack) {
  const { selectionStart, selectionEnd, value } = box;
  if (!isBack && selectionStart === selectionEnd) return replace(box, unitOf(box));
  const start = startOfLine(box, selectionStart);
  const last = selectionEnd > selectionStart && value[selectionEnd - 1] === "\n" ? selectionEnd - 1 : selectionEnd;
  const end = `${value}\n`.indexOf("\n", last);
  const old = value.slice(start, end);
  const text = isBack ? old.replace(/^(?: {1,4}|\t)/gm, "") : old.replace(/^(?=.)/gm, unitOf(box));
  if (text === old) return undefined;
  replace(box, text, start, end);
  const caret = Math.max(start, selectionStart + text.length - old.length);
  return selectionStart === selectionEnd ? box.setSelectionRange(caret, caret) : box.setSelectionRange(start, start + text.length);
}

/**
 * Starts a line with the right indentation. A line that closes a block is moved back first, unless the
 * student has done that.
 * @param {HTMLTextAreaElement} box
 */
function newLine(box) {
  const start = startOfLine(box, box.selectionStart);
  let line = box.value.slice(start, box.selectionStart);
  const above = box.value.slice(0, start).trimEnd().split("\n").at(-1) ?? "";
  const inner = indentOf(above) + (OPENS.test(above) ? unitOf(box) : "");
  if (CLOSES.test(line) && inner !== "" && indentOf(line) === inner) {
    shift(box, true);
    line = box.value.slice(start, box.selectionStart);
  }
  replace(box, `\n${indentOf(line)}${OPENS.test(line) ? unitOf(box) : ""}`);
}

/** After Esc, the next Tab moves on to the next control. */
let isLeaving = false;

document.addEventListener("keydown", (event) => {
  const { target: box, key } = event;
  if (!(box instanceof HTMLTextAreaElement) || !box.closest(".editor") || box.readOnly) return;
  const mayLeave = isLeaving;
  isLeaving = key === "Escape" || (isLeaving && key === "Shift");
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const before = box.value.slice(startOfLine(box, box.selectionStart), box.selectionStart);
  if (key === "Tab" && !mayLeave) shift(box, event.shiftKey);
  else if (key === "Enter") newLine(box);
  else if (key === "Backspace" && box.selectionStart === box.selectionEnd && /^(?: {4})+$/.test(before)) shift(box, true);
  else return;
  event.preventDefault();
});

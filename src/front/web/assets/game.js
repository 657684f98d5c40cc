// Makes moves in the order in which they were pressed. It knows no game's rules.

import { open, send, show } from "./server.js";

const game = document.getElementById("game");
let lastMove = Promise.resolve(true);
/** The moves that have been pressed, and have had no reply yet. */
const waiting = new Set();
/**
 * The turn that the page is showing. The server refuses a move that is meant for an earlier one.
 * @type {number | null}
 */
let turn = null;

/**
 * With no moves, it shows the game as it is.
 * @param {string[]} moves
 * @returns {Promise<boolean>} Whether they were made.
 */
function play(moves) {
  const key = moves.length > 0 ? moves.join("\n") : Symbol();
  if (waiting.has(key)) return Promise.resolve(false);
  waiting.add(key);
  lastMove = lastMove.then(async () => {
    const reply = await send({ action: "play", moves, turn }, game);
    waiting.delete(key);
    turn = reply?.turn ?? turn;
    game?.classList.toggle("moved", reply?.moved === true);
    show(reply, moves.length > 0);
    return reply?.is_done === true;
  });
  return lastMove;
}

/**
 * Catches up with a change to the code, or with another tab's moves.
 * @param {boolean} isEdited
 * @param {number | null} latest
 */
export function followGame(isEdited, latest) {
  if (game && (isEdited || (waiting.size === 0 && (turn === null || (latest ?? 0) > turn)))) play([]);
}

/**
 * Each field that was changed is a move too: its name, and then its value.
 * @param {HTMLFormElement | null} form
 * @param {string | null | undefined} move
 */
async function playFrom(form, move) {
  const changed = [...(form?.querySelectorAll("input") ?? [])].filter((own) => own.value !== own.defaultValue);
  if (!changed.every((own) => own.reportValidity())) return;
  const typed = changed.map((own) => own.value);
  const moves = [...changed.map((own) => `${own.name} ${own.value}`), ...(move ? [move] : [])];
  // What was refused stays in its field, to be corrected.
  const isMade = moves.length > 0 && (await play(moves));
  if (isMade && !move && changed.every((own, index) => own.value === typed[index])) form?.reset();
}

/**
 * @param {SVGSVGElement} board
 * @param {MouseEvent} event
 */
function playAtPoint(board, event) {
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.getScreenCTM()?.inverse());
  play([`${board.dataset.point} ${Math.round(x)} ${Math.round(y)}`]);
}

/** @param {HTMLElement} button */
async function replay(button) {
  if (await send({ action: "replay", check: button.dataset.replay }, button)) open("play");
}

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const board = event.target.closest("svg[data-point]");
  const pressed = event.target.closest("[data-move], [data-replay]");
  const move = pressed?.getAttribute("data-move");
  if (move) event.preventDefault();
  // The second half of a double click would land on whatever the first half has put there.
  if (event.detail > 1 && move !== "undo") return;
  if (move) {
    if (pressed?.getAttribute("aria-disabled") !== "true") playFrom(event.target.closest("form"), move);
  } else if (board instanceof SVGSVGElement) {
    playAtPoint(board, event);
  } else if (pressed instanceof HTMLElement) {
    replay(pressed);
  }
});

game?.addEventListener("submit", (event) => {
  if (event.target instanceof HTMLFormElement) playFrom(event.target, null);
});

game?.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && event.repeat) {
    event.preventDefault();
  } else if (target instanceof SVGElement && target.dataset.move && (key === "Enter" || key === " ")) {
    event.preventDefault();
    if (!event.repeat) play([target.dataset.move]);
  }
});

// Sends what was pressed, and shows what comes back. It knows no game and no mark scheme.

/**
 * @typedef {object} Reply
 * @property {Record<string, string>} regions New HTML, which the server has escaped, by element id.
 * @property {Record<string, string>} boxes What is saved for each answer box, by its id.
 * @property {boolean} is_saved
 * @property {boolean} moved
 * @property {string | null} revision
 */

const POLL_MS = 500;
const exercise = document.querySelector("main")?.dataset.exercise;
const game = document.getElementById("game");
const trouble = document.getElementById("trouble");
const hasBoxes = document.querySelector("textarea") !== null;
/** What each region was last given, so that one that has not changed is left alone. */
const shown = new Map();

/**
 * A failure is shown at the top of the page, and gives nothing.
 * @param {object} action
 * @param {Element | null} [busy] What to show as waiting.
 * @returns {Promise<Reply | undefined>}
 */
async function send(action, busy) {
  busy?.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(`/${exercise}${location.search}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(action),
    });
    if (response.ok) return await response.json();
    complain(await response.text());
  } catch {
    complain("The grader has stopped. Run grader serve again, and open the address that it prints.");
  } finally {
    busy?.removeAttribute("aria-busy");
  }
  return undefined;
}

/** @param {string} message */
function complain(message) {
  if (!trouble || trouble.textContent === message) return;
  trouble.textContent = message;
  trouble.hidden = message === "";
}

/**
 * @param {Reply | undefined} reply
 * @param {boolean} [afresh] Whether to show even what has not changed.
 */
function show(reply, afresh = false) {
  for (const [id, content] of Object.entries(reply?.regions ?? {})) {
    const region = document.getElementById(id);
    if (region && (afresh || shown.get(id) !== content)) {
      shown.set(id, content);
      keepingFocus(region, () => (region.innerHTML = content));
    }
  }
}

/**
 * The keyboard stays on the same control, or failing that, on the region's main one.
 * @param {HTMLElement} region
 * @param {() => void} replace
 */
function keepingFocus(region, replace) {
  const focused = region.contains(document.activeElement) ? document.activeElement : null;
  const name = ["data-move", "data-replay", "name"].find((own) => focused?.hasAttribute(own));
  replace();
  if (!focused) return;
  const same = name && region.querySelector(`[${name}="${CSS.escape(focused.getAttribute(name) ?? "")}"]`);
  const next = same || region.querySelector(".main") || region.closest("form")?.querySelector("textarea, button");
  if (next instanceof HTMLElement || next instanceof SVGElement) next.focus({ preventScroll: true });
}

// The game. Moves are made in the order in which they were pressed.

let lastMove = Promise.resolve();

/** @param {string[]} moves */
function play(moves) {
  lastMove = lastMove.then(async () => {
    const reply = await send({ action: "play", moves }, game);
    game?.classList.toggle("moved", reply?.moved === true);
    show(reply, moves.length > 0);
  });
}

/**
 * Each field that was changed is a move too: its name, and then its value.
 * @param {HTMLFormElement | null} form
 * @param {string | null | undefined} move
 */
function playFrom(form, move) {
  const changed = [...(form?.querySelectorAll("input") ?? [])].filter((own) => own.value !== own.defaultValue);
  if (!changed.every((own) => own.reportValidity())) return;
  const moves = [...changed.map((own) => `${own.name} ${own.value}`), ...(move ? [move] : [])];
  if (moves.length > 0) play(moves);
  if (!move) form?.reset();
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
  if (await send({ action: "replay", check: button.dataset.replay }, button)) {
    location.assign(`/${exercise}/play${location.search}`);
  }
}

// The questions. A box's default value is the saved answer that it was filled from.

/** @param {HTMLTextAreaElement} box */
const isEdited = (box) => box.value !== box.defaultValue;

/**
 * @param {HTMLTextAreaElement} box
 * @param {string} saved
 * @param {string} typed
 */
function fill(box, saved, typed) {
  box.defaultValue = saved;
  if (box.value !== typed) box.value = typed;
  keepDraft(box);
}

/**
 * What is typed but not saved outlives a visit to another page.
 * @param {HTMLTextAreaElement} box
 */
function keepDraft(box) {
  const key = `${exercise} ${box.id}`;
  if (isEdited(box)) sessionStorage.setItem(key, JSON.stringify([box.defaultValue, box.value]));
  else sessionStorage.removeItem(key);
}

async function fillBoxes() {
  for (const [id, saved] of Object.entries((await send({ action: "boxes" }))?.boxes ?? {})) {
    const box = document.getElementById(id);
    if (box instanceof HTMLTextAreaElement && !isEdited(box)) fill(box, saved, saved);
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {"answer" | "reveal"} action
 */
async function ask(form, action) {
  const box = form.querySelector("textarea");
  if (!box || form.hasAttribute("aria-busy")) return;
  const text = box.value;
  const reply = await send({ action, part: Number(form.dataset.part), text, base: box.defaultValue }, form);
  const saved = reply?.is_saved ? reply.boxes[box.id] : undefined;
  if (saved !== undefined) fill(box, saved, box.value === text ? saved : box.value);
  show(reply, true);
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement} button
 */
function pressInQuestion(form, button) {
  const box = form.querySelector("textarea");
  const { reveal, take, replace } = button.dataset;
  if (reveal !== undefined) {
    ask(form, "reveal");
  } else if (box && take !== undefined) {
    fill(box, take, take);
    button.closest("[role=alert]")?.remove();
    box.focus();
  } else if (box && replace !== undefined) {
    fill(box, replace, box.value);
    ask(form, "answer");
  }
}

// Events.

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const form = event.target.closest("form");
  const board = event.target.closest("svg[data-point]");
  const pressed = event.target.closest("button, [data-move]");
  if (board instanceof SVGSVGElement && event.detail > 0) {
    playAtPoint(board, event);
  } else if (pressed?.hasAttribute("data-move")) {
    event.preventDefault();
    if (pressed.getAttribute("aria-disabled") !== "true") playFrom(form, pressed.getAttribute("data-move"));
  } else if (pressed instanceof HTMLElement && pressed.dataset.replay) {
    replay(pressed);
  } else if (pressed instanceof HTMLElement && form?.dataset.part) {
    pressInQuestion(form, pressed);
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!(event.target instanceof HTMLFormElement)) return;
  if (event.target.dataset.part) ask(event.target, "answer");
  else playFrom(event.target, null);
});

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (target instanceof SVGElement && target.dataset.move && (key === "Enter" || key === " ")) {
    event.preventDefault();
    play([target.dataset.move]);
  } else if (target instanceof HTMLTextAreaElement && key === "Enter" && (event.ctrlKey || event.metaKey)) {
    target.form?.requestSubmit();
  }
});

document.addEventListener("input", (event) => {
  if (event.target instanceof HTMLTextAreaElement) keepDraft(event.target);
});

// Following the student's saves. Marking may be slow, so nothing else waits for it.

let lastMarking = Promise.resolve();

async function follow() {
  let known;
  for (;;) {
    const revision = (await send({ action: "revision" }))?.revision;
    if (typeof revision === "string" && revision !== known) {
      known = revision;
      complain("");
      if (game) play([]);
      if (hasBoxes) fillBoxes();
      lastMarking = lastMarking.then(async () => show(await send({ action: "marks" }, document.getElementById("score"))));
    }
    await new Promise((resume) => setTimeout(resume, document.hidden ? 4 * POLL_MS : POLL_MS));
  }
}

for (const box of document.querySelectorAll("textarea")) {
  const [saved, typed] = JSON.parse(sessionStorage.getItem(`${exercise} ${box.id}`) ?? '["", ""]');
  fill(box, saved, typed);
}
if (exercise) follow();

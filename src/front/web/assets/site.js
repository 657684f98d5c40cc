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

// Why, and the trace. Other pages pass on what to trace in the address, after a `#`.

const panel = document.getElementById("trace");
/** The check that the page was opened for, if any. */
let check = "";

/**
 * @param {object | string} what
 * @param {Element | null} busy
 */
async function trace(what, busy) {
  if (!panel) {
    location.assign(`/${exercise}/debug${location.search}#${encodeURIComponent(JSON.stringify(what))}`);
  } else if (!busy?.hasAttribute("aria-busy")) {
    show(await send({ action: "trace", what }, busy), true);
    goTo(1);
  }
}

/** @param {HTMLElement} button */
async function why(button) {
  if (button.hasAttribute("aria-busy")) return;
  show(await send({ action: "why", check, times: Number(button.dataset.why) }, button), true);
}

/** @param {number} number A step of the trace, counted from 1. */
function goTo(number) {
  const slider = panel?.querySelector("input");
  const step = panel?.querySelectorAll("template")[number - 1];
  const variables = document.getElementById("step");
  if (!panel || !slider || !step || !variables) return;
  slider.value = String(number);
  panel.querySelector("output")?.replaceChildren(`${number} of ${slider.max}`);
  if (variables.contains(document.activeElement)) slider.focus({ preventScroll: true });
  variables.replaceChildren(step.content.cloneNode(true));
  panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
  for (const source of panel.querySelectorAll("figure")) {
    source.hidden = source.dataset.file !== step.dataset.file;
    const line = source.hidden ? undefined : source.querySelectorAll("li")[Number(step.dataset.line) - 1];
    line?.setAttribute("aria-current", "step");
    line?.parentElement?.scrollTo({ top: line.offsetTop - line.parentElement.clientHeight / 2 });
  }
}

/** @param {HTMLElement} pressed A button of the panel, or a line of its source. */
function pressInTrace(pressed) {
  const steps = [...(panel?.querySelectorAll("template") ?? [])];
  const now = Number(panel?.querySelector("input")?.value);
  const { go } = pressed.dataset;
  if (go !== undefined) {
    goTo({ back: now - 1, step: now + 1, over: Number(steps[now - 1]?.dataset.over) }[go] ?? Number(go));
    return;
  }
  const line = [...(pressed.parentElement?.children ?? [])].indexOf(pressed) + 1;
  const file = pressed.closest("figure")?.dataset.file;
  const visits = steps.flatMap(({ dataset }, index) => (dataset.file === file && Number(dataset.line) === line ? [index + 1] : []));
  goTo(visits.find((own) => own > now) ?? visits[0] ?? now);
}

function traceWhatWasAskedFor() {
  const asked = decodeURIComponent(location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
  const what = JSON.parse(asked);
  check = what.failure ?? "";
  trace(what, panel).then(() => {
    const button = document.querySelector("[data-why]");
    if (check && button instanceof HTMLElement) why(button);
  });
}

// Events.

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element)) return;
  const form = event.target.closest("form");
  const board = event.target.closest("svg[data-point]");
  const pressed = event.target.closest("button, [data-move], .source li");
  if (board instanceof SVGSVGElement && event.detail > 0) {
    playAtPoint(board, event);
  } else if (pressed?.hasAttribute("data-move")) {
    event.preventDefault();
    if (pressed.getAttribute("aria-disabled") !== "true") playFrom(form, pressed.getAttribute("data-move"));
  } else if (pressed instanceof HTMLElement && pressed.dataset.replay) {
    replay(pressed);
  } else if (pressed instanceof HTMLElement && pressed.matches("[data-trace], [data-trace-move]")) {
    trace(pressed.dataset.trace === undefined ? "last-move" : { failure: pressed.dataset.trace }, pressed);
  } else if (pressed instanceof HTMLElement && pressed.dataset.why) {
    why(pressed);
  } else if (pressed instanceof HTMLElement && panel?.contains(pressed)) {
    pressInTrace(pressed);
  } else if (pressed instanceof HTMLElement && form?.dataset.part) {
    pressInQuestion(form, pressed);
  }
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (!(event.target instanceof HTMLFormElement)) return;
  if (event.target.dataset.part) ask(event.target, "answer");
  else if (event.target.id === "traced") trace({ typed: event.target.querySelector("input")?.value }, event.target);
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
  else if (event.target instanceof HTMLInputElement && event.target.id === "slider") goTo(event.target.valueAsNumber);
});

// Following the student's saves. Marking may be slow, so nothing else waits for it.

let lastMarking = Promise.resolve();

async function follow() {
  let known;
  for (;;) {
    const revision = (await send({ action: "revision" }))?.revision;
    if (typeof revision === "string" && revision !== known) {
      if (panel && known !== undefined) show(await send({ action: "outdated" }), true);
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
if (panel && location.hash) traceWhatWasAskedFor();

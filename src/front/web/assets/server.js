// Sends an action to the grader, and shows what comes back.

/**
 * @typedef {object} Reply
 * @property {Record<string, string>} regions New HTML, which the server has escaped, by element id.
 * @property {Record<string, {text: string, place: [string, number] | null}>} boxes What is saved for each box.
 * @property {Problem[]} problems
 * @property {boolean} is_done
 * @property {boolean} moved
 * @property {string | null} revision
 * @property {number | null} turn
 */

/** @typedef {{file: string, line: number, message: string}} Problem */

const UNREACHABLE = "The grader cannot be reached. If it has stopped, start it again, and open the address that it prints.";
export const exercise = document.querySelector("main")?.dataset.exercise;
const trouble = document.getElementById("trouble");
/** What each region was last given, so that one that has not changed is left alone. */
const shown = new Map();
/** The kind of action whose failure is at the top of the page. */
let failed = "";

/**
 * A failure gives nothing. It is shown at the top of the page, until that kind of action works again.
 * @param {{action: string} & Record<string, unknown>} action
 * @param {Element | null} [busy] What to show as waiting.
 * @returns {Promise<Reply | undefined>}
 */
export async function send(action, busy) {
  busy?.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(`/${exercise}${location.search}`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(action),
    });
    const reply = response.ok ? await response.json() : undefined;
    if (!reply) complain(await response.text(), action.action);
    else if (failed === action.action) complain("", "");
    return reply;
  } catch {
    complain(UNREACHABLE, "revision");
    return undefined;
  } finally {
    busy?.removeAttribute("aria-busy");
  }
}

/**
 * @param {string} message
 * @param {string} action
 */
function complain(message, action) {
  failed = action;
  if (!trouble || trouble.textContent === message) return;
  trouble.textContent = message;
  trouble.hidden = message === "";
}

/**
 * Opens another page of this exercise.
 * @param {string} name
 * @param {string} [hash]
 */
export function open(name, hash = "") {
  location.assign(`/${exercise}/${name}${location.search}${hash}`);
}

/**
 * @param {Reply | undefined} reply
 * @param {boolean} [afresh] Whether to show even what has not changed.
 */
export function show(reply, afresh = false) {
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

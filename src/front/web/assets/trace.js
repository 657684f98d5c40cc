// Why, and the trace. Other pages pass on what to trace in the address, after a `#`.

import { open, send, show } from "./server.js";

const panel = document.getElementById("trace");
/** The check that the page was opened for, if any. */
let check = "";

/**
 * @param {object | string} what
 * @param {Element | null} busy
 */
async function trace(what, busy) {
  if (!panel) {
    open("debug", `#${encodeURIComponent(JSON.stringify(what))}`);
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

/** Takes away what was found out about code that has since been edited. */
export async function forgetDiagnosis() {
  if (panel) show(await send({ action: "outdated" }), true);
}

document.addEventListener("click", (event) => {
  const pressed = event.target instanceof Element ? event.target.closest("button, .source li") : null;
  if (!(pressed instanceof HTMLElement)) return;
  if (pressed.matches("[data-trace], [data-trace-move]")) {
    trace(pressed.dataset.trace === undefined ? "last-move" : { failure: pressed.dataset.trace }, pressed);
  } else if (pressed.dataset.why) {
    if (event.detail < 2) why(pressed);
  } else if (panel?.contains(pressed)) {
    pressInTrace(pressed);
  }
});

const typing = document.getElementById("traced");
typing?.addEventListener("submit", () => trace({ typed: typing.querySelector("input")?.value }, typing));

panel?.addEventListener("input", (event) => {
  if (event.target instanceof HTMLInputElement) goTo(event.target.valueAsNumber);
});

if (panel && location.hash) traceWhatWasAskedFor();

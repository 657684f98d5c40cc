// Keeps each page up to date with the student's files. It knows no game and no mark scheme.

import { afterEachSave, fillBoxes, showProblems } from "./boxes.js";
import { followGame } from "./game.js";
import { exercise, open, send, show } from "./server.js";
import { forgetDiagnosis } from "./trace.js";

const POLL_MS = 500;
const score = document.getElementById("score");
/**
 * The revision of the work that the page has caught up with.
 * @type {string | undefined}
 */
let known;
/** Goes up with each change to the work, so that marks which were asked for before it are dropped. */
let changes = 0;
let isMarking = false;

/** Marking may be slow, so nothing waits for it. Until it is done, the old marks look out of date. */
async function mark() {
  changes += 1;
  document.body.classList.add("marking");
  if (isMarking) return;
  isMarking = true;
  let asked, reply;
  do {
    asked = changes;
    reply = await send({ action: "marks" }, score);
  } while (asked !== changes);
  isMarking = false;
  if (!reply) {
    known = undefined;
    return;
  }
  show(reply);
  showProblems(reply.problems);
  document.body.classList.remove("marking");
}

async function catchUp() {
  const reply = await send({ action: "revision" });
  if (!reply) return;
  const [earlier, latest] = [known, reply.revision ?? ""];
  followGame(latest !== earlier, reply.turn);
  if (latest === earlier) return;
  known = latest;
  if (earlier !== undefined) forgetDiagnosis();
  mark();
  if (!(await fillBoxes())) known = undefined;
}

async function follow() {
  for (;;) {
    await catchUp();
    await new Promise((resume) => setTimeout(resume, document.hidden ? 4 * POLL_MS : POLL_MS));
  }
}

for (const button of document.querySelectorAll("button")) {
  if (!button.dataset.begin) continue;
  button.addEventListener("click", async () => {
    const reply = await send({ action: "begin", language: button.dataset.begin }, button);
    show(reply, true);
    if (reply?.is_done) open(document.querySelector("nav [href*='/questions']") ? "questions" : "code");
  });
}

document.addEventListener("submit", (event) => event.preventDefault());
afterEachSave(mark);
if (exercise) follow();

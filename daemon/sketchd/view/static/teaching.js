// The three steps that a newcomer starts with: draw a symbol, name it, and see it found.

import { action, labelIn } from "./actions.js";
import { byId, focusPaper, percent } from "./dom.js";
import { lesson, onLesson, teach } from "./lessons.js";
import { Pad } from "./pad.js";
import { chooseTool } from "./toolbar.js";

const input = byId("teach-label");
const steps = ["step-draw", "step-name", "step-try"].map(byId);
const pad = new Pad(byId("teach-pad"), showProgress);

function showProgress() {
  const { label, confidence } = lesson;
  let reached = 0;
  let outcome = "Draw it on the board, and see it found";
  if (pad.ink.length) {
    reached = 1;
  } else if (label !== null && confidence === null) {
    [reached, outcome] = [2, `Now draw “${label}” on the board`];
  } else if (label !== null) {
    [reached, outcome] = [3, `Found “${label}”, ${percent(confidence)} sure`];
  }
  steps.forEach((step, index) => {
    step.classList.toggle("done", index < reached);
    step.ariaCurrent = index === reached ? "step" : null;
  });
  byId("teach-outcome").textContent = outcome;
  byId("teach").disabled = !pad.ink.length;
}

byId("teach-form").onsubmit = action(async () => {
  await teach(labelIn(input), { ink: pad.ink });
  pad.clear();
  input.value = "";
  focusPaper(); // puts away a tablet's keyboard
  chooseTool("draw");
});
onLesson(showProgress);
showProgress();

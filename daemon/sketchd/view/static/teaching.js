// The three steps that a newcomer starts with: draw a symbol, name it, and see it found.

import { byId, percent } from "./dom.js";
import { lesson, onLesson, teach } from "./lessons.js";
import { Pad } from "./pad.js";
import { chooseTool } from "./toolbar.js";

const input = byId("teach-label");
const steps = ["step-draw", "step-name", "step-try"].map(byId);
const pad = new Pad(byId("teach-pad"), showProgress);
let isTeaching = false;

function showProgress() {
  const { label, confidence } = lesson;
  let reached = 0;
  let outcome = "Draw it on the page, and see it found";
  if (pad.ink.length) {
    reached = 1;
  } else if (label !== null && confidence === null) {
    [reached, outcome] = [2, `Now draw “${label}” on the page`];
  } else if (label !== null) {
    [reached, outcome] = [3, `Found “${label}”, ${percent(confidence)} sure`];
  }
  steps.forEach((step, index) => {
    step.classList.toggle("done", index < reached);
    step.ariaCurrent = index === reached ? "step" : null;
  });
  byId("teach-outcome").textContent = outcome;
  byId("teach").disabled = isTeaching || !pad.ink.length;
}

byId("teach-form").onsubmit = async (event) => {
  event.preventDefault();
  isTeaching = true;
  showProgress();
  try {
    await teach(input.value.trim(), { ink: pad.ink });
    pad.clear();
    input.value = "";
    input.blur(); // puts away a tablet's keyboard
    chooseTool("draw");
  } finally {
    isTeaching = false;
    showProgress();
  }
};
onLesson(showProgress);
showProgress();

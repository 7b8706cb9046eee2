// Prompts for examples to train on.

import { action } from "./actions.js";
import { onTally, recount, tally } from "./collection.js";
import { byId } from "./dom.js";
import { Pad } from "./pad.js";
import { atRest } from "./timing.js";

const GOAL = 10; // of each label, from each writer
const TYPING_REST_MS = 200;
const [labelsInput, writerInput] = ["collect-labels", "collect-writer"].map(byId);
const pad = new Pad(byId("collect-pad"), show);

function labels() {
  const typed = labelsInput.value.split(",").map((label) => label.trim());
  const named = [...new Set(typed.filter(Boolean))];
  return named.length ? named : tally.labels.map(({ label }) => label);
}

const countOf = (label) => tally.labels.find((each) => each.label === label)?.by_writer ?? 0;

/** The label with fewest examples. Taking them in turns gives more varied ink than ten of one in a row. */
const prompted = () => labels().toSorted((a, b) => countOf(a) - countOf(b))[0];

function show() {
  const label = prompted();
  const progress = countOf(label) < GOAL ? `${countOf(label) + 1} of ${GOAL}` : "an extra one";
  byId("prompt").textContent = label ? `Draw “${label}” (${progress})` : "Name some labels to collect";
  byId("collect").disabled = !label || !pad.ink.length;
  byId("take-back").disabled = !tally.newest;
}

byId("collect-form").onsubmit = action(async () => {
  if (byId("collect").disabled) return;
  await recount("collect", { label: prompted(), ink: pad.ink });
  pad.clear();
  byId("collect-pad").querySelector("svg").focus({ focusVisible: false }); // since the button is now disabled
});
byId("take-back").onclick = action(async () => {
  await recount("remove", { example: tally.newest });
  byId("removal").scrollIntoView({ block: "nearest" });
});
for (const input of [labelsInput, writerInput]) {
  input.value = sessionStorage.getItem(input.id) ?? "";
  input.addEventListener("input", () => sessionStorage.setItem(input.id, input.value));
}
labelsInput.addEventListener("input", show);
writerInput.addEventListener("input", () => (byId("take-back").disabled = true)); // it would take the last writer's
writerInput.addEventListener("input", atRest(TYPING_REST_MS, recount));
onTally(show);
show();

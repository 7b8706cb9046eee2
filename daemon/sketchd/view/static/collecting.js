// Prompts for examples to train on. The file is the only record, so a reload carries on where it was.

import { ask } from "./connection.js";
import { byId, element, name } from "./dom.js";
import { Pad } from "./pad.js";

const ENOUGH = 10; // of each label, for one person's hand
const [labelsInput, writerInput] = ["collect-labels", "collect-writer"].map(byId);
const pad = new Pad(byId("collect-pad"), show);
let counts = new Map();
let isSaving = false;

function labels() {
  const typed = labelsInput.value.split(",").map((label) => label.trim());
  const named = [...new Set(typed.filter(Boolean))];
  return named.length ? named : [...counts.keys()];
}

const countOf = (label) => counts.get(label) ?? 0;

/** The label with fewest examples. Taking them in turns gives more varied ink than ten of one in a row. */
const prompted = () => labels().toSorted((a, b) => countOf(a) - countOf(b))[0];

function show() {
  const label = prompted();
  const progress = countOf(label) < ENOUGH ? `${countOf(label) + 1} of ${ENOUGH}` : "enough to train";
  byId("prompt").textContent = label ? `Draw “${label}” (${progress})` : "Name some labels to collect";
  byId("collect").disabled = isSaving || !label || !pad.ink.length;
  const row = (each) =>
    element("li", {}, name(each), element("progress", { max: ENOUGH, value: countOf(each) }), `${countOf(each)}`);
  byId("tally").replaceChildren(...labels().map(row));
}

/** Every answer about the collection is a tally. */
export async function recount(what = "tally", keys = {}) {
  const tally = await ask(what, { writer: writerInput.value.trim(), ...keys });
  counts = new Map(tally.counts);
  byId("take-back").disabled = !tally.can_take_back;
  byId("train-command").textContent = tally.command;
  show();
}

byId("collect-form").onsubmit = async (event) => {
  event.preventDefault();
  isSaving = true;
  show();
  try {
    await recount("collect", { label: prompted(), ink: pad.ink });
    pad.clear();
  } finally {
    isSaving = false;
    show();
  }
};
byId("take-back").onclick = () => recount("take_back");
for (const input of [labelsInput, writerInput]) {
  input.value = sessionStorage.getItem(input.id) ?? "";
  input.addEventListener("input", () => sessionStorage.setItem(input.id, input.value));
}
labelsInput.addEventListener("input", show);
writerInput.addEventListener("input", () => recount());
show();

// Training a model on the collected examples, and putting it to use.

import { action } from "./actions.js";
import { onTally, recount, tally, withShapes } from "./collection.js";
import { ask, on } from "./connection.js";
import { byId, element } from "./dom.js";

const HEADLINES = {
  running: "Training. It may take some minutes, and you can go on drawing.",
  done: "The new model is in use.",
  failed: "The model has not changed.",
};
let training = { state: "idle" };

function show() {
  const { state, done, total, lines = [] } = training;
  const isRunning = state === "running";
  byId("readiness").textContent = tally.obstacle ?? "Enough to train.";
  byId("readiness").classList.toggle("good", !tally.obstacle);
  byId("train-command").textContent = tally.command;
  byId("train").disabled = Boolean(tally.obstacle) && !isRunning;
  byId("train").textContent = isRunning ? "Stop training" : "Train and use it";
  const progress = isRunning ? [element("progress", total ? { max: total, value: done } : {})] : [];
  const details = lines.map((line) => element("p", { className: "quiet" }, line));
  const headline = state === "idle" ? [] : [element("p", {}, HEADLINES[state])];
  byId("training").replaceChildren(...headline, ...progress, ...details);
  byId("training").className = state;
  byId("untrain").hidden = state !== "done";
}

byId("train").onclick = action(async () => {
  await (training.state === "running" ? ask("stop_training") : ask("train", { with_shapes: withShapes() }));
  byId("train-command").scrollIntoView({ block: "nearest" }); // so the progress above it is in sight
});
byId("with-shapes").onchange = action(() => recount());
on("view.training", (news) => {
  training = news;
  show();
});
onTally(show);
show();

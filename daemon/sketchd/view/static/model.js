// The model that the daemon is running, what it knows, and the ways to another.

import { action } from "./actions.js";
import { ask } from "./connection.js";
import { button, byId, counted, element, name, refill } from "./dom.js";
import { during, tell } from "./notices.js";
import { onStatus, status } from "./status.js";

let listedFor; // the model that was running when the installed ones were listed

const tags = (labels, className = "") =>
  element("div", { className: "chips" }, ...labels.map((label) => element("span", { className }, label)));

async function use(model) {
  await during("Changing the model…", ask("use_model", { name: model }));
  tell("The daemon has changed its model. Ink that is already on the board keeps its labels.");
}

/** It takes a process of its own, so it waits until the panel is opened. */
export async function listModels() {
  const running = JSON.stringify([status.model?.id, status.model?.name]);
  if (byId("model").hidden || running === listedFor) return;
  listedFor = running;
  const others = (await ask("models")).models.filter((model) => model.name !== status.model?.name);
  const row = (model) => {
    const about = element("span", { className: "count" }, model.error ? "damaged" : counted(model.labels.length, "label"));
    const choose = button({ disabled: Boolean(model.error), onclick: action(() => use(model.name)) }, "Use");
    return element("li", { title: model.error ?? model.labels.join(", ") }, element("div", { className: "row" }, name(model.name), about, choose));
  };
  byId("installed").dataset.empty = "None yet. Collect some examples to train one.";
  refill(byId("installed"), others.map(row));
}

function show() {
  const { model, vocabularies, isOnline } = status;
  byId("model-facts").hidden = !isOnline;
  byId("model-name").textContent = isOnline ? `Running “${model.name ?? model.path}”` : "No model is running";
  if (!isOnline) return;
  byId("model-labels").replaceChildren(tags(model.labels));
  byId("roll-back").hidden = model.name === "bundled" || !model.name;
  const row = ([vocabulary, counts]) => {
    const labels = [...counts].map(([label, count]) => `${label} × ${count}`);
    return element("li", {}, element("div", { className: "row" }, name(vocabulary)), tags(labels, "taught"));
  };
  byId("vocabularies").replaceChildren(...[...vocabularies].map(row));
  listModels();
}

for (const id of ["roll-back", "untrain"]) byId(id).onclick = action(() => use(null));
onStatus(show);

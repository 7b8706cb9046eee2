// The model that the daemon is running, what it knows, and the ways to another.

import { action } from "./actions.js";
import { ask } from "./connection.js";
import { button, byId, counted, element, name, refill } from "./dom.js";
import { aside, card } from "./cards.js";
import { during, tell } from "./notices.js";
import { onStatus, status } from "./status.js";

let listedFor; // the model that was running when the installed ones were listed

const tag = (text, isTaught) => element("span", { className: isTaught ? "taught" : "" }, text);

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
    const about = aside(model.error ? "damaged" : counted(model.labels.length, "label"));
    const choose = button({ disabled: Boolean(model.error), onclick: action(() => use(model.name)) }, "Use");
    return Object.assign(card([name(model.name), about, choose]), { title: model.error ?? model.labels.join(", ") });
  };
  byId("installed").dataset.empty = "None yet. Collect some examples to train one.";
  refill(byId("installed"), others.map(row));
}

function show() {
  const { model, vocabularies, isOnline } = status;
  byId("model-facts").hidden = !isOnline;
  byId("model-name").textContent = isOnline ? `Running “${model.name ?? model.path}”` : "No model is running";
  if (!isOnline) return;
  byId("model-labels").replaceChildren(...model.labels.map((label) => tag(label, status.taught.has(label))));
  byId("roll-back").hidden = model.name === "bundled" || !model.name;
  const row = ([vocabulary, counts]) => {
    const tags = [...counts].map(([label, count]) => tag(`${label} × ${count}`, true));
    return card([name(vocabulary)], element("div", { className: "chips" }, ...tags));
  };
  byId("vocabularies").replaceChildren(...[...vocabularies].map(row));
  listModels();
}

for (const id of ["roll-back", "untrain"]) byId(id).onclick = action(() => use(null));
onStatus(show);

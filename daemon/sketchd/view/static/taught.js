// The list of taught examples, from which they can be forgotten.

import { on, request } from "./connection.js";
import { byId, element, name, thumbnail } from "./dom.js";
import { dropLesson } from "./lessons.js";
import { status } from "./status.js";

const rows = new Map(); // {count, row} by label, so that only a changed label's ink is fetched

async function forget(label, question, which) {
  if (!confirm(question)) return;
  await request("forget", which);
  dropLesson(label);
}

function rowFor(label) {
  const forgetAll = () => forget(label, `Forget every example of “${label}”?`, { label });
  const button = element("button", { className: "plain", onclick: forgetAll }, "Forget");
  const pictures = element("div", { className: "examples" });
  request("examples", { label }).then(({ examples }) => {
    for (const { id, ink } of examples) {
      const onclick = () => forget(label, `Forget this example of “${label}”?`, { examples: [id] });
      pictures.append(element("button", { title: "Forget this example", onclick }, thumbnail(ink)));
    }
  });
  return element("li", {}, name(label), pictures, button);
}

let isOnline = false;

function list() {
  if (!isOnline) return;
  for (const [label, { count }] of rows) if (status.taught.get(label) !== count) rows.delete(label);
  for (const [label, count] of status.taught) if (!rows.has(label)) rows.set(label, { count, row: rowFor(label) });
  byId("taught").replaceChildren(...[...rows.values()].map(({ row }) => row).reverse());
}

on("status", list);
on("view.daemon", ({ online }) => {
  isOnline = online;
  list();
});

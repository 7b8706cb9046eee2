// The vocabulary that is being taught, and the list of its examples, from which they can be forgotten.

import { ask, request } from "./connection.js";
import { byId, element, refill } from "./dom.js";
import { gallery, picture } from "./cards.js";
import { dropLesson } from "./lessons.js";
import { DEFAULT_VOCABULARY, chooseVocabulary, countsIn, onStatus, status } from "./status.js";

const [list, menu] = ["taught", "vocabulary"].map(byId);
const rows = new Map(); // {count, row} by label, so that only a changed label's ink is fetched
let listed; // the daemon's run and the vocabulary that they are of

async function forget(label, question, which) {
  if (!confirm(question)) return;
  await request("forget", { vocabulary: status.vocabulary, ...which });
  dropLesson(label);
}

function rowFor(label, count) {
  const row = gallery(label, `${count}`, "Forget", () => forget(label, `Forget all of “${label}”?`, { label }));
  request("examples", { label, vocabulary: status.vocabulary }).then(({ examples }) => {
    for (const { id, ink } of examples) {
      const forgetOne = () => forget(label, `Forget this example of “${label}”?`, { examples: [id] });
      row.lastChild.append(picture(ink, "Forget this example", forgetOne));
    }
  });
  return row;
}

function listExamples() {
  const counts = status.isOnline ? countsIn(status.vocabulary) : new Map();
  for (const [label, { count }] of rows) if (counts.get(label) !== count) rows.delete(label);
  for (const [label, count] of counts) if (!rows.has(label)) rows.set(label, { count, row: rowFor(label, count) });
  refill(list, [...rows.values()].map(({ row }) => row).reverse());
  list.dataset.empty = status.isOnline
    ? "None yet. One example is enough to start."
    : "They are not available while the daemon is away.";
}

function offerVocabularies() {
  const names = new Set([DEFAULT_VOCABULARY, status.vocabulary, ...status.vocabularies.keys()]);
  menu.replaceChildren(...[...names].map((name) => new Option(name, name, false, name === status.vocabulary)));
  menu.parentElement.hidden = names.size === 1;
}

onStatus(() => {
  const wanted = status.isOnline && `${status.run} ${status.vocabulary}`;
  if (wanted !== listed) {
    listed = wanted;
    rows.clear();
    const names = [...new Set([status.vocabulary, DEFAULT_VOCABULARY])];
    // A restart loses the page's settings. If this fails the daemon has gone again, which the page says.
    if (wanted) ask("use_vocabularies", { names }).catch(() => {});
  }
  offerVocabularies();
  listExamples();
  const labels = new Set([...status.taught, ...(status.model?.labels ?? [])]);
  byId("labels").replaceChildren(...[...labels].map((value) => element("option", { value })));
});
menu.onchange = () => chooseVocabulary(menu.value);

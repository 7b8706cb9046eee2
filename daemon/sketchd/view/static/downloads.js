// The page on show as it will be exported, with its words to type, and the buttons that save it as a file.

import { action } from "./actions.js";
import * as board from "./board.js";
import { ask } from "./connection.js";
import { byId, element, thumbnail } from "./dom.js";
import { openDialog } from "./notices.js";
import { BOARD_PAGE, TEXT } from "./page.js";
import { onChange } from "./pages.js";
import { atRest } from "./timing.js";
import { wordField } from "./words.js";

const PREVIEW_REST_MS = 120;
const [dialog, preview, list] = ["export-dialog", "preview", "words"].map(byId);
const rows = new Map(); // by the id of a text symbol, so that a field which is being typed in stays
let previews = 0; // only the last one asked for is shown

const exported = (format) => ask("download", { page: board.page.name, format, tidy: byId("tidy").checked });

async function download({ value: format, dataset }) {
  const { document: text, left_out } = await exported(format);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const stem = board.page.name === BOARD_PAGE ? "board" : board.page.name.replace(/\W+/g, "-").slice(0, 60);
  element("a", { href, download: `sketchd-${stem}.${dataset.suffix ?? format}` }).click();
  URL.revokeObjectURL(href);
  byId("left-out").replaceChildren(...left_out.map((sentence) => element("li", {}, sentence)));
}

/** As an image, in which nothing can run or load. */
async function showPreview() {
  const number = ++previews;
  dialog.classList.toggle("empty", board.page.isEmpty);
  if (board.page.isEmpty) return;
  const { document: text } = await exported("svg");
  if (number !== previews) return;
  URL.revokeObjectURL(preview.src);
  preview.src = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
}

function rowFor(symbol) {
  const ink = board.page.present(symbol.strokes).map((id) => board.page.strokes.get(id).points);
  const goOn = (field) => field.parentElement.nextElementSibling?.lastChild.focus();
  return element("li", {}, thumbnail(ink), wordField(symbol, goOn));
}

function listWords() {
  const words = [...board.page.symbols.values()].filter(({ label }) => label === TEXT);
  for (const [id, row] of rows) if (!board.page.symbols.has(id) && rows.delete(id)) row.remove();
  for (const word of words.sort((a, b) => a.strokes[0] - b.strokes[0])) {
    if (!rows.has(word.id)) rows.set(word.id, list.appendChild(rowFor(word)));
    rows.get(word.id).lastChild.follow(word);
  }
  list.parentElement.hidden = !words.length;
}

function refresh() {
  if (!dialog.open) return;
  listWords();
  return showPreview();
}

for (const button of byId("downloads").children) button.onclick = action(() => download(button));
byId("tidy").onchange = action(showPreview);
byId("export").onclick = action(() => {
  rows.clear();
  for (const stale of [list, byId("left-out")]) stale.replaceChildren();
  preview.removeAttribute("src");
  openDialog(dialog);
  return refresh();
});
onChange(atRest(PREVIEW_REST_MS, refresh));

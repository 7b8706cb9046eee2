// Opening a file as the board, by choosing it or dropping it on the page.

import { action } from "./actions.js";
import { showNewBoard } from "./boards.js";
import { ask } from "./connection.js";
import { byId, counted } from "./dom.js";
import { during } from "./notices.js";

const MAX_FILE_MIB = 64; // as in opening.py
const SUGGESTED_STROKES = 2000; // of a long file: as many as are read in a few seconds
const [chooser, range, first, last] = ["file", "page-range", "first-page", "last-page"].map(byId);

const inBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });

async function open(file, pages) {
  if (file.size > MAX_FILE_MIB << 20) throw new Error(`${file.name} is larger than ${MAX_FILE_MIB} MiB.`);
  const data = await inBase64(file);
  const reply = await during(`Reading ${file.name}…`, ask("open_file", { name: file.name, data, pages }));
  if (reply.pages) askWhichPages(file, reply.pages);
  else showNewBoard(reply);
}

function askWhichPages(file, strokeCounts) {
  if (!byId("open-dialog").open) byId("open").click();
  let total = 0;
  const fitting = strokeCounts.filter((count) => (total += count) <= SUGGESTED_STROKES).length;
  byId("page-count").textContent = `${file.name} has ${counted(strokeCounts.length, "page")} with ink.`;
  Object.assign(first, { value: 1, max: strokeCounts.length });
  Object.assign(last, { value: fitting || 1, max: strokeCounts.length });
  range.onsubmit = action(() => open(file, [first.valueAsNumber, last.valueAsNumber]));
  range.hidden = false;
  first.focus();
}

byId("choose-file").onclick = () => chooser.click();
chooser.onchange = action(async () => {
  const [file] = chooser.files;
  chooser.value = ""; // so that it can be chosen again
  range.hidden = true;
  if (file) await open(file);
});

const openDropped = action(open);
addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openDropped(event.dataTransfer.files[0]);
});

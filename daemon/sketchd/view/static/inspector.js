// The card beside the selection: what it was read as, and the ways to correct that.

import { action, labelIn } from "./actions.js";
import * as board from "./board.js";
import { button, byId, chip, counted, focusPaper, percent, refill } from "./dom.js";
import * as edits from "./edits.js";
import { contains, grown, overlap, shifted } from "./geometry.js";
import { teach } from "./lessons.js";
import { TEXT } from "./page.js";
import { onChange } from "./pages.js";
import { eraseSelection, onSelect, select, selected, selectedSymbol } from "./selection.js";
import { status } from "./status.js";
import * as viewport from "./viewport.js";
import { wordField } from "./words.js";

const GAP = 20; // pixels from the selection
const EDGE = 6; // and from the paper's edges
const [card, input, picking, word] = ["inspector", "inspector-label", "picking", "inspector-word"].map(byId);
let described; // the symbol, as it was when last shown

/** Whether a tap adds or leaves out a stroke, as it does with Shift. */
export const isPicking = () => !card.hidden && picking.ariaPressed === "true";

/** While the user drags. */
export const stepAside = (isAside) => card.classList.toggle("aside", isAside);

export const focusInspector = () => (word.firstChild ?? input).focus({ preventScroll: true });

/** The ids of selected handwriting that lies inside the rest of the selection, as a word does in its box. */
function writingInside() {
  const { page } = board;
  const words = page.symbolsWithin(selected()).filter(({ label }) => label === TEXT);
  const written = new Set(words.flatMap(({ strokes }) => strokes));
  const around = page.boxOf(selected().filter((id) => !written.has(id)));
  return new Set(words.filter(({ bbox }) => contains(around, bbox)).flatMap(({ strokes }) => strokes));
}

function strokesToName(label) {
  const spared = byId("spare-writing").checked && label !== TEXT ? writingInside() : new Set();
  return selected().filter((id) => !spared.has(id));
}

async function correct(label) {
  await edits.correct(strokesToName(label), label);
  if (label !== TEXT) select(); // its text may be typed next
}

function show() {
  const strokes = selected();
  if (!strokes.length && card.contains(document.activeElement)) focusPaper();
  card.hidden = !strokes.length;
  if (card.hidden) return;
  const symbol = selectedSymbol();
  const sureness = symbol && (symbol.corrected ? "named by you" : percent(symbol.confidence));
  byId("inspector-title").textContent = symbol ? `${symbol.label} · ${sureness}` : counted(strokes.length, "stroke");
  byId("inspector-links").textContent = symbol ? board.page.describeLinks(symbol) : "";
  byId("spare-writing").parentElement.hidden = !writingInside().size;
  if (symbol !== described || !symbol) offerChoices(symbol);
  if (symbol?.label !== TEXT) word.replaceChildren();
  else if (word.firstChild && symbol.id === described?.id) word.firstChild.follow(symbol);
  else word.replaceChildren(wordField(symbol, () => select()));
  described = symbol;
  place();
}

function offerChoices(symbol) {
  const choose = (label) => action(() => correct(label));
  const plain = (label, words) => button({ className: "neither", onclick: choose(label) }, words);
  const others = (symbol?.alternatives ?? []).filter(({ label }) => label !== TEXT);
  refill(byId("alternatives"), [
    ...others.map((other) => chip(other, status.taught.has(other.label), choose(other.label))),
    ...(symbol?.label === TEXT ? [] : [plain(TEXT, "Handwriting")]),
    plain("none", "Not a symbol"),
  ]);
}

/** On the side where it hides least of the selection. */
function place() {
  if (card.hidden) return;
  const [left, top, right, bottom] = grown(viewport.camera.box(board.page.boxOf(selected())), GAP);
  const size = [card.offsetWidth, card.offsetHeight];
  const onPaper = (at, axis) => Math.max(EDGE, Math.min(at, viewport.extent()[axis] - size[axis] - EDGE));
  const shared = (start, length, from, to) => Math.max(0, Math.min(start + length, to) - Math.max(start, from));
  const hidden = ([x, y]) => shared(x, size[0], left, right) * shared(y, size[1], top, bottom);
  const corners = [[right, top], [left - size[0], top], [left, bottom], [left, top - size[1]]];
  const [x, y] = corners.map((corner) => corner.map(onPaper)).sort((a, b) => hidden(a) - hidden(b))[0];
  Object.assign(card.style, { left: `${x}px`, top: `${y}px` });
}

/** In a small window, pan if that takes the selection out from under the card. */
function uncover() {
  if (card.hidden || isPicking()) return;
  const box = viewport.camera.box(board.page.boxOf(selected()));
  const covered = shifted([0, 0, card.offsetWidth, card.offsetHeight], [card.offsetLeft, card.offsetTop]);
  const left = viewport.extent()[0] - EDGE - card.offsetWidth - GAP - (box[2] - box[0]);
  if (overlap(box, covered) && left >= 0) viewport.pan([left - box[0], 0]);
}

card.onsubmit = action(async ({ submitter }) => {
  const label = labelIn(input);
  if (submitter?.value !== "teach") return correct(label);
  await teach(label, { page: board.page.name, strokes: strokesToName(label) });
  select();
});
picking.onclick = () => (picking.ariaPressed = !isPicking());
byId("inspector-delete").onclick = action(eraseSelection);
byId("inspector-close").onclick = () => select();
onSelect(() => {
  if (!selected().length) {
    picking.ariaPressed = false;
    byId("spare-writing").checked = true;
  }
  input.value = "";
  show();
  uncover();
});
onChange(show);
viewport.onMove(place);

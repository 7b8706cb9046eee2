// The card beside selected ink: what it was read as, and the ways to correct that.

import * as board from "./board.js";
import { request } from "./connection.js";
import { byId, chip, element, percent } from "./dom.js";
import { teach } from "./lessons.js";
import { onChange } from "./pages.js";
import { status } from "./status.js";

const GAP = 18; // pixels
const card = byId("inspector");
const input = byId("inspector-label");
let selected = null;

/** Takes {strokes, symbol}, where there need be no symbol, or nothing to close the card. */
export function inspect(selection) {
  const { page } = board;
  const strokes = selection ? selection.strokes.filter((id) => page.strokes.has(id)) : [];
  selected = strokes.length ? { page, strokes, symbol: selection.symbol } : null;
  card.hidden = !selected;
  const box = selected && board.screenBox(page.boxOf(strokes));
  board.highlight("selection", box);
  if (!selected) return;
  describe(selected);
  input.value = "";
  input.placeholder = selected.symbol ? "Or name it yourself" : "Name it";
  placeBeside(box);
  if (!selected.symbol) input.focus({ preventScroll: true });
}

function describe({ page, strokes, symbol }) {
  const count = strokes.length === 1 ? "1 stroke" : `${strokes.length} strokes`;
  byId("inspector-title").textContent = symbol ? `${symbol.label} · ${percent(symbol.confidence)}` : count;
  byId("inspector-links").textContent = symbol ? page.describeLinks(symbol) : "";
  const choices = (symbol?.alternatives ?? []).map((other) =>
    chip(other, status.taught.has(other.label), () => correct(other.label)),
  );
  const neither = { type: "button", className: "neither", onclick: () => correct("none") };
  byId("alternatives").replaceChildren(...choices, element("button", neither, "Not a symbol"));
}

function placeBeside([left, top, right]) {
  const { clientWidth, clientHeight } = card.parentElement;
  const fitsRight = right + 2 * GAP + card.offsetWidth <= clientWidth;
  const lowest = clientHeight - card.offsetHeight - GAP;
  card.style.left = `${fitsRight ? right + GAP : Math.max(GAP, left - GAP - card.offsetWidth)}px`;
  card.style.top = `${Math.max(0, Math.min(top, lowest))}px`;
}

async function correct(label) {
  const { page, strokes, symbol } = selected;
  await request("correct", { page: page.name, label, ...(symbol ? { symbol: symbol.id } : { strokes }) });
  inspect(null);
}

card.onsubmit = async (event) => {
  event.preventDefault();
  const label = input.value.trim();
  if (event.submitter.value === "correct") return correct(label);
  await teach(label, { page: selected.page.name, strokes: selected.strokes });
  inspect(null);
};
byId("inspector-close").onclick = () => inspect(null);
addEventListener("keydown", ({ key }) => key === "Escape" && inspect(null));
// Its place no longer holds. A change of height alone may be the keyboard, opening for its input.
let windowWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== windowWidth) inspect(null);
  windowWidth = innerWidth;
});
onChange(() => {
  if (!selected) return;
  const { page, strokes, symbol } = selected;
  const isIntact = strokes.every((id) => page.strokes.has(id)) && (!symbol || page.symbols.has(symbol.id));
  if (page !== board.page || !isIntact) return inspect(null);
  // Later ink may change a symbol's confidence or its links.
  const latest = symbol && page.symbols.get(symbol.id);
  if (latest !== symbol) describe(Object.assign(selected, { symbol: latest }));
});

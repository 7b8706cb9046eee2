// The newest symbols, as buttons: the canvas's text for a screen reader, and all that is left of a gesture.

import * as board from "./board.js";
import { on } from "./connection.js";
import { byId, chip, chipContent } from "./dom.js";
import { focusInspector } from "./inspector.js";
import { onChange, pageNamed, turnTo } from "./pages.js";
import { select } from "./selection.js";
import { status } from "./status.js";
import { reveal } from "./viewport.js";

const MAX_SHOWN = 6;
let entries = []; // {page, symbol, button}, newest first

function keepOnly(wanted) {
  const kept = entries.filter(wanted).slice(0, MAX_SHOWN);
  for (const entry of entries) if (!kept.includes(entry)) entry.button.remove();
  entries = kept;
}

const isOnPage = ({ page, symbol }) => page.symbols.get(symbol.id) === symbol;

function inspect(strokes, box) {
  reveal(box);
  select(strokes);
}

function add(page, symbol) {
  const entry = { page, symbol };
  entry.button = chip(symbol, status.taught.has(symbol.label), ({ detail: clicks }) => {
    if (!isOnPage(entry)) return;
    if (page !== board.page) turnTo(page.name);
    inspect(entry.symbol.strokes, entry.symbol.bbox);
    if (!clicks) focusInspector(); // for the keyboard only: a tablet would put up its own
  });
  entries.unshift(entry);
  byId("found").prepend(entry.button);
}

function revise(entry, symbol) {
  if (symbol.confidence !== entry.symbol.confidence) entry.button.replaceChildren(...chipContent(symbol));
  entry.symbol = symbol;
}

function note(page, symbol) {
  const isEarlier = (entry) => entry.page === page && entry.symbol.id === symbol.id;
  const earlier = entries.find((entry) => isEarlier(entry) && entry.symbol.state !== "committed");
  if (earlier) revise(earlier, symbol);
  else add(page, symbol);
}

const prune = () => keepOnly((entry) => isOnPage(entry) || entry.symbol.state === "committed");

on("symbol.", (symbol) => {
  const page = pageNamed(symbol.page);
  if (symbol.topic !== "symbol.withdrawn") note(page, symbol);
  prune();
});
on("page.", ({ topic, page, symbols }) => {
  if (topic === "page.loaded") symbols.slice(-MAX_SHOWN).forEach((symbol) => note(pageNamed(page), symbol));
  prune();
});
on("view.reset", () => keepOnly(() => false));

onChange(() => (byId("unread").hidden = !board.page.unreadInk().length));
byId("unread").onclick = () => {
  inspect(board.page.unreadInk(), board.page.boxOf(board.page.unreadInk()));
  focusInspector();
};

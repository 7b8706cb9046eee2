// The newest symbols, as buttons: the canvas's text for a screen reader, and all that is left of a gesture.

import { on } from "./connection.js";
import { byId, chip, chipContent } from "./dom.js";
import { inspect } from "./inspector.js";
import { pageNamed, turnTo } from "./pages.js";
import { status } from "./status.js";

const MAX_SHOWN = 6;
let entries = []; // {page, symbol, button}, newest first

function keepOnly(wanted) {
  const kept = entries.filter(wanted).slice(0, MAX_SHOWN);
  for (const entry of entries) if (!kept.includes(entry)) entry.button.remove();
  entries = kept;
}

const isOnPage = ({ page, symbol }) => page.symbols.get(symbol.id) === symbol;

function add(page, symbol) {
  const entry = { page, symbol };
  entry.button = chip(symbol, status.taught.has(symbol.label), () => {
    if (!isOnPage(entry)) return;
    turnTo(page.name);
    inspect({ strokes: entry.symbol.strokes, symbol: entry.symbol });
  });
  entries.unshift(entry);
  byId("found").prepend(entry.button);
}

function revise(entry, symbol) {
  if (symbol.confidence !== entry.symbol.confidence) entry.button.replaceChildren(...chipContent(symbol));
  entry.symbol = symbol;
}

const prune = () => keepOnly((entry) => isOnPage(entry) || entry.symbol.state === "committed");

on("symbol.", (symbol) => {
  const page = pageNamed(symbol.page);
  if (symbol.topic !== "symbol.withdrawn") {
    const isEarlier = (entry) => entry.page === page && entry.symbol.id === symbol.id;
    const earlier = entries.find((entry) => isEarlier(entry) && entry.symbol.state !== "committed");
    if (earlier) revise(earlier, symbol);
    else add(page, symbol);
  }
  prune();
});
on("page.", ({ topic, page, symbols }) => {
  if (topic === "page.loaded") symbols.slice(-MAX_SHOWN).forEach((symbol) => add(pageNamed(page), symbol));
  prune();
});
on("view.reset", () => keepOnly(() => false));

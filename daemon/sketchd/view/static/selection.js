// The strokes that are selected on the page on show.

import * as board from "./board.js";
import { on } from "./connection.js";
import * as edits from "./edits.js";
import { onChange, repaint } from "./pages.js";

const watchers = [];
let page = board.page;
let ids = new Set(); // a stroke that is moved leaves the page and comes back, so those that are absent stay here

/** Call back when other strokes are selected. */
export const onSelect = (watcher) => watchers.push(watcher);
export const selected = () => (page === board.page ? page.present(ids) : []);

export function select(strokeIds = []) {
  page = board.page;
  ids = new Set(page.present(strokeIds));
  board.highlight(selected());
  watchers.forEach((watcher) => watcher());
}

/** Add these strokes, or leave them out if they are all in. */
export function toggle(strokeIds) {
  const given = new Set(strokeIds);
  if (strokeIds.every((id) => ids.has(id))) select(selected().filter((id) => !given.has(id)));
  else select([...selected(), ...given]);
}

/** The symbol that is exactly the selection, if one is. */
export function selectedSymbol() {
  const strokes = selected();
  return page.symbolsWithin(strokes).find((symbol) => page.present(symbol.strokes).length === strokes.length);
}

export async function eraseSelection() {
  await edits.erase(selected());
  select();
}

/** Returns {shift(by), drop()}. The whole move is one edit. */
export function lift() {
  const strokes = selected();
  const preview = board.previewMoving(strokes);
  let offset = [0, 0];
  return {
    shift(by) {
      offset = [offset[0] + by[0], offset[1] + by[1]];
      preview(offset);
    },
    drop: () => (offset.some(Boolean) ? edits.move(strokes, offset) : repaint()),
  };
}

on("page.cleared", (cleared) => cleared.page === page.name && select()); // its ids may be used again
onChange(() => (page === board.page ? board.highlight(selected()) : select()));

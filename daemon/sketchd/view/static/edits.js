// Changes to the page on show. The daemon keeps their history.

import * as board from "./board.js";
import { request } from "./connection.js";
import { complain } from "./notices.js";
import { repaint } from "./pages.js";

const MAX_ERASED_AT_ONCE = 500; // the daemon's limit

async function edit(op, keys) {
  try {
    await request(op, { page: board.page.name, ...keys });
  } catch (error) {
    repaint(); // without the edit's preview
    throw error;
  }
  complain("");
}

export const undo = () => edit("undo");
export const redo = () => edit("redo");
export const move = (strokes, [x, y]) => edit("move", { strokes, matrix: [1, 0, 0, 1, x, y] });
export const correct = (strokes, label) => edit("correct", { strokes, label });
export const setText = (symbol, text) => edit("transcribe", { symbol, text });

export async function clear() {
  if (!board.page.isEmpty) await edit("clear", { undoable: true });
}

export async function erase(ids) {
  const { page } = board;
  if (ids.length > MAX_ERASED_AT_ONCE && ids.length === page.strokes.size) return clear(); // to undo in one step
  for (let start = 0; start < ids.length; start += MAX_ERASED_AT_ONCE) {
    const strokes = ids.slice(start, start + MAX_ERASED_AT_ONCE);
    const committed = page.symbolsWithin(strokes).filter(({ state }) => state === "committed"); // they would stay
    await edit("erase", { page: page.name, strokes, symbols: committed.map(({ id }) => id) });
  }
}

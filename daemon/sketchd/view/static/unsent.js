// Strokes on their way to the board. The view keeps those that the daemon cannot take now, and says which they are.

import * as board from "./board.js";
import { ask, on } from "./connection.js";
import { complain } from "./notices.js";
import { BOARD_PAGE } from "./page.js";

const MAX_STROKE_POINTS = 20_000; // the daemon's limit

let waiting = new Set(); // their refs

export function add(drawn) {
  const stride = Math.ceil(drawn.length / MAX_STROKE_POINTS);
  const stroke = { ref: crypto.randomUUID(), points: drawn.filter((_, index) => index % stride === 0) };
  board.showUnsent(stroke.ref, stroke.points);
  complain("");
  return ask("draw", { stroke });
}

on("view.waiting", ({ strokes, problem }) => {
  const before = waiting;
  waiting = new Set(strokes.map(({ ref }) => ref));
  for (const ref of before) if (!waiting.has(ref)) board.showUnsent(ref);
  for (const { ref, points } of strokes) if (!before.has(ref)) board.showUnsent(ref, points);
  complain(problem);
});
on("stroke.added", ({ page, ref }) => page === BOARD_PAGE && board.showUnsent(ref));
on("page.loaded", ({ page, strokes }) => page === BOARD_PAGE && strokes.forEach(({ ref }) => board.showUnsent(ref)));

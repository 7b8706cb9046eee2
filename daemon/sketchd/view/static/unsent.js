// Strokes on their way to the board. One that the daemon cannot take now waits until it can, also through a reload.

import * as board from "./board.js";
import { on, request } from "./connection.js";
import { complain } from "./notices.js";
import { BOARD_PAGE } from "./page.js";
import { onStatus, status } from "./status.js";

const MAX_STROKE_POINTS = 20_000; // the daemon's limit

const strokes = new Map(); // {points, isSent} by ref, until the stroke is on the page

export function add(points) {
  const stride = Math.ceil(points.length / MAX_STROKE_POINTS);
  keep(crypto.randomUUID(), points.filter((_, index) => index % stride === 0));
  send();
}

/** The refs of those that the daemon has not been sent, or has refused. */
export const waiting = () => [...strokes.keys()].filter((ref) => !strokes.get(ref).isSent);

export function drop(ref) {
  if (strokes.delete(ref)) board.showUnsent(ref);
}

export function send() {
  if (!status.isOnline) return;
  for (const ref of waiting()) {
    const stroke = strokes.get(ref);
    stroke.isSent = true;
    request("stroke", { points: stroke.points, ref }).then(
      () => complain(""),
      ({ message }) => {
        stroke.isSent = false;
        if (status.isOnline) complain(message);
      },
    );
  }
}

function keep(ref, points) {
  strokes.set(ref, { points, isSent: false });
  board.showUnsent(ref, points);
}

on("stroke.added", ({ page, ref }) => page === BOARD_PAGE && drop(ref));
on("page.loaded", (loaded) => loaded.page === BOARD_PAGE && loaded.strokes.forEach(({ ref }) => drop(ref)));

let run;
onStatus(() => {
  // A daemon may take a stroke and die before it tells of it.
  if (run !== status.run) strokes.forEach((stroke) => (stroke.isSent = false));
  run = status.run;
  send();
});

for (const [ref, points] of JSON.parse(sessionStorage.getItem("unsent")) ?? []) keep(ref, points);
sessionStorage.removeItem("unsent");
addEventListener("pagehide", () => {
  sessionStorage.setItem("unsent", JSON.stringify(waiting().map((ref) => [ref, strokes.get(ref).points])));
});
addEventListener("beforeunload", (event) => waiting().length && event.preventDefault());

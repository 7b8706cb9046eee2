// What a trace on the page does: draw, erase or select. Each returns {move, end, cancel}.

import * as board from "./board.js";
import { request } from "./connection.js";
import { byId } from "./dom.js";
import * as edits from "./edits.js";
import { between, boxAround, size } from "./geometry.js";
import { inspect } from "./inspector.js";

const REACH = 10; // pixels, of the eraser and of a tap
const isTap = (points) => size(boxAround(points)) < REACH / 2;
const hint = (op) => request(op).catch(() => {}); // these only time the settling

export function draw(start) {
  const line = board.wetLine("pointer", start);
  const points = [start];
  const dismissedInspector = !byId("inspector").hidden;
  inspect(null);
  byId("invitation").hidden = true;
  hint("pen_down");

  function cancel() {
    line.remove();
    hint("flush");
  }

  return {
    move(point) {
      points.push(point);
      line.extend(point);
    },
    end() {
      const tagged = isTap(points) && board.taggedAt(start);
      if (tagged || (dismissedInspector && isTap(points))) {
        cancel();
        inspect(tagged);
      } else {
        line.remove();
        edits.draw(points.map(board.toPage));
      }
    },
    cancel,
  };
}

export function erase(start) {
  const eraseStrokes = edits.beginErasing(board.page);
  const trail = board.wetLine("pointer", start, "faded-ink");
  let last = start;

  function move(point) {
    const touched = between(last, point, REACH).flatMap((place) => board.strokesNear(place, REACH));
    eraseStrokes([...new Set(touched)]);
    trail.extend(point);
    last = point;
  }

  inspect(null);
  move(start);
  return { move, end: trail.remove, cancel: trail.remove };
}

/** A tap takes a symbol or a stroke, and a drag the strokes inside the box around it. */
export function select(start) {
  const points = [start];
  const cancel = () => board.highlight("drag");
  inspect(null);
  return {
    move(point) {
      points.push(point);
      board.highlight("drag", boxAround(points));
    },
    end() {
      cancel();
      inspect(isTap(points) ? tapped(start) : { strokes: board.strokesInside(boxAround(points)) });
    },
    cancel,
  };
}

function tapped(point) {
  const strokes = board.strokesNear(point, REACH).slice(-1);
  const symbol = board.page.symbolOf(strokes[0]);
  return board.taggedAt(point) ?? { strokes: symbol?.strokes ?? strokes, symbol };
}

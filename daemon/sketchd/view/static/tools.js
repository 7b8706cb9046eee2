// What a trace on the page does. Each tool takes the first point, in pixels, and returns {move, end, cancel}.

import * as board from "./board.js";
import { request } from "./connection.js";
import * as edits from "./edits.js";
import { between, boxAt, contains, grown, thinned } from "./geometry.js";
import { isPicking, stepAside } from "./inspector.js";
import { hideInvitation } from "./invitation.js";
import { SHORT_DASHES } from "./marks.js";
import { repaint } from "./pages.js";
import * as selection from "./selection.js";
import * as unsent from "./unsent.js";
import * as viewport from "./viewport.js";

const REACH = 10; // pixels, of the eraser and of a tap
const TAP_TRAVEL = 5; // pixels that a tap may slip
const toPage = (point) => viewport.camera.toPage(point);
const reach = () => REACH / viewport.camera.scale;
const hint = (op) => request(op).catch(() => {}); // these only time the settling

export function draw(start) {
  const points = [toPage(start)];
  const line = board.wetLine("pointer", points[0], { tone: "ink", width: 2 });
  selection.select();
  hideInvitation();
  hint("pen_down");
  return {
    move(point) {
      points.push(toPage(point));
      line.extend(points.at(-1));
    },
    end() {
      line.remove();
      unsent.add(points);
    },
    cancel() {
      line.remove();
      hint("flush");
    },
  };
}

/** All that it touches goes in one edit, so one undo brings it back. */
export function erase(start) {
  const trail = board.wetLine("pointer", toPage(start), { tone: "eraser", width: 16 });
  const touched = new Set();
  let last = start;

  function move(point) {
    for (const place of between(last, point, REACH)) {
      for (const id of board.strokesNear(toPage(place), reach())) touched.add(id);
    }
    board.previewErasing([...touched]);
    trail.extend(toPage(point));
    last = point;
  }

  selection.select();
  move(start);
  return {
    move,
    end() {
      trail.remove();
      edits.erase(board.page.present(touched));
    },
    cancel() {
      trail.remove();
      repaint();
    },
  };
}

export function pan(start) {
  let last = start;
  function move(point) {
    viewport.pan([point[0] - last[0], point[1] - last[1]]);
    last = point;
  }
  return { move, end() {}, cancel() {} };
}

/** A tap takes a symbol. A drag moves the selection if it starts within it, and is otherwise a lasso. */
export function select(start, { shiftKey }) {
  const adjusts = shiftKey || isPicking();
  const place = toPage(start);
  const isWithin = contains(grown(board.page.boxOf(selection.selected()), reach()), boxAt(place));
  let drag = null;
  return {
    move(point) {
      if (!drag && Math.hypot(point[0] - start[0], point[1] - start[1]) < TAP_TRAVEL) return;
      drag ??= isWithin && !adjusts ? carry(place) : lasso(place, adjusts ? selection.toggle : selectLassoed);
      stepAside(true);
      drag.move(toPage(point));
    },
    end() {
      stepAside(false);
      if (drag) drag.end();
      else if (adjusts) selection.toggle(strokeAt(place));
      else selection.select(symbolAt(place)?.strokes ?? strokeAt(place));
    },
    cancel() {
      stepAside(false);
      drag?.cancel();
    },
  };
}

/** A lasso around a box cannot avoid the arrowheads that touch it. */
const selectLassoed = (ids) => selection.select(board.page.withoutLooseHeads(ids));

/** The nearest, as a list of one or none. */
function strokeAt(place) {
  const within = [0.25, 0.5, 1].map((share) => board.strokesNear(place, share * reach()));
  return within.find((ids) => ids.length)?.slice(-1) ?? [];
}

const symbolAt = (place) => board.taggedAt(place) ?? board.page.symbolOf(strokeAt(place)[0]);

function lasso(start, take) {
  const loop = [start];
  const line = board.wetLine("pointer", start, { tone: "shape", width: 1.5, dashes: SHORT_DASHES });
  return {
    move(place) {
      loop.push(place);
      line.extend(place);
    },
    end() {
      line.remove();
      take(board.strokesInside(thinned(loop, reach() / 2)));
    },
    cancel: line.remove,
  };
}

function carry(start) {
  const lifted = selection.lift();
  let last = start;
  return {
    move(place) {
      lifted.shift([place[0] - last[0], place[1] - last[1]]);
      last = place;
    },
    end: lifted.drop,
    cancel: repaint,
  };
}

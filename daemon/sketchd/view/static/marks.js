// How ink, shapes, links and labels look, as marks for a scene. All is in CSS pixels.

import { asRect, boxAround, grown, pathData, size, thinned, union } from "./geometry.js";

const style = getComputedStyle(document.documentElement);
const colour = (name) => style.getPropertyValue(`--${name}`);
const FONT = `600 12.5px ${style.fontFamily}`;
const LINE_REACH = 4;
const FINEST_STEP = 1; // a resting pen sends thousands of points, and each joint is slow to paint
const DOTS = [1, 5];
const DASHES = [12, 10];
const TAG_HEIGHT = 21;
const TAG_PADDING = 8;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = FONT;

function line(path, box, { tone, width = 2.2, dashes = [] }) {
  const strokeStyle = colour(tone);
  return {
    path,
    box: grown(box, LINE_REACH),
    paint(context) {
      context.strokeStyle = strokeStyle;
      context.lineWidth = width;
      context.setLineDash(dashes);
      context.stroke(path);
    },
  };
}

export const ink = (points, look) => line(new Path2D(pathData(thinned(points, FINEST_STEP))), boxAround(points), look);

/** Ink that is still being drawn. `extend` returns the box that has changed. */
export function wetInk(start, tone) {
  const mark = ink([start], { tone });
  let last = start;
  mark.extend = (point) => {
    const changed = grown(boxAround([last, point]), LINE_REACH);
    mark.path.lineTo(point[0], point[1]);
    mark.box = union(mark.box, changed);
    last = point;
    return changed;
  };
  return mark;
}

/** A clean outline may reach well beyond the `box` of its ink. */
export function outline(path, box, { tone, isProvisional, isDashed }) {
  const dashes = isProvisional ? DOTS : isDashed ? DASHES : [];
  return line(path, grown(box, size(box) / 2), { tone, width: 2.6, dashes });
}

/** Each of `ties` is a dot at a connector's tip, and a thread to the middle of what it joins. */
export function links(ties) {
  const threads = line(new Path2D(ties.map(pathData).join("")), boxAround(ties.flat()), {
    tone: "link",
    width: 1.4,
    dashes: DOTS,
  });
  const fillStyle = colour("link");
  return {
    box: grown(threads.box, LINE_REACH),
    paint(context) {
      threads.paint(context);
      context.fillStyle = fillStyle;
      for (const [tip, middle] of ties) {
        context.beginPath();
        context.arc(...tip, 4.5, 0, 2 * Math.PI);
        context.moveTo(...middle);
        context.arc(...middle, 2, 0, 2 * Math.PI);
        context.fill();
      }
    },
  };
}

function plate(box, radius, tone) {
  const fillStyle = colour(tone);
  return {
    box: grown(box, 1),
    paint(context) {
      context.fillStyle = fillStyle;
      context.beginPath();
      context.roundRect(...asRect(box), radius);
      context.fill();
    },
  };
}

/** The edge of the area that a pen can draw on. */
export function surface(box) {
  const path = new Path2D();
  path.roundRect(...asRect(box), 12);
  return line(path, box, { tone: "rule", width: 2 });
}

export const highlight = (box) => plate(grown(box, 8), 10, "shape-wash");

/** A label that stands on the point, moved if need be to stay on a canvas of this width. */
export function tag(text, [x, y], tone, canvasWidth) {
  const width = ruler.measureText(text).width + 2 * TAG_PADDING;
  const left = Math.max(2, Math.min(x - width / 2, canvasWidth - width - 2));
  const top = Math.max(2, y - TAG_HEIGHT - 7);
  const back = plate([left, top, left + width, top + TAG_HEIGHT], TAG_HEIGHT / 2, `${tone}-wash`);
  const fillStyle = colour(tone);
  return {
    box: back.box,
    paint(context) {
      back.paint(context);
      context.fillStyle = fillStyle;
      context.font = FONT;
      context.fillText(text, left + TAG_PADDING, top + 15);
    },
  };
}

export function isNear(mark, [x, y], reach) {
  ruler.lineWidth = 2 * reach;
  ruler.lineCap = ruler.lineJoin = "round";
  return ruler.isPointInStroke(mark.path, x, y);
}

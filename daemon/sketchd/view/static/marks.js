// How ink, shapes, links and labels look, as marks for a scene. Places are in the page's units, and widths in pixels.

import { asRect, boxAround, boxAt, grown, pathData, shifted, size, thinned, union } from "./geometry.js";

const style = getComputedStyle(document.documentElement);
const colours = new Map();
const FONT = `600 12px ${style.fontFamily}`;
const FINEST_STEP = 0.001; // of a stroke's size: a resting pen sends thousands of points, and joints are slow to paint
const DOTS = [1, 5];
const DASHES = [12, 10];
export const SHORT_DASHES = [5, 5];
const TAG_HEIGHT = 20;
const TAG_PADDING = 7;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = FONT;

function colour(tone) {
  if (!colours.has(tone)) colours.set(tone, style.getPropertyValue(`--${tone}`));
  return colours.get(tone);
}

/** Lines shrink with the page down to half their width, or small handwriting would clot. They never grow. */
const weight = (pixel) => Math.min(Math.max(1, pixel / 2), pixel);

function disc(context, [x, y], radius, tone) {
  context.fillStyle = colour(tone);
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fill();
}

function line(path, box, { tone, width = 2.2, dashes = [] }) {
  return {
    path,
    box,
    paint(context, pixel) {
      if (size(this.box) < pixel / 2) return disc(context, this.box, (weight(pixel) * (width + 1)) / 2, tone);
      context.strokeStyle = colour(tone);
      context.lineWidth = width * weight(pixel);
      context.setLineDash(dashes.map((length) => length * pixel));
      context.stroke(path);
    },
  };
}

export function ink(points, look) {
  const box = boxAround(points);
  return line(new Path2D(pathData(thinned(points, FINEST_STEP * size(box) || Infinity))), box, look);
}

/** Ink that is still being drawn. `extend` returns the box that has changed. */
export function wetInk(start, look) {
  const mark = line(new Path2D(`M${start[0]} ${start[1]}`), boxAt(start), look);
  let last = start;
  mark.extend = (point) => {
    const changed = boxAround([last, point]);
    mark.path.lineTo(point[0], point[1]);
    mark.box = union(mark.box, changed);
    last = point;
    return changed;
  };
  return mark;
}

/** A clean outline may reach well beyond the `box` of its ink. */
export function outline(data, box, { tone, isProvisional, isDashed }) {
  const dashes = isProvisional ? DOTS : isDashed ? DASHES : [];
  return line(new Path2D(data), grown(box, size(box) / 2), { tone, width: 2.4, dashes });
}

/** A dot at each tip of a connector that is joined to something. */
export const links = (tips) => ({
  box: boxAround(tips),
  paint: (context, pixel) => tips.forEach((tip) => disc(context, tip, 3.6 * weight(pixel), "link")),
});

/** Behind a stroke that is selected. */
export const halo = ({ path, box }) => line(path, box, { tone: "halo", width: 11 });

/** Around the selection, or the area that a pen can draw on. */
export const frame = (box, { tone, dashes = [] }) => ({
  box,
  paint(context, pixel) {
    const path = new Path2D();
    path.roundRect(...asRect(grown(box, 8 * pixel)), 6 * pixel);
    line(path, grown(box, pixel), { tone, width: 1.5, dashes }).paint(context, pixel);
  },
});

export const moved = (mark, by) => ({
  box: shifted(mark.box, by),
  paint(context, pixel) {
    context.save();
    context.translate(...by);
    mark.paint(context, pixel);
    context.restore();
  },
});

export const tagSize = (text) => [ruler.measureText(text).width + 2 * TAG_PADDING, TAG_HEIGHT];

/** It fills its box at any zoom, so it never grows over ink. */
export const tag = (text, box, tone) => ({
  box,
  paint(context) {
    const [left, top, width, height] = asRect(box);
    const pixel = height / TAG_HEIGHT;
    context.save();
    context.transform(pixel, 0, 0, pixel, left, top);
    context.fillStyle = colour(`${tone}-wash`);
    context.beginPath();
    context.roundRect(0, 0, width / pixel, TAG_HEIGHT, TAG_HEIGHT / 2);
    context.fill();
    context.fillStyle = colour(tone);
    context.font = FONT;
    context.fillText(text, TAG_PADDING, 14);
    context.restore();
  },
});

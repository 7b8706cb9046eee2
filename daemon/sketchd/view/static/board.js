// Shows one page on the canvas, and says what is at a place on it.

import { Camera } from "./camera.js";
import { byId, percent } from "./dom.js";
import { NO_BOX, boxAround, centre, contains, grown, size, union } from "./geometry.js";
import * as marks from "./marks.js";
import { DRAWING_PAGE, Page } from "./page.js";
import { Scene } from "./scene.js";
import { status } from "./status.js";

const PEN_MARGIN = 40;
const UNKNOWN_SURFACE_MM = [160, 100];
const MIN_TAGGED_SIZE = 18; // pixels; tags would bury smaller symbols
const MAX_TAG_CHARACTERS = 28;
const UNREAD = "unread"; // the key of the tag that offers to teach

const canvas = byId("canvas");
const scene = new Scene(canvas, ["highlight", "ink", "outline", "link", "unsent", "tag", "wet"]);
const unsent = new Map();
let showsOutlines = true;
let camera;
let width;

export let page = new Page(DRAWING_PAGE);

export const toPage = (point) => camera.toPage(point);
export const toScreen = (point) => camera.point(point);
export const screenBox = (box) => camera.box(box);

/** Paint everything anew, at a scale that shows all the ink. */
export function show(shown = page) {
  page = shown;
  width = canvas.clientWidth;
  const screen = [width, canvas.clientHeight];
  const isDrawing = page.name === DRAWING_PAGE;
  const pen = status.devices.find((device) => device.page === page.name);
  const surface = [0, 0, ...(isDrawing ? screen : (pen?.size_mm ?? UNKNOWN_SURFACE_MM))];
  const inked = [...page.strokes.values()].reduce((box, stroke) => union(box, stroke.box), NO_BOX);
  camera = new Camera(union(surface, inked), ...screen, isDrawing ? 0 : PEN_MARGIN);
  scene.reset();
  if (!isDrawing) scene.set("highlight", "surface", marks.surface(camera.box(surface)));
  unsent.forEach((points, ref) => showUnsent(ref, points));
  markChanges(page.strokes.keys(), page.symbols.keys());
}

/** Takes what `Page.apply` returned. */
export function update(changed) {
  const isVisible = (id) => !page.strokes.has(id) || contains(grown(camera.visible, 1), page.boxOf([id]));
  if (changed?.strokes.every(isVisible)) markChanges(changed.strokes, changed.symbols);
  else show();
}

export function showOutlines(shows) {
  showsOutlines = shows;
  show();
}

/** Ink of the drawing page that the daemon does not have yet. With no `points`, it has it now. */
export function showUnsent(ref, points) {
  if (points) unsent.set(ref, points);
  else unsent.delete(ref);
  const isShown = points && page.name === DRAWING_PAGE;
  scene.set("unsent", ref, isShown && marks.ink(points.map(toScreen), { tone: "quiet" }));
}

/** Begin a line that follows a pointer or a pen, in pixels. */
export function wetLine(key, start, tone = "ink") {
  const mark = marks.wetInk(start, tone);
  scene.set("wet", key, mark);
  return { extend: (point) => scene.repaint(mark.extend(point)), remove: () => scene.set("wet", key) };
}

export function highlight(key, box) {
  scene.set("highlight", key, box && marks.highlight(box));
}

export function strokesNear(point, reach) {
  const close = scene.within("ink", grown(boxAround([point]), reach));
  return close.filter(([, mark]) => marks.isNear(mark, point, reach)).map(([id]) => id);
}

export function strokesInside(box) {
  const isInside = (id) => contains(box, camera.box(page.boxOf([id])));
  return scene.within("ink", box).map(([id]) => id).filter(isInside);
}

/** The ink that the tag at this point names, as {strokes, symbol}. */
export function taggedAt(point) {
  const [key] = scene.within("tag", grown(boxAround([point]), 4)).at(-1) ?? [];
  if (key === UNREAD) return { strokes: page.unreadInk() };
  const symbol = page.symbols.get(key);
  return symbol && { strokes: symbol.strokes, symbol };
}

function markChanges(strokeIds, symbolIds) {
  for (const id of strokeIds) markStroke(id);
  for (const id of symbolIds) markSymbol(id);
  const unread = page.unreadInk();
  scene.set("tag", UNREAD, unread.length && tagOver(page.boxOf(unread), "What is this? Teach it", "taught"));
}

function markStroke(id) {
  const stroke = page.strokes.get(id);
  const symbol = page.symbolOf(id);
  let look = { tone: status.taught.has(symbol?.label) ? "taught" : "ink" };
  if (showsOutlines && symbol?.geometry) look = { tone: "faded-ink", width: 1.6 };
  scene.set("ink", id, stroke && marks.ink(stroke.points.map(toScreen), look));
}

function markSymbol(id) {
  const symbol = page.symbols.get(id);
  if (!symbol) return ["outline", "link", "tag"].forEach((layer) => scene.set(layer, id));
  const { geometry, label, bbox, state } = symbol;
  const tone = status.taught.has(label) ? "taught" : "shape";
  const isProvisional = state === "provisional";
  const path = showsOutlines && geometry && camera.path(geometry.path);
  const look = { tone, isProvisional, isDashed: geometry?.dashed };
  scene.set("outline", id, path && marks.outline(path, camera.box(bbox), look));

  const ties = [[geometry?.tail, symbol.source], [geometry?.head, symbol.target]]
    .filter(([tip, joined]) => tip && page.symbols.has(joined))
    .map(([tip, joined]) => [tip, centre(page.symbols.get(joined).bbox)].map(toScreen));
  scene.set("link", id, ties.length && marks.links(ties));

  const letters = [...label];
  const shortened = letters.length > MAX_TAG_CHARACTERS ? `${letters.slice(0, MAX_TAG_CHARACTERS).join("")}…` : label;
  const isTagged = isProvisional || size(camera.box(bbox)) >= MIN_TAGGED_SIZE;
  scene.set("tag", id, isTagged && tagOver(bbox, `${shortened}  ${percent(symbol.confidence)}`, tone));
}

function tagOver(box, text, tone) {
  return marks.tag(text, toScreen([centre(box)[0], box[1]]), tone, width);
}

new ResizeObserver(() => show()).observe(canvas);
show();

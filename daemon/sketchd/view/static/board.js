// Shows one page on the canvas, and says what is at a place on it. Places are in the page's units.

import { byId } from "./dom.js";
import { boxAround, boxAt, contains, encloses, grown, passesNear } from "./geometry.js";
import * as marks from "./marks.js";
import { BOARD_PAGE, Page } from "./page.js";
import { Scene } from "./scene.js";
import { status } from "./status.js";
import { CLEARANCE as TAG_CLEARANCE, placeTags } from "./tags.js";
import { atRest, soon } from "./timing.js";
import * as viewport from "./viewport.js";

const CAMERA_REST_MS = 80; // after which tags are placed anew
const LASSOED_SHARE = 0.8; // of a stroke's points, since a quick lasso cuts corners

// From the bottom up, so tags are under all ink.
const OF_PAGE = ["surface", "tag", "halo", "ink", "outline", "link", "frame", "lifted", "unsent"];
const scene = new Scene(byId("canvas"), [...OF_PAGE, "wet"]);
const unsent = new Map();
const untagged = new Set(); // the ids of symbols whose tags are to be placed

export const shows = { outlines: true, tags: true };
export let page = new Page(BOARD_PAGE);

/** Paint everything anew. */
export function show(shown = page) {
  page = shown;
  viewport.lookAt(page);
  scene.clear(...OF_PAGE);
  scene.set("surface", 0, viewport.surface() && marks.frame(viewport.surface(), { tone: "faded-ink" }));
  unsent.forEach((points, ref) => showUnsent(ref, points));
  markChanges({ strokes: page.strokes.keys(), symbols: [...page.symbols.keys()] });
}

/** Takes what `Page.apply` returned. */
export function update(changed) {
  if (!changed) return show();
  if (changed.strokes.length) scene.clear("lifted");
  markChanges(changed);
  const added = page.present(changed.strokes);
  if (viewport.camera.isAutomatic && added.length && !viewport.isInSight(page.boxOf(added))) followInkSoon();
}

/** Ink of the board that the daemon does not have yet. With no `points`, it has it now. */
export function showUnsent(ref, points) {
  if (points) unsent.set(ref, points);
  else unsent.delete(ref);
  scene.set("unsent", ref, points && page.name === BOARD_PAGE && marks.ink(points, { tone: "quiet" }));
  if (points) unsettleTagsNear(boxAround(points));
}

/** Begin a line that follows a pointer or a pen. */
export function wetLine(key, start, look) {
  const mark = marks.wetInk(start, look);
  scene.set("wet", key, mark);
  return { extend: (point) => scene.repaint(mark.extend(point)), remove: () => scene.set("wet", key) };
}

export function highlight(strokeIds) {
  scene.clear("halo");
  for (const id of strokeIds) scene.set("halo", id, scene.get("ink", id) && marks.halo(scene.get("ink", id)));
  const look = { tone: "shape", dashes: marks.SHORT_DASHES };
  scene.set("frame", 0, strokeIds.length && marks.frame(page.boxOf(strokeIds), look));
}

// The next two show an edit before it is made. The daemon's messages then replace these marks, or `show` does.

export function previewErasing(strokeIds) {
  for (const id of strokeIds) scene.set("ink", id);
  for (const { id } of page.symbolsWithin(strokeIds)) ["outline", "link", "tag"].forEach((on) => scene.set(on, id));
}

/** Returns a function that takes how far they have moved in all. */
export function previewMoving(strokeIds) {
  const symbolIds = page.symbolsWithin(strokeIds).map(({ id }) => id);
  // "lifted" holds the last move, if the daemon has not answered it yet.
  const layers = { halo: strokeIds, ink: strokeIds, outline: symbolIds, link: symbolIds, frame: [0], lifted: [0] };
  const keys = Object.entries(layers).flatMap(([layer, ids]) => ids.map((id) => [layer, id]));
  const picture = scene.picture(keys.map((key) => scene.get(...key)).filter(Boolean));
  return (by) => {
    for (const id of scene.keys("tag")) untagged.add(id); // they come back when the edit does
    scene.clear("tag");
    for (const key of keys) scene.set(...key);
    scene.set("lifted", 0, marks.moved(picture, by));
  };
}

export function strokesNear(point, reach) {
  const close = scene.within("ink", grown(boxAt(point), reach)).map(([id]) => id);
  return page.present(close).filter((id) => passesNear(page.strokes.get(id).points, point, reach));
}

export function strokesInside(loop) {
  return page.present(scene.within("ink", boxAround(loop)).map(([id]) => id)).filter((id) => {
    const { points } = page.strokes.get(id);
    return points.filter((point) => encloses(loop, point)).length >= LASSOED_SHARE * points.length;
  });
}

/** The symbol whose tag is at this point. */
export function taggedAt(point) {
  const isHit = (id) => contains(scene.get("tag", id).box, boxAt(point));
  return page.symbols.get(scene.keys("tag").find(isHit));
}

function markChanges({ strokes, symbols }) {
  for (const id of strokes) markStroke(id);
  for (const id of symbols) markSymbol(id);
  unsettleTags(symbols);
}

function markStroke(id) {
  const stroke = page.strokes.get(id);
  const symbol = page.symbolOf(id);
  let look = { tone: status.taught.has(symbol?.label) ? "taught" : "ink", width: 2 };
  if (shows.outlines && symbol?.geometry) look = { tone: "faded-ink", width: 1.6 };
  scene.set("ink", id, stroke && marks.ink(stroke.points, look));
  if (stroke) unsettleTagsNear(stroke.box);
}

function markSymbol(id) {
  const { geometry, label, bbox, state, source, target } = page.symbols.get(id) ?? {};
  const tone = status.taught.has(label) ? "taught" : "shape";
  const look = { tone, isProvisional: state === "provisional", isDashed: geometry?.dashed };
  scene.set("outline", id, shows.outlines && geometry && marks.outline(geometry.path, bbox, look));
  const tips = [source !== undefined && geometry?.tail, target !== undefined && geometry?.head].filter(Boolean);
  scene.set("link", id, shows.outlines && tips.length && marks.links(tips));
}

/** Only these are placed again, so that a stroke costs the same on a full page, and other tags keep still. */
function unsettleTags(symbolIds) {
  for (const id of symbolIds) untagged.add(id);
  markTagsSoon();
}

function unsettleTagsNear(box) {
  unsettleTags(scene.within("tag", grown(box, TAG_CLEARANCE / viewport.camera.scale)).map(([id]) => id));
}

function markTags() {
  const symbols = [...untagged].map((id) => page.symbols.get(id)).filter((symbol) => symbol && shows.tags);
  for (const id of untagged) scene.set("tag", id);
  untagged.clear();
  const otherInk = page.name === BOARD_PAGE ? unsent.values() : [];
  const otherTags = scene.keys("tag").map((id) => scene.get("tag", id).box);
  for (const [id, tag] of placeTags(page, symbols, { otherInk, otherTags })) scene.set("tag", id, tag);
}

const markTagsSoon = soon(markTags);
const followInkSoon = soon(viewport.followInk);
viewport.onMove(() => scene.lookThrough(viewport.camera));
viewport.onMove(atRest(CAMERA_REST_MS, () => unsettleTags(page.symbols.keys())));
show();

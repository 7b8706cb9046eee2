// Finds each symbol's tag a place beside it that has no ink. A symbol with no such place goes without.

import { percent } from "./dom.js";
import { between, boxAt, centre, encloses, grown, overlap, shifted, size, thinned, union } from "./geometry.js";
import * as marks from "./marks.js";
import { Occupancy } from "./occupancy.js";
import { TEXT } from "./page.js";
import { status } from "./status.js";
import * as viewport from "./viewport.js";

const MIN_TAGGED_SIZE = 24; // pixels; tags would bury smaller symbols
const OVERVIEW_SCALE = 0.4; // below which a symbol must be twice that size, since many are in sight
const MAX_CHARACTERS = 28;
export const CLEARANCE = 3; // pixels from ink, and from other tags
const GAP = 8; // pixels from the symbol: enough for the clearance and a cell of the grid
const SPOTS_ACROSS = 4; // places on a symbol's ink that are tried, for each length of the symbol
const MAX_SPOTS = 16;

/** Returns marks for `symbols`, by id. They avoid `otherInk`, as lists of points, and the boxes of `otherTags`. */
export function placeTags(page, symbols, { otherInk, otherTags }) {
  const { camera } = viewport;
  const inSight = camera.boxToPage([0, 0, ...viewport.extent()]);
  const least = MIN_TAGGED_SIZE * (camera.scale < OVERVIEW_SCALE ? 2 : 1);
  const isLarge = ({ bbox, state }) => state === "provisional" || camera.scale * size(bbox) >= least;
  const saysSomething = ({ label, text }) => label !== TEXT || text; // anyone can see that it is handwriting
  const wanted = symbols.filter((each) => overlap(each.bbox, inSight) && isLarge(each) && saysSomething(each));
  const tags = new Map();
  if (!wanted.length) return tags;

  const reachOf = (symbol) => (marks.tagSize(wording(symbol).text)[0] + 2 * GAP) / camera.scale;
  const nearby = wanted.map((symbol) => grown(symbol.bbox, reachOf(symbol))).reduce(union);
  const canvas = new Occupancy(viewport.extent());
  for (const { points, box } of page.strokes.values()) {
    if (overlap(box, nearby) && overlap(box, inSight)) canvas.takeLine(points, camera);
  }
  for (const points of otherInk) canvas.takeLine(points, camera);
  for (const box of otherTags) canvas.take(camera.box(box));
  for (const symbol of wanted.sort((a, b) => a.id - b.id)) {
    const { text, tone } = wording(symbol);
    for (const box of places(page, symbol, camera, marks.tagSize(text))) {
      if (!canvas.isFree(grown(box, CLEARANCE))) continue;
      canvas.take(box);
      tags.set(symbol.id, marks.tag(text, camera.boxToPage(box), tone));
      break;
    }
  }
  return tags;
}

function wording({ label, text, confidence, corrected }) {
  if (text) return { text: `“${shortened(text.replace(/\s+/g, " "))}”`, tone: "quiet" };
  const tone = status.taught.has(label) ? "taught" : "shape";
  return { text: corrected ? shortened(label) : `${shortened(label)} ${percent(confidence)}`, tone };
}

function shortened(text) {
  const letters = [...text];
  return letters.length > MAX_CHARACTERS ? `${letters.slice(0, MAX_CHARACTERS).join("")}…` : text;
}

/** Boxes for a tag of this size, best first: over or under a shape's middle, and then along its ink. */
function* places(page, symbol, camera, tagSize) {
  const { bbox, geometry, strokes } = symbol;
  const isConnector = Boolean(geometry?.tail); // a bent one's box is mostly far from its ink
  if (!isConnector) yield* around(camera.box(bbox), tagSize).slice(0, 2);
  const points = page
    .present(isConnector ? [page.largestStroke(symbol)] : strokes)
    .flatMap((id) => evenly(page.strokes.get(id).points, size(bbox) / SPOTS_ACROSS || 1))
    .map((point) => camera.point(point));
  const rank = (at) => (isConnector ? Math.abs(at - points.length / 2) : points[at][1]); // the middle, or the top
  for (const at of [...points.keys()].sort((a, b) => rank(a) - rank(b)).slice(0, MAX_SPOTS)) {
    yield* around(boxAt(points[at]), tagSize).filter((box) => isConnector || !encloses(points, centre(box)));
  }
}

function evenly(points, spacing) {
  const corners = thinned(points, spacing / 2);
  return corners.slice(1).flatMap((corner, at) => between(corners[at], corner, spacing).slice(1));
}

/** Above, below, beside, and then at the corners. */
function around(box, [width, height]) {
  const [left, top, right, bottom] = grown(box, GAP);
  const [x, y] = centre(box);
  const [across, down] = [[x - width / 2, right, left - width], [y - height / 2, top - height, bottom]];
  const order = [[0, 1], [0, 2], [1, 0], [2, 0], [1, 1], [2, 1], [1, 2], [2, 2]];
  return order.map(([column, row]) => shifted([0, 0, width, height], [across[column], down[row]]));
}

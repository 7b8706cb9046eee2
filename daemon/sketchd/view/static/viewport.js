// Which part of the page is on the canvas. Each page has a camera of its own, which lasts through a reload.

import { Camera, fittingScale } from "./camera.js";
import { byId } from "./dom.js";
import { contains, union } from "./geometry.js";
import { BOARD_PAGE } from "./page.js";
import { status } from "./status.js";

const MARGIN = 40; // pixels, which leave room for tags
const UNKNOWN_SURFACE_MM = [160, 100];
const ZOOM_RANGE = 16; // times, beyond life size and the scale that fits the ink

const canvas = byId("canvas");
const watchers = [];
let page;

export let camera;
export const onMove = (watcher) => watchers.push(watcher);
export const extent = () => [canvas.clientWidth, canvas.clientHeight];
export const isInSight = (box) => contains([-1, -1, ...extent().map((side) => side + 1)], camera.box(box));

/** The area that the page's pen can draw on. The board has no edges. */
export function surface() {
  const pen = status.devices.find((device) => device.page === page.name);
  return page.name === BOARD_PAGE ? null : [0, 0, ...(pen?.size_mm ?? UNKNOWN_SURFACE_MM)];
}

export function lookAt(shown) {
  if (shown !== page) {
    page = shown;
    camera = Object.assign(new Camera(), JSON.parse(sessionStorage.getItem(`camera ${page.name}`)));
  }
  followInk();
}

/** While the camera is automatic, it shows a pen's whole surface, or the board at life size if all its ink fits. */
export function followInk() {
  if (camera.isAutomatic) {
    camera = new Camera();
    if (surface()) frame(union(surface(), page.box));
    else if (!page.isEmpty && !isInSight(page.box)) frame(page.box, 1);
  }
  announce();
}

/** Leave it to the ink again, as for a new board. */
export function release() {
  camera.isAutomatic = true;
  followInk();
}

/** Keep it still, since the user is working. */
export function hold() {
  camera.isAutomatic = false;
  remember();
}

export function fit() {
  if (page.isEmpty) return release();
  frame(page.box);
  moved();
}

export function pan(by) {
  camera.pan(by);
  moved();
}

export function zoom(factor, anchor = extent().map((side) => side / 2)) {
  const fitting = page.isEmpty ? 1 : fittingScale(page.box, extent(), MARGIN);
  const least = Math.min(camera.scale, Math.min(1, fitting) / ZOOM_RANGE);
  const most = Math.max(camera.scale, Math.max(1, fitting) * ZOOM_RANGE);
  camera.zoomTo(Math.min(Math.max(camera.scale * factor, least), most), anchor);
  moved();
}

/** Bring a box into sight, if it is not. */
export function reveal(box) {
  if (isInSight(box)) return;
  frame(box, camera.scale);
  moved();
}

function frame(area, largestScale = Infinity) {
  camera.scale = Math.min(fittingScale(area, extent(), MARGIN), largestScale);
  camera.centreOn(area, extent());
}

function moved() {
  camera.isAutomatic = false;
  announce();
}

function announce() {
  remember();
  watchers.forEach((watcher) => watcher());
}

const remember = () => sessionStorage.setItem(`camera ${page.name}`, JSON.stringify(camera));

new ResizeObserver(followInk).observe(canvas);

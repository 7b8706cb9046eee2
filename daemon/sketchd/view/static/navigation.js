// Panning and zooming by wheel, pinch and the toolbar, and the grid of dots that shows it.

import { byId, percent } from "./dom.js";
import { boxAround, centre } from "./geometry.js";
import { placeOn } from "./pointer.js";
import * as viewport from "./viewport.js";

const ZOOM_STEP = 1.25;
const GRID = 24; // pixels between dots at life size
const WHEEL_UNITS = [1, 16, 400]; // pixels, for a wheel that counts in pixels, lines or pages
const WHEEL_ZOOM = 0.01; // for each pixel: the rate at which browsers report a touchpad's pinch
const MOST_WHEEL_ZOOM = 22; // pixels, so that a mouse wheel's notch is about one step

const canvas = byId("canvas");

export function pinch(before, after) {
  const span = ([a, b]) => Math.max(Math.hypot(a[0] - b[0], a[1] - b[1]), 1);
  const [from, to] = [before, after].map((fingers) => centre(boxAround(fingers)));
  viewport.pan([to[0] - from[0], to[1] - from[1]]);
  viewport.zoom(span(after) / span(before), to);
}

function turnWheel(event) {
  event.preventDefault();
  const unit = WHEEL_UNITS[event.deltaMode];
  const [across, down] = [event.deltaX * unit, event.deltaY * unit];
  if (event.ctrlKey || event.metaKey) {
    const turn = Math.min(Math.max(down, -MOST_WHEEL_ZOOM), MOST_WHEEL_ZOOM);
    viewport.zoom(Math.exp(-WHEEL_ZOOM * turn), placeOn(canvas, event));
  } else {
    viewport.pan(event.shiftKey && !across ? [-down, 0] : [-across, -down]);
  }
}

function showZoom() {
  const { scale, x, y } = viewport.camera;
  const spacing = (GRID * scale) / 2 ** Math.round(Math.log2(scale));
  byId("life-size").textContent = percent(scale);
  byId("paper").style.backgroundSize = `${spacing}px ${spacing}px`;
  byId("paper").style.backgroundPosition = `${x % spacing}px ${y % spacing}px`;
}

canvas.addEventListener("wheel", turnWheel, { passive: false });
byId("zoom-in").onclick = () => viewport.zoom(ZOOM_STEP);
byId("zoom-out").onclick = () => viewport.zoom(1 / ZOOM_STEP);
byId("life-size").onclick = () => viewport.zoom(1 / viewport.camera.scale);
byId("fit").onclick = viewport.fit;
viewport.onMove(showZoom);

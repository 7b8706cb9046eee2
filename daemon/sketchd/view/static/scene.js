// Layers of marks on a canvas. Only the box around what changed is painted again, so drawing on a full page is as
// quick as on an empty one. A mark is {box, paint(context, pixel)} in the page's units, of which `pixel` is one.

import { NO_BOX, asRect, grown, overlap, union } from "./geometry.js";

const REACH = 10; // pixels that a mark may paint outside its box, such as half the width of its line
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];

export class Scene {
  #context;
  #layers;
  #camera;
  #stale = NO_BOX;

  /** `layers` are names, from the bottom up. */
  constructor(canvas, layers) {
    this.#context = canvas.getContext("2d");
    this.#layers = new Map(layers.map((layer) => [layer, new Map()]));
  }

  /** Call it whenever the camera has moved, or the canvas has a new size. */
  lookThrough(camera) {
    this.#camera = camera;
    this.repaint(EVERYWHERE);
  }

  get(layer, key) {
    return this.#layers.get(layer).get(key);
  }

  /** With no `mark`, removes the one that had this key. */
  set(layer, key, mark) {
    const marks = this.#layers.get(layer);
    if (marks.has(key)) this.repaint(marks.get(key).box);
    if (mark) {
      marks.set(key, mark);
      this.repaint(mark.box);
    } else {
      marks.delete(key);
    }
  }

  clear(...layers) {
    for (const layer of layers) for (const key of this.keys(layer)) this.set(layer, key);
  }

  keys(layer) {
    return [...this.#layers.get(layer).keys()];
  }

  /** The [key, mark] pairs that reach into `box`. */
  within(layer, box) {
    const found = [];
    this.#layers.get(layer).forEach((mark, key) => overlap(mark.box, box) && found.push([key, mark]));
    return found;
  }

  repaint(box) {
    if (this.#stale === NO_BOX) requestAnimationFrame(() => this.#paint());
    this.#stale = union(this.#stale, box);
  }

  #paint() {
    const [context, camera] = [this.#context, this.#camera];
    const { canvas } = context;
    const extent = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== extent[0] || canvas.height !== extent[1]) {
      [canvas.width, canvas.height] = extent;
      this.#stale = EVERYWHERE;
    }
    // On whole device pixels, or the edge of the clip would leave a seam.
    const onCanvas = (edge, side) => Math.min(Math.max(Math.round(edge * devicePixelRatio), 0), extent[side % 2]);
    const clip = grown(camera.box(this.#stale), REACH).map(onCanvas);
    this.#stale = NO_BOX;
    context.save();
    context.beginPath();
    context.rect(...asRect(clip));
    context.clip();
    context.clearRect(...asRect(clip));
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(camera.scale, 0, 0, camera.scale, camera.x, camera.y);
    context.lineCap = context.lineJoin = "round";
    const box = camera.boxToPage(grown(clip.map((edge) => edge / devicePixelRatio), REACH));
    for (const layer of this.#layers.keys()) {
      for (const [, mark] of this.within(layer, box)) mark.paint(context, 1 / camera.scale);
    }
    context.restore();
  }
}

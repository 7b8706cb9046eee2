// Layers of marks on a canvas. Only the box around what changed is painted again, so a full page is as quick
// as an empty one. A mark is {box, paint(context)}, in CSS pixels.

import { NO_BOX, asRect, overlap, union } from "./geometry.js";

export class Scene {
  #context;
  #layers;
  #stale = NO_BOX;

  /** `layers` are names, from the bottom up. */
  constructor(canvas, layers) {
    this.#context = canvas.getContext("2d");
    this.#layers = new Map(layers.map((layer) => [layer, new Map()]));
  }

  /** Remove every mark, and match the canvas's pixels to the screen's. */
  reset() {
    const { canvas } = this.#context;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    for (const marks of this.#layers.values()) marks.clear();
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
    const context = this.#context;
    // On whole device pixels, or the edge of the clip would leave a seam.
    const outwards = (edge, side) => (side < 2 ? Math.floor : Math.ceil)(edge * devicePixelRatio);
    const box = this.#stale.map((edge, side) => outwards(edge, side) / devicePixelRatio);
    this.#stale = NO_BOX;
    context.save();
    context.scale(devicePixelRatio, devicePixelRatio);
    context.beginPath();
    context.rect(...asRect(box));
    context.clip();
    context.clearRect(...asRect(box));
    context.lineCap = context.lineJoin = "round";
    for (const layer of this.#layers.keys()) {
      for (const [, mark] of this.within(layer, box)) mark.paint(context);
    }
    context.restore();
  }
}

// Layers of marks on a canvas. Only the box around what changed is painted again, so drawing on a full page is as
// quick as on an empty one. A mark is {box, paint(context, pixel)} in the page's units, of which `pixel` is one.

import { NO_BOX, asRect, contains, grown, overlap, union } from "./geometry.js";
import { atRest } from "./timing.js";

const REACH = 10; // pixels that a mark may paint outside its box, such as half the width of its line
const MOST_MARKS_IN_MOTION = 1000; // about as many as are painted in one frame with no GPU
const REST_MS = 100;
const EVERYWHERE = [-Infinity, -Infinity, Infinity, Infinity];

export class Scene {
  #context;
  #layers;
  #camera;
  #stale = NO_BOX;
  #painted = { marks: 0 }; // how many were in sight at the last whole painting, and the part of the page that was
  #still = null; // a picture of that, which stands in for a crowded page while the camera moves

  /** `layers` are names, from the bottom up. */
  constructor(canvas, layers) {
    this.#context = canvas.getContext("2d");
    this.#layers = new Map(layers.map((layer) => [layer, new Map()]));
  }

  /** Call it whenever the camera has moved, or the canvas has a new size. */
  lookThrough(camera) {
    const { canvas } = this.#context;
    if (camera !== this.#camera) {
      this.#still = null;
    } else if (!this.#still && this.#painted.marks > MOST_MARKS_IN_MOTION && canvas.width && canvas.height) {
      this.#still = new OffscreenCanvas(canvas.width, canvas.height);
      this.#still.getContext("2d").drawImage(canvas, 0, 0);
    }
    this.#camera = camera;
    this.repaint(EVERYWHERE);
    this.#sharpenAtRest();
  }

  #sharpenAtRest = atRest(REST_MS, () => {
    if (this.#still) this.repaint(EVERYWHERE);
    this.#still = null;
  });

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
    if (this.#still) {
      context.drawImage(this.#still, ...asRect(this.#painted.area));
    } else {
      const marks = [...this.#layers.keys()].flatMap((layer) => this.within(layer, box));
      for (const [, mark] of marks) mark.paint(context, 1 / camera.scale);
      const area = camera.boxToPage([0, 0, canvas.clientWidth, canvas.clientHeight]);
      if (contains(box, area)) this.#painted = { marks: marks.length, area };
    }
    context.restore();
  }
}

// Layers of marks on a canvas. Only the box around what changed is painted again, so drawing on a full page is as
// quick as on an empty one. A mark is {box, paint(context, pixel)} in the page's units, of which `pixel` is one.

import { NO_BOX, asRect, clipped, contains, grown, overlap, union } from "./geometry.js";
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

  /** One mark that looks like these, and is quick to paint however many they are. It omits what is far out of sight. */
  picture(marks) {
    const camera = this.#camera;
    const { clientWidth: width, clientHeight: height } = this.#context.canvas;
    const nearby = [-width / 2, -height / 2, 1.5 * width, 1.5 * height];
    const wanted = grown(camera.box(marks.map(({ box }) => box).reduce(union, NO_BOX)), REACH);
    const pixels = clipped(wanted, nearby).map(Math.round);
    const [left, top, ...extent] = asRect(pixels);
    const image = new OffscreenCanvas(...extent.map((side) => Math.max(1, Math.round(side * devicePixelRatio))));
    const [context, box] = [image.getContext("2d"), camera.boxToPage(pixels)];
    context.translate(-left * devicePixelRatio, -top * devicePixelRatio);
    this.#aim(context);
    for (const mark of marks) if (overlap(mark.box, box)) mark.paint(context, 1 / camera.scale);
    return { box, paint: (onto) => onto.drawImage(image, ...asRect(box)) };
  }

  repaint(box) {
    if (this.#stale === NO_BOX) requestAnimationFrame(() => this.#paint());
    this.#stale = union(this.#stale, box);
  }

  /** So that it takes the page's units. */
  #aim(context) {
    const { scale, x, y } = this.#camera;
    context.scale(devicePixelRatio, devicePixelRatio);
    context.transform(scale, 0, 0, scale, x, y);
    context.lineCap = context.lineJoin = "round";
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
    const stale = grown(camera.box(this.#stale), REACH).map((edge) => Math.round(edge * devicePixelRatio));
    const clip = clipped(stale, [0, 0, ...extent]);
    this.#stale = NO_BOX;
    context.save();
    context.beginPath();
    context.rect(...asRect(clip));
    context.clip();
    context.clearRect(...asRect(clip));
    this.#aim(context);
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

// From a page's units to the canvas's CSS pixels, and back.

import { centre } from "./geometry.js";

export class Camera {
  scale = 1;
  x = 0;
  y = 0;
  isAutomatic = true; // it keeps all the ink in sight, until the user draws or moves it

  point([x, y]) {
    return [this.x + this.scale * x, this.y + this.scale * y];
  }

  toPage([x, y, ...time]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale, ...time];
  }

  box(box) {
    return [...this.point(box), ...this.point(box.slice(2))];
  }

  boxToPage(box) {
    return [...this.toPage(box.slice(0, 2)), ...this.toPage(box.slice(2))];
  }

  pan([across, down]) {
    this.x += across;
    this.y += down;
  }

  /** What is at the pixel `anchor` stays there. */
  zoomTo(scale, anchor) {
    const held = this.toPage(anchor);
    this.scale = scale;
    this.#put(held, anchor);
  }

  /** Put the middle of `area` in the middle of a canvas of this size. */
  centreOn(area, [width, height]) {
    this.#put(centre(area), [width / 2, height / 2]);
  }

  #put([x, y], pixel) {
    this.x = pixel[0] - this.scale * x;
    this.y = pixel[1] - this.scale * y;
  }
}

/** The scale at which `area` fills a canvas of this size, but for a margin. It is 1 for a dot, or for nothing. */
export function fittingScale(area, [width, height], margin) {
  const scale = Math.min((width - 2 * margin) / (area[2] - area[0]), (height - 2 * margin) / (area[3] - area[1]));
  return scale > 0 && scale < Infinity ? scale : 1;
}

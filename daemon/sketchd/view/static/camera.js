// From a page's units to the canvas's CSS pixels, and back.

import { asRect } from "./geometry.js";

export class Camera {
  /** Shows all of `area` on a canvas of this size, `margin` pixels from its edges. */
  constructor(area, width, height, margin) {
    const [left, top, across, down] = asRect(area);
    const fitting = Math.min((width - 2 * margin) / across, (height - 2 * margin) / down);
    this.scale = fitting > 0 && fitting < Infinity ? fitting : 1;
    this.x = (width - this.scale * across) / 2 - this.scale * left;
    this.y = (height - this.scale * down) / 2 - this.scale * top;
    this.visible = [...this.toPage([0, 0]), ...this.toPage([width, height])];
  }

  point([x, y]) {
    return [this.x + this.scale * x, this.y + this.scale * y];
  }

  box(box) {
    return [...this.point(box), ...this.point(box.slice(2))];
  }

  path(data) {
    const path = new Path2D();
    path.addPath(new Path2D(data), { a: this.scale, d: this.scale, e: this.x, f: this.y });
    return path;
  }

  toPage([x, y, ...time]) {
    return [(x - this.x) / this.scale, (y - this.y) / this.scale, ...time];
  }
}

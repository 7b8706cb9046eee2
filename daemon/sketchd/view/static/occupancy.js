// Which parts of the canvas are taken, on a coarse grid. All is in pixels.

import { clipped, contains } from "./geometry.js";

const CELL = 3;
const cellAt = (x, y, columns) => Math.floor(y / CELL) * columns + Math.floor(x / CELL);

export class Occupancy {
  #screen;
  #columns;
  #cells;

  constructor([width, height]) {
    this.#screen = [0, 0, width, height];
    this.#columns = Math.floor(width / CELL) + 1;
    this.#cells = new Uint8Array(this.#columns * (Math.floor(height / CELL) + 1));
  }

  /** `points` are in the page's units. This is the hot loop on a full page, so it makes no arrays. */
  takeLine(points, { scale, x: left, y: top }) {
    const [, , width, height] = this.#screen;
    const [cells, columns] = [this.#cells, this.#columns];
    let from = points[0];
    for (const to of points) {
      const across = scale * (to[0] - from[0]);
      const down = scale * (to[1] - from[1]);
      // The limit matters only for a line that is hundreds of screens long.
      const steps = Math.min(Math.ceil((Math.abs(across) + Math.abs(down)) / CELL) || 1, 100_000);
      for (let step = 1; step <= steps; step++) {
        const x = left + scale * from[0] + (across * step) / steps;
        const y = top + scale * from[1] + (down * step) / steps;
        if (x >= 0 && y >= 0 && x <= width && y <= height) cells[cellAt(x, y, columns)] = 1;
      }
      from = to;
    }
  }

  take(box) {
    this.#every(clipped(box, this.#screen), (cell) => (this.#cells[cell] = 1));
  }

  isFree(box) {
    return contains(this.#screen, box) && this.#every(box, (cell) => !this.#cells[cell]);
  }

  /** Stops at the first of the box's cells for which `visit` is false. */
  #every(box, visit) {
    const columns = this.#columns;
    const first = cellAt(box[0], box[1], columns);
    const across = cellAt(box[2], box[1], columns) - first;
    for (let row = cellAt(box[0], box[3], columns); row >= first; row -= columns) {
      for (let cell = row; cell <= row + across; cell++) if (!visit(cell)) return false;
    }
    return true;
  }
}

// A small surface for drawing one example. Its ink lasts through a reload.

import { element, svgElement } from "./dom.js";
import { pathData } from "./geometry.js";
import { trace } from "./pointer.js";

export class Pad {
  #holder;
  #onChange;
  #path = svgElement("path");

  constructor(holder, onChange) {
    this.#holder = holder;
    this.#onChange = onChange;
    this.ink = JSON.parse(sessionStorage.getItem(holder.id) ?? "[]");
    const surface = svgElement("svg");
    surface.append(this.#path);
    const again = { type: "button", className: "plain", onclick: () => this.clear() };
    holder.append(surface, element("button", again, "Start again"));
    trace(surface, (start) => this.#beginStroke(start));
    this.#paint(this.ink);
  }

  clear() {
    this.#keep([]);
  }

  #beginStroke(start) {
    const points = [];
    const move = (point) => {
      points.push(point);
      this.#paint([...this.ink, points]);
    };
    move(start);
    return { move, end: () => this.#keep([...this.ink, points]), cancel: () => this.#paint(this.ink) };
  }

  #keep(ink) {
    this.ink = ink;
    this.#paint(ink);
    this.#onChange();
    sessionStorage.setItem(this.#holder.id, JSON.stringify(ink));
  }

  #paint(ink) {
    this.#path.setAttribute("d", ink.map(pathData).join(""));
    this.#holder.classList.toggle("blank", !ink.length);
  }
}

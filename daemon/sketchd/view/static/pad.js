// A small surface for drawing one example, with its own undo. Its ink lasts through a reload.

import { button, element, shortcut, svgElement } from "./dom.js";
import { pathData } from "./geometry.js";
import { trace } from "./pointer.js";

export class Pad {
  #holder;
  #onChange;
  #path = svgElement("path");
  #earlier = []; // its ink before each change
  #undone = [];

  constructor(holder, onChange) {
    this.#holder = holder;
    this.#onChange = onChange;
    this.ink = JSON.parse(sessionStorage.getItem(holder.id) ?? "[]");
    const surface = svgElement("svg", { tabindex: -1, role: "img", "aria-label": "The pad" });
    surface.append(this.#path);
    const undo = button({ className: "plain", onclick: () => this.#undo() }, "Undo stroke");
    const again = button({ className: "plain", onclick: () => this.ink.length && this.#change([]) }, "Start again");
    undo.dataset.repeats = "";
    const sheet = element("div", { className: "sheet" }, surface, element("span", {}, holder.dataset.hint));
    holder.append(sheet, element("div", { className: "row" }, undo, again));
    trace(surface, (start, event) => event.button === 0 && this.#beginStroke(start));
    holder.closest("form").addEventListener("keydown", (event) => this.#press(event));
    this.#paint(this.ink);
  }

  /** Once its ink has been used. */
  clear() {
    this.#earlier = [];
    this.#undone = [];
    this.#keep([]);
  }

  #press(event) {
    const keys = shortcut(event);
    if (event.target.matches("input")) return;
    if (keys === "ctrl+z") this.#undo();
    else if (keys === "ctrl+shift+z" || keys === "ctrl+y") this.#redo();
    else if (keys === "Enter" && event.target.matches("svg")) event.currentTarget.requestSubmit();
    else return;
    event.preventDefault();
    event.stopPropagation(); // or the board would take it too
  }

  #undo() {
    if (!this.#earlier.length && !this.ink.length) return;
    this.#undone.push(this.ink);
    this.#keep(this.#earlier.pop() ?? this.ink.slice(0, -1)); // a reload keeps only the ink
  }

  #redo() {
    if (!this.#undone.length) return;
    this.#earlier.push(this.ink);
    this.#keep(this.#undone.pop());
  }

  #beginStroke(start) {
    const points = [];
    const move = (point) => {
      points.push(point);
      this.#paint([...this.ink, points]);
    };
    move(start);
    return { move, end: () => this.#change([...this.ink, points]), cancel: () => this.#paint(this.ink) };
  }

  #change(ink) {
    this.#earlier.push(this.ink);
    this.#undone = [];
    this.#keep(ink);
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

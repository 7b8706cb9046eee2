// A page as its messages tell it.

import { NO_BOX, boxAround, grown, overlap, size, union } from "./geometry.js";

export const BOARD_PAGE = "view";
export const TEXT = "text"; // the label of handwriting
const MAX_UNREAD_STROKES = 12;

export class Page {
  strokes = new Map(); // by id, which is their order of drawing
  symbols = new Map();
  #holders = new Map(); // a stroke's id to the symbols that hold it
  #newest = -1;

  constructor(name) {
    this.name = name;
  }

  get isEmpty() {
    return !this.strokes.size && !this.symbols.size;
  }

  /** Returns the ids of the strokes and symbols that changed, or null if that may be any of them. */
  apply(message) {
    switch (message.topic) {
      case "stroke.added":
        this.#addStroke(message);
        return { strokes: [message.id], symbols: [] };
      case "stroke.erased":
        this.strokes.delete(message.id);
        while (this.#newest >= 0 && !this.strokes.has(this.#newest)) this.#newest--;
        return { strokes: [message.id], symbols: [] };
      case "symbol.provisional":
      case "symbol.settled":
      case "symbol.committed":
        this.#addSymbol(message);
        return { strokes: message.strokes, symbols: [message.id] };
      case "symbol.withdrawn":
        return { strokes: this.#dropSymbol(message.id), symbols: [message.id] };
      case "page.loaded":
        message.strokes.forEach((stroke) => this.#addStroke(stroke));
        message.symbols.forEach((symbol) => this.#addSymbol(symbol));
        return { strokes: message.strokes.map(({ id }) => id), symbols: message.symbols.map(({ id }) => id) };
      case "page.trimmed":
        message.strokes.forEach((id) => this.strokes.delete(id));
        message.symbols.forEach((id) => this.#dropSymbol(id));
        return null;
      case "page.cleared":
        for (const held of [this.strokes, this.symbols, this.#holders]) held.clear();
        this.#newest = -1;
        return null;
      default:
        return { strokes: [], symbols: [] };
    }
  }

  symbolOf(strokeId) {
    return this.#holders.get(strokeId)?.[0];
  }

  /** Those of these ids that are on the page. A committed symbol outlives its ink. */
  present(strokeIds) {
    return [...strokeIds].filter((id) => this.strokes.has(id));
  }

  boxOf(strokeIds) {
    return strokeIds.map((id) => this.strokes.get(id).box).reduce(union, NO_BOX);
  }

  /** Around everything. */
  get box() {
    return [...this.symbols.values()].map(({ bbox }) => bbox).reduce(union, this.boxOf([...this.strokes.keys()]));
  }

  /** The symbols that have all their ink among these strokes. */
  symbolsWithin(strokeIds) {
    const ids = new Set(strokeIds);
    const touched = new Set(strokeIds.flatMap((id) => this.#holders.get(id) ?? []));
    return [...touched].filter((symbol) => this.present(symbol.strokes).every((id) => ids.has(id)));
  }

  /** Without the heads of arrows whose shafts are not among them, unless nothing else would be left. */
  withoutLooseHeads(strokeIds) {
    const ids = new Set(strokeIds);
    const isLoose = (symbol) => symbol?.geometry?.tail && !ids.has(this.largestStroke(symbol));
    const rest = strokeIds.filter((id) => !isLoose(this.symbolOf(id)));
    return rest.length ? rest : strokeIds;
  }

  /** Its id. Of a connector, that is the shaft. */
  largestStroke({ strokes }) {
    return this.present(strokes).sort((a, b) => size(this.boxOf([b])) - size(this.boxOf([a])))[0];
  }

  /** The ids of the newest strokes, for as long as they lie together and are in no symbol. */
  unreadInk() {
    const ids = [];
    for (let id = this.#newest; this.#isUnread(id); id--) {
      const box = this.boxOf(ids.length ? ids : [id]);
      if (ids.length === MAX_UNREAD_STROKES || !overlap(grown(box, size(box) / 2), this.boxOf([id]))) break;
      ids.unshift(id);
    }
    return ids;
  }

  /** What a symbol is joined to, in words. */
  describeLinks(symbol) {
    const roles = { from: symbol.source, to: symbol.target, in: symbol.parent };
    return Object.entries(roles)
      .filter(([, id]) => this.symbols.has(id))
      .map(([word, id]) => `${word} ${this.symbols.get(id).label}`)
      .join(" ");
  }

  #isUnread(id) {
    return this.strokes.has(id) && !this.symbolOf(id) && !this.strokes.get(id).no_symbol;
  }

  #addStroke({ id, points, no_symbol }) {
    this.strokes.set(id, { id, points, no_symbol, box: boxAround(points) });
    this.#newest = Math.max(this.#newest, id);
  }

  #addSymbol(symbol) {
    this.#dropSymbol(symbol.id);
    this.symbols.set(symbol.id, symbol);
    for (const id of symbol.strokes) this.#holders.set(id, [...(this.#holders.get(id) ?? []), symbol]);
  }

  /** Returns the ids of its strokes. */
  #dropSymbol(symbolId) {
    const strokeIds = this.symbols.get(symbolId)?.strokes ?? [];
    this.symbols.delete(symbolId);
    for (const id of strokeIds) {
      const others = this.#holders.get(id).filter((symbol) => symbol.id !== symbolId);
      if (others.length) this.#holders.set(id, others);
      else this.#holders.delete(id);
    }
    return strokeIds;
  }
}

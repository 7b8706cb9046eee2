// One label's drawings as small pictures, each of which can be removed. Taught and collected examples look alike.

import { action } from "./actions.js";
import { button, element, name, thumbnail } from "./dom.js";

export function picture(ink, title, remove) {
  return button({ className: "picture", title, ariaLabel: title, onclick: action(remove) }, thumbnail(ink));
}

/** `verb` names the button that removes them all. */
export function gallery(label, count, verb, removeAll, ...pictures) {
  const all = button({ className: "plain", title: `${verb} all of “${label}”`, onclick: action(removeAll) }, verb);
  const heading = element("div", { className: "row" }, name(label), element("span", { className: "count" }, count), all);
  return element("li", {}, heading, element("div", { className: "pictures" }, ...pictures));
}

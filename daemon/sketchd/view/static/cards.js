// The cards in the side panel's lists. A gallery is one with a label's drawings, each of which can be removed.

import { action } from "./actions.js";
import { button, element, name, thumbnail } from "./dom.js";

export const card = (heading, ...body) => element("li", {}, element("div", { className: "row" }, ...heading), ...body);

export const aside = (text) => element("span", { className: "count" }, text);

export function picture(ink, title, remove) {
  return button({ className: "picture", title, ariaLabel: title, onclick: action(remove) }, thumbnail(ink));
}

/** `verb` names the button that removes them all. */
export function gallery(label, count, verb, removeAll, ...pictures) {
  const all = button({ className: "plain", title: `${verb} all of “${label}”`, onclick: action(removeAll) }, verb);
  return card([name(label), aside(count), all], element("div", { className: "pictures" }, ...pictures));
}

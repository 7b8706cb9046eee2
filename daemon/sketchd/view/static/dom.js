// Building elements. A string child always becomes text, so a label can never be markup.

import { boxAround, pathData } from "./geometry.js";

export const byId = (id) => document.getElementById(id);

export const focusPaper = () => byId("canvas").focus({ focusVisible: false });

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function svgElement(tag, attributes = {}) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

/** A label or a page's name, which may be of any length or direction. */
export const name = (text) => element("span", { className: "name", title: text }, text);

export const button = (keys, ...children) => element("button", { type: "button", ...keys }, ...children);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (confidence) => `${Math.round(100 * confidence)}%`;

export const chipContent = ({ label, confidence }) => [name(label), confidence < 0.005 ? "" : ` ${percent(confidence)}`];

export const chip = (reading, isTaught, onclick) =>
  button({ className: isTaught ? "taught" : "", onclick }, ...chipContent(reading));

export function thumbnail(ink) {
  const [left, top, right, bottom] = ink.length ? boxAround(ink.flat()) : [0, 0, 0, 0];
  const viewBox = `${left} ${top} ${right - left || 1} ${bottom - top || 1}`;
  const picture = svgElement("svg", { viewBox, class: "thumbnail", "aria-hidden": true });
  picture.append(svgElement("path", { d: ink.map(pathData).join("") }));
  return picture;
}

/** Of a group of buttons, press the one with this value. */
export function press(group, value) {
  for (const each of group.children) each.ariaPressed = each.value === value;
}

/** Give a list new children. If it held the keyboard's focus, the button that is now in that place gets it. */
export function refill(list, children) {
  const place = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  list.replaceChildren(...children);
  const buttons = list.querySelectorAll("button");
  if (place >= 0) buttons[Math.min(place, buttons.length - 1)]?.focus({ preventScroll: true });
}

/** A key with its modifiers, such as "ctrl+shift+z". Shift is named only with letters, since it makes "+" and "?". */
export function shortcut({ key = "", ctrlKey, metaKey, shiftKey }) {
  const isLetter = /^[a-z]$/i.test(key);
  const control = ctrlKey || metaKey ? "ctrl+" : "";
  return isLetter ? `${control}${shiftKey ? "shift+" : ""}${key.toLowerCase()}` : control + key;
}

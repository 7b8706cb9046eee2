// Building elements. A string child always becomes text, so a label can never be markup.

import { boxAround, pathData } from "./geometry.js";

export const byId = (id) => document.getElementById(id);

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
export const name = (text) => element("span", { className: "name" }, text);

export const percent = (confidence) => `${Math.round(100 * confidence)}%`;

export const chipContent = ({ label, confidence }) => [name(label), ` ${percent(confidence)}`];

export function chip(reading, isTaught, onclick) {
  const properties = { type: "button", className: isTaught ? "taught" : "", onclick };
  return element("button", properties, ...chipContent(reading));
}

export function thumbnail(ink) {
  const [left, top, right, bottom] = boxAround(ink.flat());
  const picture = svgElement("svg", { viewBox: `${left} ${top} ${right - left || 1} ${bottom - top || 1}` });
  picture.append(svgElement("path", { d: ink.map(pathData).join("") }));
  return picture;
}

/** Of a group of buttons, press the one with this value. */
export function press(group, value) {
  for (const button of group.children) button.ariaPressed = button.value === value;
}

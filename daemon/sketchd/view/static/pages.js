// Every page that can be shown, and the tabs that choose one.

import * as board from "./board.js";
import { on } from "./connection.js";
import { byId, element, name, press } from "./dom.js";
import { DRAWING_PAGE, Page } from "./page.js";
import { status } from "./status.js";

const tabs = byId("pages");
const pages = new Map([[DRAWING_PAGE, board.page]]);
const watchers = [];
let isUntouched = true;

/** Call back when the page on show changes, or another takes its place. */
export const onChange = (watcher) => watchers.push(watcher);
export const drawingPage = board.page;

export function pageNamed(pageName) {
  if (!pages.has(pageName)) {
    pages.set(pageName, new Page(pageName));
    listTabs();
  }
  return pages.get(pageName);
}

export function turnTo(pageName) {
  sessionStorage.setItem("page", pageName);
  board.show(pageNamed(pageName));
  press(tabs, pageName);
  watchers.forEach((watcher) => watcher());
}

function listTabs() {
  const tab = (value) => {
    const title = status.devices.find((pen) => pen.page === value)?.name ?? value;
    const label = name(value === DRAWING_PAGE ? "Drawing" : title);
    return element("button", { value, onclick: () => turnTo(value) }, label);
  };
  tabs.replaceChildren(...[...pages.keys()].map(tab));
  press(tabs, board.page.name);
}

function apply(message) {
  const page = pageNamed(message.page);
  const changed = page.apply(message);
  if (page === board.page) {
    board.update(changed);
    watchers.forEach((watcher) => watcher());
  } else if (message.topic === "stroke.added" && isUntouched && board.page.isEmpty) {
    turnTo(page.name); // someone has opened the view to watch a pen
  }
}

let appearance;
on("status", () => {
  status.devices.forEach((pen) => pageNamed(pen.page));
  // A status also comes whenever any program subscribes, and that is no reason to paint a page again.
  const before = appearance;
  appearance = JSON.stringify([status.devices, [...status.taught.keys()]]);
  if (appearance === before) return;
  listTabs();
  board.show();
});
for (const prefix of ["stroke.", "symbol.", "page."]) on(prefix, apply);
on("view.reset", () => pages.forEach((_, page) => apply({ topic: "page.cleared", page })));
on("pen.", ({ topic, page }) => {
  const tab = [...tabs.children].find(({ value }) => value === page);
  tab?.classList.toggle("live", topic !== "pen.up");
});
addEventListener("pointerdown", () => (isUntouched = false), { capture: true });

listTabs();
turnTo(sessionStorage.getItem("page") ?? DRAWING_PAGE);

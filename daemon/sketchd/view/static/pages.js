// Every page that can be shown, and the tabs that choose one.

import * as board from "./board.js";
import { on } from "./connection.js";
import { button, byId, name, press, refill } from "./dom.js";
import { BOARD_PAGE, Page } from "./page.js";
import { onStatus, status } from "./status.js";
import { soon } from "./timing.js";

const tabs = byId("pages");
const pages = new Map([[BOARD_PAGE, board.page]]);
const watchers = [];
let isUntouched = true;

/** Call back when the page on show changes, or another takes its place. */
export const onChange = (watcher) => watchers.push(watcher);
export const boardPage = board.page;
const announce = soon(() => watchers.forEach((watcher) => watcher()));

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
  announce();
}

export function repaint() {
  board.show();
  announce();
}

function listTabs() {
  const tab = (value) => {
    const title = status.devices.find((pen) => pen.page === value)?.name ?? value;
    return button({ value, onclick: () => turnTo(value) }, name(value === BOARD_PAGE ? "Board" : title));
  };
  refill(tabs, [...pages.keys()].map(tab));
  press(tabs, board.page.name);
}

function apply(message) {
  const page = pageNamed(message.page);
  const changed = page.apply(message);
  if (page === board.page) {
    board.update(changed);
    announce();
  } else if (message.topic === "stroke.added" && isUntouched && board.page.isEmpty) {
    turnTo(page.name); // someone has opened the view to watch a pen
  }
}

let appearance;
onStatus(() => {
  status.devices.forEach((pen) => pageNamed(pen.page));
  // A status also comes whenever any program subscribes, and that is no reason to paint a page again.
  const before = appearance;
  appearance = JSON.stringify([status.devices, [...status.taught]]);
  if (appearance === before) return;
  listTabs();
  repaint();
});
for (const prefix of ["stroke.", "symbol.", "page."]) on(prefix, apply);
on("view.reset", () => pages.forEach((_, page) => apply({ topic: "page.cleared", page })));
on("pen.", ({ topic, page }) => {
  const tab = [...tabs.children].find(({ value }) => value === page);
  tab?.classList.toggle("live", topic !== "pen.up");
});
addEventListener("pointerdown", () => (isUntouched = false), { capture: true });

listTabs();
turnTo(sessionStorage.getItem("page") ?? BOARD_PAGE);

// The keyboard's shortcuts. The help dialog in index.html lists them.

import * as board from "./board.js";
import { byId, focusPaper, shortcut } from "./dom.js";
import { focusInspector } from "./inspector.js";
import { complain, openDialog } from "./notices.js";
import * as selection from "./selection.js";
import { borrowTool, chooseTool } from "./toolbar.js";
import * as viewport from "./viewport.js";

const PAN_STEP = 60; // pixels
const MOVE_STEP = 8;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clicking = (id) => () => byId(id).click();
let cursor = -1; // the stroke at which the last step through the ink arrived
let lifted = null; // while arrow keys are moving the selection

/** Go to the next or previous symbol, or stroke, in the order of drawing. */
function step(direction, { bySymbol, adds }) {
  const { page } = board;
  const groupOf = (id) => page.present((bySymbol && page.symbolOf(id)?.strokes) || [id]);
  const firsts = [...page.strokes.keys()].filter((id) => id === Math.min(...groupOf(id)));
  if (!firsts.length) return;
  firsts.sort((a, b) => direction * (a - b));
  const isOnward = (id) => selection.selected().length && direction * (id - cursor) > 0;
  cursor = firsts.find(isOnward) ?? firsts[0];
  viewport.reveal(page.boxOf(groupOf(cursor)));
  (adds ? selection.toggle : selection.select)(groupOf(cursor));
  byId("canvas").focus();
}

function nudge(direction, pixels) {
  if (!selection.selected().length) return viewport.pan(direction.map((sign) => -sign * PAN_STEP));
  lifted ??= selection.lift();
  lifted.shift(direction.map((sign) => (sign * pixels) / viewport.camera.scale));
}

function dismiss() {
  selection.select();
  complain("");
}

const ANYWHERE = {
  "ctrl+z": clicking("undo"),
  "ctrl+shift+z": clicking("redo"),
  "ctrl+y": clicking("redo"),
  "ctrl+a": () => selection.select(board.page.strokes.keys()),
  "ctrl+o": clicking("open"),
  "ctrl+s": clicking("export"),
  d: () => chooseTool("draw"),
  e: () => chooseTool("erase"),
  s: () => chooseTool("select"),
  h: () => chooseTool("pan"),
  t: clicking("tags"),
  b: clicking("fold"),
  f: clicking("fit"),
  0: clicking("life-size"),
  "+": clicking("zoom-in"),
  "=": clicking("zoom-in"),
  "-": clicking("zoom-out"),
  "?": clicking("help"),
  Delete: selection.eraseSelection,
  Backspace: selection.eraseSelection,
  Escape: dismiss,
};
for (const [key, direction, bySymbol] of [["n", 1, true], ["p", -1, true], ["j", 1, false], ["k", -1, false]]) {
  ANYWHERE[key] = () => step(direction, { bySymbol });
  ANYWHERE[`shift+${key}`] = () => step(direction, { bySymbol, adds: true });
}

/** Arrows scroll the panel, and Enter and Space press a button. */
function workFor(event) {
  const { target, shiftKey } = event;
  const keys = shortcut(event);
  if (keys in ARROWS && !target.closest("aside")) return () => nudge(ARROWS[keys], shiftKey ? 1 : MOVE_STEP);
  if (keys === "Enter" && target.matches("body, canvas")) return focusInspector;
  if (keys === " " && target.matches("body, canvas")) return () => borrowTool("pan");
  return ANYWHERE[keys];
}

addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select") && event.key !== "Escape";
  if (isTyping || event.altKey || document.querySelector("dialog[open]")) return;
  const work = workFor(event);
  if (!work) return;
  event.preventDefault();
  work();
});

function release({ key }) {
  if (key === " " || !key) borrowTool(null);
  if (key in ARROWS || !key) {
    lifted?.drop();
    lifted = null;
  }
}

for (const type of ["keyup", "blur"]) addEventListener(type, release);
// A button that is clicked leaves the keys to the paper, or Space would press it again.
for (const bar of document.querySelectorAll(".bar")) {
  bar.addEventListener("click", ({ detail: clicks }) => clicks && focusPaper(), { capture: true });
}
byId("help").onclick = () => openDialog(byId("help-dialog"));

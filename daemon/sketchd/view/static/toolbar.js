// The buttons that edit the page on show, and the choice of what a trace on it does.

import { action } from "./actions.js";
import * as board from "./board.js";
import { request } from "./connection.js";
import { byId, press } from "./dom.js";
import * as edits from "./edits.js";
import { pinch } from "./navigation.js";
import { boardPage, onChange, repaint } from "./pages.js";
import { trace } from "./pointer.js";
import { onStatus, status } from "./status.js";
import { atRest } from "./timing.js";
import * as tools from "./tools.js";
import { hold } from "./viewport.js";

const TOOL_OF_BUTTON = { 1: "pan", 2: "select", 5: "erase" }; // the wheel; the right button; a stylus turned over
const HISTORY_REST_MS = 150;

const canvas = byId("canvas");
const buttons = byId("tools");
let chosen = "draw";
let borrowed = null;

/** Only its pen draws on a pen's page: on a pen display, each stroke would otherwise arrive twice. */
function showTool() {
  const canDraw = board.page === boardPage;
  const tool = borrowed ?? (chosen === "draw" && !canDraw ? "select" : chosen);
  buttons.querySelector("[value=draw]").disabled = !canDraw;
  if (canvas.dataset.tool === tool) return;
  canvas.dataset.tool = tool;
  press(buttons, tool);
}

export function chooseTool(tool) {
  chosen = tool;
  showTool();
}

/** For as long as a key is held. Null gives it back. */
export function borrowTool(tool) {
  borrowed = tool;
  showTool();
}

function beginTrace(point, event) {
  if (board.page === boardPage) hold();
  return tools[event.button ? TOOL_OF_BUTTON[event.button] : canvas.dataset.tool]?.(point, event);
}

/** The buttons are only dimmed, since this is a moment behind the edits. */
async function showHistory() {
  const { history } = status.isOnline ? await request("settings", { page: board.page.name }).catch(() => ({})) : {};
  for (const op of ["undo", "redo"]) byId(op).classList.toggle("idle", status.isOnline && !history?.[op]);
}

function offerToHide(what) {
  const toggle = byId(what);
  function set(isShown) {
    sessionStorage.setItem(what, isShown);
    toggle.ariaPressed = isShown;
    board.shows[what] = isShown;
    repaint();
  }
  toggle.onclick = () => set(!board.shows[what]);
  set(sessionStorage.getItem(what) !== "false");
}

for (const button of buttons.children) button.onclick = () => chooseTool(button.value);
trace(canvas, beginTrace, pinch);
byId("undo").onclick = edits.undo;
byId("redo").onclick = edits.redo;
byId("clear").onclick = action(edits.clear);
["outlines", "tags"].forEach(offerToHide);
for (const watch of [onChange, onStatus]) watch(atRest(HISTORY_REST_MS, showHistory));
onChange(showTool);
showTool();

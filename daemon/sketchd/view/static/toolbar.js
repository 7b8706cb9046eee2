// The buttons and keys that edit the page on show.

import * as board from "./board.js";
import { byId, press } from "./dom.js";
import * as edits from "./edits.js";
import { drawingPage, onChange } from "./pages.js";
import { trace } from "./pointer.js";
import * as tools from "./tools.js";

const canvas = byId("canvas");
const buttons = byId("tools");
let chosen = "draw";

/** Only its pen draws on a pen's page: on a pen display, each stroke would otherwise arrive twice. */
function showTool() {
  const canDraw = board.page === drawingPage;
  const tool = chosen === "draw" && !canDraw ? "select" : chosen;
  buttons.querySelector("[value=draw]").disabled = !canDraw;
  if (canvas.dataset.tool === tool) return;
  canvas.dataset.tool = tool;
  press(buttons, tool);
}

export function chooseTool(tool) {
  chosen = tool;
  showTool();
}

for (const button of buttons.children) button.onclick = () => chooseTool(button.value);
trace(canvas, (point, isEraser) => tools[isEraser ? "erase" : canvas.dataset.tool](point));
byId("undo").onclick = () => edits.undo(board.page);
byId("clear").onclick = () => edits.clear(board.page);
byId("clean").onclick = ({ currentTarget: button }) => {
  const shows = button.ariaPressed !== "true";
  button.ariaPressed = shows;
  board.showOutlines(shows);
};
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !event.target.matches("input")) {
    edits.undo(board.page);
  }
});
onChange(showTool);
showTool();

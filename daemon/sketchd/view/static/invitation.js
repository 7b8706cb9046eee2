// What an empty page says to do next.

import * as board from "./board.js";
import { byId } from "./dom.js";
import { lesson, onLesson } from "./lessons.js";
import { drawingPage, onChange } from "./pages.js";

const invitation = byId("invitation");

function words() {
  if (lesson.label !== null) return [`Now draw “${lesson.label}”`, "Anywhere, at any size, among other shapes."];
  if (board.page !== drawingPage) return ["Draw with the pen", "Its ink shows here as it moves."];
  return ["Teach it a symbol, then draw it here", "It already knows boxes, circles, arrows, stars and more."];
}

function show() {
  invitation.hidden = !board.page.isEmpty;
  if (!invitation.hidden) words().forEach((text, line) => (invitation.children[line].textContent = text));
}

onChange(show);
onLesson(show);
show();

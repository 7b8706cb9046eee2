// What an empty page says to do next.

import * as board from "./board.js";
import { byId } from "./dom.js";
import { lesson, onLesson } from "./lessons.js";
import { boardPage, onChange } from "./pages.js";

const invitation = byId("invitation");

export const hideInvitation = () => (invitation.hidden = true);

function words() {
  if (lesson.label !== null) return [`Now draw “${lesson.label}”`, "Anywhere, at any size, among other shapes."];
  if (board.page !== boardPage) return ["Draw with the pen", "Its ink shows here as it moves, and is never saved."];
  return ["Draw a box, a circle and an arrow", "Or teach it a symbol of your own. The board is kept as you draw."];
}

function show() {
  invitation.hidden = !board.page.isEmpty;
  if (!invitation.hidden) words().forEach((text, line) => (invitation.children[line].textContent = text));
}

onChange(show);
onLesson(show);
show();

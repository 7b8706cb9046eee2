// The stroke that a pen is drawing, before it is lifted.

import * as board from "./board.js";
import { on } from "./connection.js";
import { hideInvitation } from "./invitation.js";

let line = null;

on("pen.", ({ topic, page, x, y }) => {
  if (page !== board.page.name) return;
  if (topic !== "pen.moved") {
    line?.remove();
    line = null;
  }
  if (topic === "pen.up") return;
  const point = [x, y];
  hideInvitation();
  line ??= board.wetLine("pen", point, { tone: "link" });
  line.extend(point);
});

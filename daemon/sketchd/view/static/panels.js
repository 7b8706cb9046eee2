// Switches the side panel between teaching and collecting.

import { recount } from "./collecting.js";
import { byId, press } from "./dom.js";

const buttons = byId("panels");

function open(panel) {
  sessionStorage.setItem("panel", panel);
  press(buttons, panel);
  for (const { value } of buttons.children) byId(value).hidden = value !== panel;
  if (panel === "collecting") recount();
}

for (const button of buttons.children) button.onclick = () => open(button.value);
open(sessionStorage.getItem("panel") ?? "teaching");

// Switches the side panel between teaching, collecting and the model, and folds it away.

import { recount } from "./collection.js";
import { byId, press } from "./dom.js";
import { listModels } from "./model.js";

const ROOMY = "(min-width: 800px), (min-height: 800px)"; // a smaller window starts with the panel folded
const [buttons, panel, fold] = ["panels", "panel", "fold"].map(byId);

function open(chosen) {
  sessionStorage.setItem("panel", chosen);
  press(buttons, chosen);
  for (const { value } of buttons.children) byId(value).hidden = value !== chosen;
  if (chosen === "collecting") recount();
  if (chosen === "model") listModels();
}

function setFolded(isFolded) {
  panel.hidden = isFolded;
  fold.ariaExpanded = !isFolded;
}

for (const button of buttons.children) button.onclick = () => open(button.value);
fold.onclick = () => {
  setFolded(!panel.hidden);
  sessionStorage.setItem("folded", panel.hidden);
};
setFolded(JSON.parse(sessionStorage.getItem("folded")) ?? !matchMedia(ROOMY).matches);
open(sessionStorage.getItem("panel") ?? "teaching");

// Says what went wrong, what has been done, and when the daemon or the server is away.

import { on } from "./connection.js";
import { byId } from "./dom.js";
import { atRest } from "./timing.js";

const NEWS_MS = 9000;
const WAITING = "The daemon is not running. Keep drawing: your ink will be read when it is back.";
const FURTHER = "Another sketchd view has your board, so this is a new one. Later you will find it under Open.";

function show(id, text) {
  byId(id).hidden = !text;
  byId(id).firstElementChild.textContent = text;
}

/** It stays until an action succeeds, or it is dismissed. */
export const complain = (text) => show("complaint", text);

const fadeNews = atRest(NEWS_MS, () => show("news", ""));

export function tell(text) {
  show("news", text);
  fadeNews();
}

/** Say what is going on until `work` has ended. Returns its result. */
export function during(text, work) {
  show("busy", text);
  return work.finally(() => show("busy", ""));
}

/** A modal dialog would hide the notices, so they go with it. */
export function openDialog(dialog) {
  complain("");
  dialog.append(byId("notices"));
  dialog.addEventListener("close", () => dialog.contains(byId("notices")) && byId("paper").append(byId("notices")), {
    once: true,
  });
  dialog.showModal();
}

// So no action need catch a refusal merely to show it.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason.message);
});
for (const dismiss of byId("notices").querySelectorAll("button")) {
  dismiss.onclick = () => show(dismiss.parentElement.id, "");
}
on("view.daemon", ({ online }) => show("outage", online ? "" : WAITING));
on("view.closed", ({ reason }) => {
  show("outage", reason);
  complain("");
  // Nothing that was drawn from now on could be kept.
  for (const part of document.querySelectorAll("header, #canvas, #inspector, #toolbar, #panel")) part.inert = true;
});
on("view.saving", ({ problem }) => show("unsaved", problem));
on("view.damage", ({ problem }) => show("damage", problem));
on("view.further", () => tell(FURTHER));

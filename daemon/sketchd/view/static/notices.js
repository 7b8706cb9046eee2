// Says what went wrong, and when the daemon or the server is away.

import { on } from "./connection.js";
import { byId } from "./dom.js";

const COMPLAINT_MS = 8000;
const WAITING = "The daemon is not running. Keep drawing: your ink will be read when it is back.";
let timer;

function show(id, text) {
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

export function complain({ message }) {
  show("complaint", message);
  clearTimeout(timer);
  timer = setTimeout(() => show("complaint", ""), COMPLAINT_MS);
}

// So no action need catch a refusal merely to show it.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  complain(event.reason);
});
on("view.daemon", ({ online }) => show("outage", online ? "" : WAITING));
on("view.closed", ({ reason }) => show("outage", reason));

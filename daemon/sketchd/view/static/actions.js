// What every button and form shares: it acts once, and its success takes away the last complaint.

import { complain } from "./notices.js";

const DOUBLE_CLICK_MS = 500; // the usual default of desktops
const DOUBLE_CLICK_PIXELS = 6;

/** Wraps a handler, so that it does not run again while it is running. */
export function action(work) {
  let isRunning = false;
  return async (event) => {
    if (event?.type === "submit") event.preventDefault();
    if (isRunning) return;
    isRunning = true;
    try {
      await work(event);
      complain("");
    } finally {
      isRunning = false;
    }
  };
}

/** The label that was typed in `input`. */
export function labelIn(input) {
  if (input.value.trim()) return input.value.trim();
  input.focus();
  throw new Error("Type a name first.");
}

// The first click may remove its button, so the second is stopped wherever it lands: on the next button of a list,
// or on the paper, where it would draw a dot. Buttons such as Undo are marked as ones to press again and again.
let first = null;
let isSecond = false;

function notePress(event) {
  const distance = first && Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY);
  isSecond = first !== null && event.timeStamp - first.timeStamp < DOUBLE_CLICK_MS && distance < DOUBLE_CLICK_PIXELS;
  if (isSecond) event.stopPropagation();
  else first = null;
}

function noteClick(event) {
  if (!event.detail) return; // it came from the keyboard
  if (isSecond && event.detail > 1) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.target.closest("button:not([data-repeats])")) {
    first = event;
  }
}

addEventListener("pointerdown", notePress, { capture: true });
addEventListener("click", noteClick, { capture: true });

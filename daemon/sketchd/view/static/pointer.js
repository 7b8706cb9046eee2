// A mouse, finger or stylus on an element, as one trace at a time of [x, y, t] within it.

const ERASER_BUTTON = 5;
const PALM_MS = 1000; // a touch this soon after the stylus was near is the hand that holds it
const rounded = (value) => Math.round(100 * value) / 100;

let stylusSeenAt = -Infinity;
for (const type of ["pointerdown", "pointermove"]) {
  const note = (event) => event.pointerType === "pen" && (stylusSeenAt = event.timeStamp);
  addEventListener(type, note, { capture: true });
}

/** `begin(point, isEraser)` returns {move(point), end(), cancel()}. */
export function trace(surface, begin) {
  let active = null;

  function place(event) {
    const { left, top, width, height } = surface.getBoundingClientRect();
    const inside = (value, limit) => rounded(Math.min(Math.max(value, 0), limit));
    const time = Math.round(performance.timeOrigin + event.timeStamp); // goes on rising after a reload
    return [inside(event.clientX - left, width), inside(event.clientY - top, height), time];
  }

  function finish(how) {
    const { handler } = active;
    active = null;
    handler[how]();
  }

  surface.addEventListener("pointerdown", (event) => {
    const { pointerId, pointerType, button } = event;
    if (active?.pointerType === "touch" && pointerType === "pen") finish("cancel"); // the palm landed first
    const isPalm = pointerType === "touch" && event.timeStamp - stylusSeenAt < PALM_MS;
    if (active || isPalm || (button !== 0 && button !== ERASER_BUTTON)) return;
    surface.setPointerCapture(pointerId);
    active = { pointerId, pointerType, handler: begin(place(event), button === ERASER_BUTTON) };
  });
  surface.addEventListener("pointermove", (event) => {
    if (event.pointerId !== active?.pointerId) return;
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const move of moves.length ? moves : [event]) active.handler.move(place(move));
  });
  surface.addEventListener("pointerup", (event) => event.pointerId === active?.pointerId && finish("end"));
  surface.addEventListener("pointercancel", (event) => event.pointerId === active?.pointerId && finish("cancel"));
  surface.addEventListener("contextmenu", (event) => event.preventDefault()); // a long press is only slow ink
}

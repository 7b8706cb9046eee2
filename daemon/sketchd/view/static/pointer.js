// A mouse, finger or stylus on an element, as one trace at a time of [x, y, t] from its corner.
// A trace goes on beyond the element's edges.

const PALM_MS = 1000; // a touch this soon after the stylus was near is the hand that holds it
const rounded = (value) => Math.round(100 * value) / 100;

let stylusSeenAt = -Infinity;
for (const type of ["pointerdown", "pointermove"]) {
  const note = (event) => event.pointerType === "pen" && (stylusSeenAt = event.timeStamp);
  addEventListener(type, note, { capture: true });
}

export function placeOn(surface, event) {
  const { left, top } = surface.getBoundingClientRect();
  const time = Math.round(performance.timeOrigin + event.timeStamp); // goes on rising after a reload
  return [rounded(event.clientX - left), rounded(event.clientY - top), time];
}

/**
 * `begin(point, event)` returns {move(point), end(), cancel()}, or nothing to ignore the press.
 * A second finger cancels the trace, and from then on `pinch(before, after)` gets the points of both.
 */
export function trace(surface, begin, pinch) {
  const fingers = new Map();
  let active = null;

  function finish(how) {
    const { handler } = active;
    active = null;
    handler[how]();
  }

  surface.addEventListener("pointerdown", (event) => {
    const { pointerId, pointerType } = event;
    const isTouch = pointerType === "touch";
    if (isTouch && event.timeStamp - stylusSeenAt < PALM_MS) return;
    if (active?.isTouch && (pointerType === "pen" || (isTouch && pinch))) finish("cancel");
    if (active) return;
    if (pointerType === "pen") fingers.clear(); // the palm landed first
    if (isTouch) fingers.set(pointerId, placeOn(surface, event));
    surface.setPointerCapture(pointerId);
    surface.focus({ preventScroll: true, focusVisible: false });
    const handler = fingers.size < 2 && begin(placeOn(surface, event), event);
    if (handler) active = { pointerId, isTouch, handler };
  });
  surface.addEventListener("pointermove", (event) => {
    if (fingers.has(event.pointerId)) {
      const before = [...fingers.values()];
      fingers.set(event.pointerId, placeOn(surface, event));
      if (fingers.size === 2) pinch?.(before, [...fingers.values()]);
    }
    if (event.pointerId !== active?.pointerId) return;
    const moves = event.getCoalescedEvents?.() ?? [];
    for (const move of moves.length ? moves : [event]) active.handler.move(placeOn(surface, move));
  });
  for (const [type, how] of [["pointerup", "end"], ["pointercancel", "cancel"]]) {
    surface.addEventListener(type, ({ pointerId }) => {
      fingers.delete(pointerId);
      if (pointerId === active?.pointerId) finish(how);
    });
  }
  surface.addEventListener("contextmenu", (event) => event.preventDefault()); // a long press is only slow ink
}

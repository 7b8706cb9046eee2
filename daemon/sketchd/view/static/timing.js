// Doing work once for many calls.

/** `work` runs once, when the present batch of messages has been applied. */
export function soon(work) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      work();
    });
  };
}

/** `work` runs when the calls have stopped for `ms`. */
export function atRest(ms, work) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
}

// The newest thing taught, and whether it has been found since.

import { on, request } from "./connection.js";
import { tell } from "./notices.js";
import { status } from "./status.js";

const watchers = [];
export const lesson = { label: null, confidence: null };
export const onLesson = (watcher) => watchers.push(watcher);

let taughtFrom = {};

function set(label, confidence) {
  Object.assign(lesson, { label, confidence });
  watchers.forEach((watcher) => watcher());
}

/** `example` is {ink}, or {page, strokes}. */
export async function teach(label, example) {
  const { warnings } = await request("teach", { label, vocabulary: status.vocabulary, ...example });
  if (warnings?.length) tell(`Taught, but ${warnings.join("; and ")}.`);
  taughtFrom = example;
  set(label === "none" ? null : label, null); // that one is never found
}

on("symbol.", ({ label, confidence, page, strokes }) => {
  if (label !== lesson.label) return;
  const isTheExample = page === taughtFrom.page && strokes.some((id) => taughtFrom.strokes.includes(id));
  if (!isTheExample) set(label, confidence);
});

export function dropLesson(label) {
  if (label === lesson.label) set(null, null);
}

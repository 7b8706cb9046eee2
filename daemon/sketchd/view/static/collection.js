// The tally of the collected examples. Their file is the only record, so a reload carries on where it was.

import { ask } from "./connection.js";
import { byId } from "./dom.js";

const watchers = [];

export let tally = { labels: [], newest: null, removal: null, obstacle: "Counting…", command: "" };
export const unfolded = new Set(); // the labels of which every drawing is pictured
export const onTally = (watcher) => watchers.push(watcher);
export const writer = () => byId("collect-writer").value.trim();
export const withShapes = () => byId("with-shapes").checked;

/** Every answer about the collection is a tally. */
export async function recount(what = "tally", keys = {}) {
  tally = await ask(what, { writer: writer(), with_shapes: withShapes(), unfolded: [...unfolded], ...keys });
  watchers.forEach((watcher) => watcher());
}

// What is known of the daemon, and the vocabulary that is being taught.

import { on } from "./connection.js";

export const DEFAULT_VOCABULARY = "default";

export const status = {
  isOnline: false,
  run: null,
  model: null,
  devices: [],
  vocabularies: new Map(), // for each, how many examples each label has
  vocabulary: sessionStorage.getItem("vocabulary") ?? DEFAULT_VOCABULARY,
  taught: new Set(), // the labels of the vocabularies that the board uses
};

const watchers = [];
let ofModel = []; // labels that are taught on every page

export const onStatus = (watcher) => watchers.push(watcher);
export const countsIn = (vocabulary) => status.vocabularies.get(vocabulary) ?? new Map();

function change(keys) {
  Object.assign(status, keys);
  status.taught = new Set([...ofModel, ...countsIn(status.vocabulary).keys()]);
  watchers.forEach((watcher) => watcher());
}

export function chooseVocabulary(vocabulary) {
  sessionStorage.setItem("vocabulary", vocabulary);
  change({ vocabulary });
}

on("status", ({ run, devices, model, taught, vocabularies }) => {
  const counts = Object.entries(vocabularies).map(([name, labels]) => [name, new Map(Object.entries(labels))]);
  ofModel = Object.keys(taught);
  change({ run, devices, model, vocabularies: new Map(counts) });
});
on("view.daemon", ({ online }) => change({ isOnline: online }));
on("view.closed", () => change({ isOnline: false }));

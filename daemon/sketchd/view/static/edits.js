// Changes to a page. Ink that the daemon cannot take now is kept until it can, and erasing can be undone.

import * as board from "./board.js";
import { on, request } from "./connection.js";
import { complain } from "./notices.js";
import { DRAWING_PAGE } from "./page.js";
import { drawingPage } from "./pages.js";

const MAX_STROKE_POINTS = 20_000; // the daemon's limit

const unsent = new Map(); // {points, reply} by ref, until the stroke is on the page
// Of the drawing page: {drawn: ref} or {erased: strokes, corrections}.
// Refs outlast a restart, and ids do not.
const history = [];
let isOnline = true;

export function draw(points) {
  const ref = crypto.randomUUID();
  const stride = Math.ceil(points.length / MAX_STROKE_POINTS);
  history.push({ drawn: ref });
  keep({ ref, points: points.filter((_, index) => index % stride === 0) });
  sendUnsent();
}

/** Returns a function that erases strokes by id. One undo brings back all that it erased. */
export function beginErasing(page) {
  const step = { erased: [], corrections: [] };
  const seen = new Set();
  return async (ids) => {
    const fresh = ids.filter((id) => !seen.has(id));
    if (!fresh.length) return;
    fresh.forEach((id) => seen.add(id));
    const strokes = fresh.map((id) => page.strokes.get(id));
    const corrections = correctionsOf(page, fresh);
    await erase(page, fresh);
    if (page === drawingPage && !step.erased.length) history.push(step);
    step.erased.push(...strokes);
    step.corrections.push(...corrections);
    sendUnsent(); // a full page may have room now
  };
}

export async function clear(page) {
  if (page !== drawingPage) {
    if (confirm("Clear this pen's page? That cannot be undone.")) await request("clear", { page: page.name });
    return;
  }
  const erased = [...page.strokes.values(), ...[...unsent].map(([ref, { points }]) => ({ ref, points }))];
  const corrections = correctionsOf(page, [...page.strokes.keys()]);
  await request("clear", { page: page.name });
  erased.forEach(({ ref }) => release(ref));
  if (erased.length) history.push({ erased, corrections });
}

export async function undo(page) {
  const step = page === drawingPage ? history.pop() : undefined;
  try {
    if (step?.erased) {
      step.erased.sort((a, b) => a.id - b.id).forEach(keep);
      sendUnsent();
      step.corrections.forEach(correctAgain);
    } else if (step) {
      await undraw(step.drawn);
    } else {
      await request("undo", { page: page.name });
    }
  } catch (error) {
    if (step) history.push(step);
    throw error;
  }
}

async function undraw(ref) {
  const id = await idOf(ref);
  if (id !== undefined) await erase(drawingPage, [id]);
  release(ref);
}

async function idOf(ref) {
  const sent = await unsent.get(ref)?.reply;
  return sent?.stroke ?? [...drawingPage.strokes.values()].findLast((stroke) => stroke.ref === ref)?.id;
}

/** The labels that the user gave to these strokes, which erasing them takes away. */
function correctionsOf(page, ids) {
  return [...new Set(ids.map((id) => page.symbolOf(id)))]
    .filter((symbol) => symbol?.corrected)
    .map(({ label, strokes }) => ({ label, refs: strokes.map((id) => page.strokes.get(id)?.ref) }))
    .filter(({ refs }) => !refs.includes(undefined));
}

async function correctAgain({ label, refs }) {
  const strokes = await Promise.all(refs.map(idOf));
  if (!strokes.includes(undefined)) await request("correct", { label, strokes });
}

const erase = (page, strokes) => request("erase", { page: page.name, strokes });

function keep({ ref = crypto.randomUUID(), points }) {
  unsent.set(ref, { points, reply: null });
  board.showUnsent(ref, points);
}

function release(ref) {
  if (unsent.delete(ref)) board.showUnsent(ref);
}

function sendUnsent() {
  if (!isOnline) return;
  for (const [ref, stroke] of unsent) {
    stroke.reply ??= request("stroke", { points: stroke.points, ref }).catch((error) => {
      stroke.reply = null;
      complain(error);
    });
  }
}

on("stroke.added", ({ page, ref }) => page === DRAWING_PAGE && release(ref));
on("page.loaded", ({ page, strokes }) => page === DRAWING_PAGE && strokes.forEach(({ ref }) => release(ref)));
on("view.daemon", ({ online }) => {
  isOnline = online;
  sendUnsent();
});
on("status", sendUnsent); // all that shows of a quick restart
addEventListener("beforeunload", (event) => unsent.size && event.preventDefault());

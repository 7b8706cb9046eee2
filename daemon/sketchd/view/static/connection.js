// The one WebSocket to `sketchd view`. server.py tells what it carries.

/** Session storage belongs to this tab and this port alone, and lasts through a reload. */
function takeToken() {
  if (location.hash) {
    sessionStorage.setItem("token", location.hash.slice(1).replace(/[^\w-]/g, ""));
    history.replaceState(null, "", location.pathname);
  }
  return sessionStorage.getItem("token") || "missing";
}

const STOPPED = "sketchd view has stopped. Run it again, and open the link that it prints: your board will be there.";
const REFUSED = "To use this page, open the link that sketchd view printed.";

const socket = new WebSocket(`ws://${location.host}/socket`, takeToken());
const listeners = [];
const awaited = new Map(); // by ticket, what to call with the reply
let tickets = 0;
const opened = new Promise((resolve) => {
  socket.addEventListener("open", () => resolve(true));
  socket.addEventListener("close", () => resolve(false));
});

function announce(message) {
  for (const [prefix, listener] of listeners) if (message.topic.startsWith(prefix)) listener(message);
}

socket.addEventListener("message", ({ data }) => {
  const news = JSON.parse(data);
  if (Array.isArray(news)) news.forEach(announce);
  else awaited.get(news.ticket)(news);
});

// It never connects again: by now the port may be someone else's, and they would get the ink.
socket.addEventListener("close", async () => {
  for (const settle of awaited.values()) settle({ error: STOPPED });
  announce({ topic: "view.closed", reason: (await opened) ? STOPPED : REFUSED });
});
addEventListener("hashchange", () => location.reload());

/** Hear the messages whose topics begin with `prefix`. */
export function on(prefix, listener) {
  listeners.push([prefix, listener]);
}

/** Ask `sketchd view` itself. Rejects with the reason if it refuses. */
export async function ask(what, keys) {
  if (!(await opened)) throw new Error(REFUSED);
  if (socket.readyState !== WebSocket.OPEN) throw new Error(STOPPED);
  const ticket = tickets++;
  socket.send(JSON.stringify({ ask: what, ticket, ...keys }));
  const reply = await new Promise((resolve) => awaited.set(ticket, resolve));
  awaited.delete(ticket);
  if (!reply.ok) throw new Error(reply.error);
  return reply;
}

/** Make one of the daemon's requests. */
export const request = (op, { page, ...keys } = {}) => ask("daemon", { op, page, keys });

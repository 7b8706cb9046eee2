// Print each symbol as it settles:  node subscriber.mjs [ENDPOINT]

import { homedir } from "node:os";
import { Subscriber } from "zeromq";

const runtime = process.env.XDG_RUNTIME_DIR || `${homedir()}/.cache`;
const endpoint = process.argv[2] ?? `ipc://${runtime}/sketchd/publish`;
// Over TCP, heartbeats notice that the daemon's machine has lost power. They need an unlimited queue.
const heartbeats = {
  heartbeatInterval: 2000,
  heartbeatTimeout: 15000,
  heartbeatTimeToLive: 15000,
  receiveHighWaterMark: 0,
};
const socket = new Subscriber(endpoint.startsWith("tcp://") ? heartbeats : {});
socket.connect(endpoint);
socket.subscribe("symbol.settled", "status"); // status last: its answer shows that both have arrived

let run;
for await (const [topic, body] of socket) {
  const message = JSON.parse(body);
  if (topic.toString() === "symbol.settled") {
    const { page, id, label, confidence, bbox } = message;
    console.log(JSON.stringify({ page, id, label, confidence, bbox }));
  } else if (message.run !== run) {
    run = message.run;
    console.error(`listening to sketchd ${message.version}`);
  }
}

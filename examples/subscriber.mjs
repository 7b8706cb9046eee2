// Print each symbol as it settles:  node subscriber.mjs [ENDPOINT]

import { homedir } from "node:os";
import { Subscriber } from "zeromq";

const runtime = process.env.XDG_RUNTIME_DIR || `${homedir()}/.cache`;
const socket = new Subscriber();
socket.connect(process.argv[2] ?? `ipc://${runtime}/sketchd/publish`);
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

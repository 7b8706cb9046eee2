// Saves the page on show as a file.

import * as board from "./board.js";
import { ask } from "./connection.js";
import { byId, element } from "./dom.js";

async function download(format) {
  const { name } = board.page;
  const { text } = await ask("download", { page: name, format });
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: `sketchd-${name.replace(/\W+/g, "-").slice(0, 60)}.${format}` }).click();
  URL.revokeObjectURL(href);
}

for (const button of byId("downloads").querySelectorAll("button")) button.onclick = () => download(button.value);

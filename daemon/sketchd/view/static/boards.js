// Starting a new board, and going back to an earlier one.

import { action } from "./actions.js";
import { ask } from "./connection.js";
import { button, byId, counted, element, refill, thumbnail } from "./dom.js";
import { during, openDialog, tell } from "./notices.js";
import { BOARD_PAGE } from "./page.js";
import { turnTo } from "./pages.js";
import { chooseTool } from "./toolbar.js";
import * as viewport from "./viewport.js";

const dialog = byId("open-dialog");
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Takes the reply to an ask that replaced the board. */
export function showNewBoard({ put_away, left_out = [] }) {
  dialog.close();
  turnTo(BOARD_PAGE);
  viewport.release();
  const omitted = left_out.length ? `Only pen strokes are opened, so this leaves out ${left_out.join(", ")}. ` : "";
  tell(omitted + (put_away ? "The board that was here is kept under Open." : ""));
}

function cardFor({ name, time_ms, strokes, ink }) {
  const when = WHEN.format(time_ms);
  const open = action(async () => showNewBoard(await ask("open_board", { name })));
  const remove = action(async () => {
    if (!confirm(`Delete the board of ${when}? That cannot be undone.`)) return;
    await ask("delete_board", { name });
    await list();
  });
  const about = element("span", { className: "quiet" }, counted(strokes, "stroke"));
  return element(
    "li",
    {},
    button({ className: "earlier", onclick: open }, thumbnail(ink), when),
    element("div", { className: "row" }, about, button({ className: "plain end", onclick: remove }, "Delete")),
  );
}

async function list() {
  const { boards } = await ask("boards");
  byId("earlier").dataset.empty = "None yet. A board comes here when you start or open another.";
  refill(byId("earlier"), boards.map(cardFor));
}

byId("new").onclick = action(async () => {
  showNewBoard(await ask("new_board"));
  chooseTool("draw");
});
byId("reread").onclick = action(async () => showNewBoard(await during("Reading the board…", ask("reread_board"))));
byId("open").onclick = action(() => {
  byId("page-range").hidden = true;
  openDialog(dialog);
  return list();
});

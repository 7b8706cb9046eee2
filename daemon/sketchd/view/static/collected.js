// The collected drawings, of every label and writer, and the undoing of a removal.

import { action } from "./actions.js";
import { onTally, recount, tally, unfolded, writer } from "./collection.js";
import { button, byId, counted, refill } from "./dom.js";
import { gallery, picture } from "./cards.js";

function rowFor({ label, count, by_writer, pictures }) {
  const shown = pictures.map((each) => {
    const title = `Remove this drawing${each.writer ? ` by ${each.writer}` : ""}`;
    const made = picture(each.ink, title, () => recount("remove", { example: each.id }));
    made.classList.toggle("others", (each.writer ?? "") !== writer());
    return made;
  });
  const unfold = action(() => unfolded.add(label) && recount());
  const more = count - shown.length;
  if (more) shown.unshift(button({ className: "plain", onclick: unfold }, `${more} more`));
  const amount = by_writer === count ? `${count}` : `${count}, ${by_writer} by this writer`;
  return gallery(label, amount, "Remove", () => recount("remove", { label }), ...shown);
}

onTally(() => {
  const { labels, removal } = tally;
  refill(byId("tally"), labels.map(rowFor));
  byId("removal").hidden = !removal;
  if (removal) byId("removed").textContent = `Removed ${counted(removal.count, "drawing")} of “${removal.label}”.`;
});
byId("put-back").onclick = action(() => recount("put_back"));

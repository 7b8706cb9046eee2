// A field in which the text of some handwriting is typed or put right.

import { element } from "./dom.js";
import { setText } from "./edits.js";

const MAX_TEXT_CHARACTERS = 10_000; // the daemon's limit

/** Enter, or leaving it, sets the text. `onDone` follows Enter. */
export function wordField(symbol, onDone) {
  const field = element("textarea", {
    rows: 1,
    maxLength: MAX_TEXT_CHARACTERS,
    placeholder: "Type what it says",
    ariaLabel: "What it says",
  });
  let known = symbol;

  async function save() {
    const text = field.value.trim();
    field.defaultValue = field.value;
    await setText(symbol.id, text);
  }

  const isEdited = () => field.value !== field.defaultValue;
  field.onblur = () => isEdited() && save();
  field.onkeydown = async (event) => {
    if (event.key === "Escape") field.value = field.defaultValue;
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (isEdited() || known.text_confidence !== undefined) await save(); // Enter confirms a reader's transcript
    onDone(field);
  };

  /** Show the symbol's latest text, unless the user is typing. */
  field.follow = (latest) => {
    known = latest;
    if (!isEdited()) field.value = field.defaultValue = latest.text ?? "";
  };
  field.follow(symbol);
  return field;
}

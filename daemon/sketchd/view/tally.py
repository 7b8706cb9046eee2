"""What the Collect panel shows of a collection."""

import re
from collections.abc import Callable, Container, Sequence
from pathlib import Path

from msgspec import Struct

from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing
from sketchd.view.collection import Collection, Entry
from sketchd.view.thumbnails import Ink, thumbnail
from sketchd.view.wording import sentence

CheckTrainable = Callable[[Sequence[Drawing], bool], None]  # the flag is `--with-shapes`

_MOST_PICTURED = 14  # of a label, until all are asked for


class Picture(Struct, frozen=True):
    id: str
    writer: str | None
    ink: Ink


class LabelTally(Struct, frozen=True):
    label: str
    count: int
    by_writer: int  # how many of them the present writer drew
    pictures: list[Picture]  # the newest


class Removal(Struct, frozen=True):
    label: str | None
    count: int


class Tally(Struct, frozen=True):
    labels: list[LabelTally]  # every one in the file
    newest: str | None  # the id of the present writer's last example
    removal: Removal | None  # the last, if it can be undone
    obstacle: str | None  # why `sketchd train` would refuse the file


def tally(
    collection: Collection,
    check: CheckTrainable,
    *,
    writer: str | None,
    with_shapes: bool,
    unfolded: Container[str] = (),
) -> Tally:
    entries = collection.entries()
    by_label: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.drawing.word:
            by_label.setdefault(entry.drawing.word, []).append(entry)
    labels = [
        LabelTally(
            label,
            len(own),
            sum(entry.drawing.writer == writer for entry in own),
            [_picture(entry) for entry in (own if label in unfolded else own[-_MOST_PICTURED:])],
        )
        for label, own in sorted(by_label.items())  # so that a removal moves no card under the pointer
    ]
    theirs = (each.id for each in reversed(entries) if each.drawing.word and each.drawing.writer == writer)
    last = collection.removals[-1] if collection.removals else None
    removal = Removal(last[0].drawing.word, len(last)) if last else None
    return Tally(labels, next(theirs, None), removal, _obstacle(collection.path, entries, check, with_shapes))


def _picture(entry: Entry) -> Picture:
    ink = thumbnail([stroke.points() for stroke in entry.drawing.strokes])
    return Picture(entry.id, entry.drawing.writer, ink)


def _obstacle(path: Path, entries: list[Entry], check: CheckTrainable, with_shapes: bool) -> str | None:
    if not entries:
        return "Nothing has been collected yet."
    try:
        check([entry.drawing for entry in entries], with_shapes)
    except SketchdError as error:
        # The page shows no line numbers.
        return sentence(re.sub(rf"^{re.escape(str(path))}:\d+: ", "", str(error)))
    return None

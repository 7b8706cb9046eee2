"""A copy of a Xournal file in which some strokes are replaced.

The rest of the XML is copied byte for byte, so what sketchd does not understand stays too.
"""

import gzip
import logging
import os
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BufferedIOBase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from xml.sax.saxutils import quoteattr

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sketchd.errors import InkError
from sketchd.ink.faults import in_file, quoted
from sketchd.ink.files import is_xournal
from sketchd.ink.markup import Element
from sketchd.ink.notes.xournal.reading import MM_PER_POINT, pages_of, pen_strokes, points_of, widths_of
from sketchd.ink.streams import ZIP_CONTENT, is_zip, open_ink, open_zip

_BLOCK_BYTES = 65_536
_EMPTY_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*+"|'[^']*+')*/>""")

log = logging.getLogger(__name__)


class Replacement(NamedTuple):
    """A clean shape, which looks like the longest stroke that it replaces."""

    strokes: Sequence[int]  # one or more of the drawing's, which no other replacement names
    polylines: Sequence[ArrayLike]  # each (points, 2), in millimetres as the drawing is
    dashed: bool = False  # only the first polyline is, since the others are heads


_Edit = tuple[Element, str]  # and the XML that takes its place


def write_xopp(source: Path, out: Path, pages: Iterable[Iterable[Replacement]]) -> None:
    """`pages` has the replacements for each drawing of `source`, in order. `out` appears whole or not at all.

    A replacement is passed over if its strokes differ in colour or layer, or if it would redraw a ruled line.
    Backgrounds that are attached beside `source` are copied beside `out`.
    """
    edits, backgrounds = _edits(source, out, iter(pages))
    with source.open("rb") as file:
        is_zipped = is_zip(file)
    copies = {} if is_zipped else _attached_files(source, out, backgrounds)
    for target in out, *copies:
        if target.exists() and any(map(target.samefile, (source, *copies.values()))):
            raise InkError(f"{target}: that is the input, which is never overwritten; choose another name")
    with in_file(out), TemporaryDirectory(prefix=".sketchd-", dir=out.parent) as folder:
        # The copy is as private as the original.
        (draft := Path(folder, "draft")).touch(source.stat().st_mode & 0o666 | 0o600)
        (_write_zip if is_zipped else _write_gzip)(source, draft, edits)
        for target, original in copies.items():
            Path(shutil.copy(original, Path(folder, "background"))).replace(target)
        draft.replace(out)


def _edits(
    source: Path, out: Path, pages: Iterator[Iterable[Replacement]]
) -> tuple[list[_Edit], list[Element]]:
    """The edits in the order of the file, and every page's background."""
    if not is_xournal(source):
        raise InkError(f"{source}: a .xopp is written only from one .xopp or .xoj file")
    edits: list[_Edit] = []
    backgrounds: list[Element] = []
    for page in _pages(source):
        strokes = pen_strokes(page)
        layers = {stroke: layer for layer in page.children for stroke in layer.children}
        for indices, polylines, dashed in next(pages, ()):
            old = [strokes[index] for index in indices]
            # Ink of two colours or layers was meant to be told apart, which one shape could not show.
            if len({(stroke.attributes.get("color"), layers[stroke]) for stroke in old}) == 1:
                edits += _replaced(old, [np.asarray(line) / MM_PER_POINT for line in polylines], dashed)
        backgrounds += page.named("background")
    edits += _relinked(backgrounds, source.parent.resolve(), out.parent.resolve())
    return sorted(edits, key=lambda edit: edit[0].start), backgrounds


def _pages(source: Path) -> Iterator[Element]:
    with open_ink(source, by_content=True) as file:
        yield from pages_of(file)


def _replaced(strokes: list[Element], polylines: list[NDArray[np.float64]], dashed: bool) -> list[_Edit]:
    longest = max(strokes, key=lambda stroke: np.hypot(*np.diff(points_of(stroke), axis=0).T).sum())
    # Only the ruler leaves just two points. Its lines are straight already, and end where they were put.
    if len(points_of(longest)) == 2 and not dashed and not any(map(_is_closed, polylines)):
        return []
    # A click on the shape plays the audio from where its first stroke with any was drawn.
    heard = next((stroke for stroke in strokes if stroke.attributes.get("fn")), longest)
    audio = {key: value for key, value in heard.attributes.items() if key in ("ts", "fn")}
    clean = "\n".join(
        _stroke(polyline, longest, audio, dashed=dashed and index == 0)
        for index, polyline in enumerate(polylines)
    )
    return [(stroke, clean if stroke is longest else "") for stroke in strokes]


def _stroke(xy: NDArray[np.float64], like: Element, audio: Mapping[str, str], *, dashed: bool) -> str:
    if len(xy) == 1:  # Xournal++ refuses a file that has a stroke of one point
        xy = xy.repeat(2, axis=0)
    pen_width, pressed_width = widths_of(like)
    # Pressure can make a stroke far thinner than its pen, so each segment gets the mean that it had.
    widths = [pen_width, *[pressed_width] * (len(xy) - 1 if pressed_width else 0)]
    old = like.attributes
    optional = {
        "fill": old.get("fill") if _is_closed(xy) else None,
        "capStyle": old.get("capstyle"),
        "style": old.get("style") or ("dash" if dashed else None),
    }
    attributes = {"tool": "pen", **audio, "color": old.get("color", "black"), "width": _spelt(widths)}
    attributes |= {key: value for key, value in optional.items() if value}
    return f"<stroke {_listed(attributes)}>{_spelt(xy.flat)}</stroke>"


def _is_closed(xy: NDArray[np.float64]) -> bool:
    return len(xy) > 2 and np.allclose(xy[0], xy[-1])


def _relinked(backgrounds: list[Element], old_folder: Path, new_folder: Path) -> Iterator[_Edit]:
    """The domain "absolute" means any path, and a relative one counts from the document's folder."""
    for background in backgrounds:
        name = background.attributes.get("filename")
        is_relative = (
            background.attributes.get("domain") == "absolute" and not Path(name or "/").is_absolute()
        )
        if name and is_relative and old_folder != new_folder:
            path = old_folder / name
            moved = os.path.relpath(path.parent.resolve() / path.name, new_folder)
            yield background, f"<background {_listed(background.attributes | {'filename': moved})}/>"


def _attached_files(source: Path, out: Path, backgrounds: list[Element]) -> dict[Path, Path]:
    """By where each must be for `out`. The "bg.pdf" that is attached to a.xopp is the file a.xopp.bg.pdf."""
    copies = {}
    attached = (each.attributes for each in backgrounds if each.attributes.get("domain") == "attach")
    for name in dict.fromkeys(each.get("filename", "") for each in attached):
        if "/" not in name and os.path.isfile(original := f"{source}.{name}"):  # noqa: PTH113
            copies[Path(f"{out}.{name}")] = Path(original)
        else:
            log.warning("%s: its attached background %s is missing", source, quoted(name))
    return copies


def _write_gzip(source: Path, draft: Path, edits: list[_Edit]) -> None:
    with (
        open_ink(source, by_content=True) as old,
        draft.open("wb") as file,
        gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as new,
    ):
        _copy_edited(old, new, edits)


def _write_zip(source: Path, draft: Path, edits: list[_Edit]) -> None:
    with (
        in_file(source),
        source.open("rb") as file,
        open_zip(file) as old,
        zipfile.ZipFile(draft, "w") as new,
    ):
        for name in dict.fromkeys(old.namelist()):
            member = old.getinfo(name)
            copy = zipfile.ZipInfo(name, member.date_time)
            copy.compress_type, copy.file_size = member.compress_type, member.file_size
            with old.open(member) as reading, new.open(copy, "w") as writing:
                _copy_edited(reading, writing, edits if name == ZIP_CONTENT else [])


def _copy_edited(old: IO[bytes], new: IO[bytes] | BufferedIOBase, edits: list[_Edit]) -> None:
    at = 0
    for element, text in edits:
        for start in range(at, element.start, _BLOCK_BYTES):
            new.write(old.read(min(_BLOCK_BYTES, element.start - start)))
        at = element.stop
        if not _EMPTY_TAG.fullmatch(old.read(element.stop - element.start)):
            at += 1
            while old.read(1) not in b">":  # the end tag
                at += 1
        new.write(text.encode("ascii", "xmlcharrefreplace"))
    shutil.copyfileobj(old, new)


def _listed(attributes: Mapping[str, str]) -> str:
    return " ".join(f"{key}={quoteattr(value)}" for key, value in attributes.items())


def _spelt(numbers: Iterable[float]) -> str:
    return " ".join(f"{number:.8g}" for number in numbers)  # as many digits as Xournal++ writes

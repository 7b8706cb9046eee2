"""A file from the browser, as a board."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.ink.faults import NotInkError
from sketchd.ink.files import is_named_as_ink
from sketchd.protocol import MAX_PAGE_POINTS, MAX_PAGE_STROKES, PageStroke
from sketchd.view.board import Board
from sketchd.view.errors import ViewError
from sketchd.view.storage import failing_as

ReadDrawings = Callable[[Path], Iterator[Drawing]]

MAX_FILE_BYTES = 64 << 20  # a full board's file has about 40 MB
_MAX_PAGES = MAX_PAGE_STROKES  # that are looked at; each has a stroke, so no board could hold more
_PIXELS_IN_MM = 96 / 25.4  # as in CSS
_LEAST_PIXELS = 200  # across a page whose units are unknown, since some files count from 0 to 1
_MARGIN_PIXELS = 80
_GAP = 0.15  # between pages, as a share of the largest


def read_pages(name: str, data: bytes, read: ReadDrawings) -> list[Drawing]:
    """Those that have any strokes."""
    with _as_file(name, data) as path:
        pages = list(islice((page for page in read(path) if page.strokes), _MAX_PAGES))
    if not pages:
        raise ViewError(f"{name} has no pen strokes")
    return pages


def laid_out(pages: Sequence[Drawing]) -> Board:
    """In rows, from the board's origin."""
    strokes = [stroke for page in pages for stroke in page.strokes]
    if len(strokes) > MAX_PAGE_STROKES or sum(len(stroke.xy) for stroke in strokes) > MAX_PAGE_POINTS:
        limits = f"{MAX_PAGE_STROKES:,} strokes and {MAX_PAGE_POINTS:,} points"
        raise ViewError(f"that is more ink than a board holds, which is {limits}")
    inks = [np.concatenate([stroke.xy for stroke in page.strokes]) for page in pages]
    largest = np.max([np.ptp(ink, axis=0) for ink in inks], axis=0)
    scale = _PIXELS_IN_MM if pages[0].is_in_mm else max(1, _LEAST_PIXELS / (largest.max() or np.inf))
    cell, columns = largest + _GAP * largest.max(), math.ceil(math.sqrt(len(pages)))
    placed = []
    for place, (page, ink) in enumerate(zip(pages, inks, strict=True)):
        shift = cell * (place % columns, place // columns) - ink.min(axis=0)
        placed += [
            Stroke((stroke.xy + shift) * scale + _MARGIN_PIXELS, stroke.t_ms) for stroke in page.strokes
        ]
    return Board(strokes=[PageStroke(place, each.points()) for place, each in enumerate(placed)], symbols=[])


def describe_left_out(pages: Sequence[Drawing]) -> list[str]:
    """Such as "2 images"."""
    nouns = dict.fromkeys(noun for page in pages for noun in page.left_out)
    totals = {noun: sum(page.left_out.get(noun, 0) for page in pages) for noun in nouns}
    return [f"{total:,} {noun}{'s' * (total != 1)}" for noun, total in totals.items()]


@contextmanager
def _as_file(name: str, data: bytes) -> Iterator[Path]:
    """Readers take a path. Of the name, only the suffixes go into it, which tell the format."""
    suffixes = [each for each in name.split(".")[1:][-2:] if each.isascii() and each.isalnum()]
    with failing_as(f"cannot read {name}"), TemporaryDirectory(prefix="sketchd-view-") as folder:
        (path := Path(folder, ".".join(["opened", *suffixes]))).write_bytes(data)
        try:
            yield path
        except SketchdError as error:
            if isinstance(error, NotInkError) and not is_named_as_ink(path):
                raise ViewError(f"{name} is not an ink or note file that sketchd can read") from None
            raise ViewError(str(error).replace(str(path), name)) from None

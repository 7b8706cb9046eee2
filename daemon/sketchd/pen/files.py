"""The one way in for commands that take any ink file or pen recording."""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, Stroke, check_stroke_count
from sketchd.ink.files import is_named_as_ink, scan_ink
from sketchd.ink.folders import read_folder
from sketchd.ink.lines import Line, parsed
from sketchd.pen.assembler import StrokeAssembler
from sketchd.pen.events import PenProblem, PenUp, ProblemCode, StrokeCancelled
from sketchd.pen.recordings.opening import is_recording, open_recording
from sketchd.pen.settings import PenOptions

log = logging.getLogger(__name__)


def read_drawings(
    path: Path, *, labels: bool = True, options: PenOptions | None = None, raw_bytes: int | None = None
) -> Iterator[Drawing]:
    """Stream the drawings of a file or a folder. Without `labels`, only the ink is looked at.

    A recording is one drawing of all that the tip drew, whether or not it was later erased.
    """
    return parsed(scan_drawings(path, labels=labels, options=options, raw_bytes=raw_bytes))


def scan_drawings(
    path: Path, *, labels: bool = True, options: PenOptions | None = None, raw_bytes: int | None = None
) -> Iterator[Drawing | Line]:
    """The same, but most ink lines are left to be `parsed`."""
    if path.is_dir():
        read_file = partial(scan_drawings, labels=labels, options=options, raw_bytes=raw_bytes)
        yield from read_folder(path, read_file, is_named_as_ink)
    elif raw_bytes is None and not is_recording(path):
        yield from scan_ink(path, labels=labels)
    else:
        yield _read_recording(path, options or PenOptions(), raw_bytes)


def read_all(paths: Iterable[Path], *, labels: bool = True) -> Iterator[Drawing]:
    return chain.from_iterable(read_drawings(path, labels=labels) for path in paths)


def _read_recording(path: Path, options: PenOptions, raw_bytes: int | None) -> Drawing:
    strokes: list[Stroke] = []
    problems: dict[ProblemCode, str] = {}
    with open_recording(path, raw_bytes) as recording:
        assembler = StrokeAssembler(recording.description, options)
        for event in chain(assembler.feed(recording.events), assembler.finish()):
            match event:
                case PenUp(stroke=stroke) | StrokeCancelled(fragment=stroke) if stroke:
                    strokes.append(stroke)
                    check_stroke_count(len(strokes))
                case PenProblem(code=code, message=message):
                    problems[code] = message
        if "no_position" in problems and not strokes:
            raise InkError(problems["no_position"])
    for message in problems.values():
        log.warning("%s: %s", path, message)
    return Drawing(strokes, origin=str(path), is_in_mm=True)

"""The ink file: one JSON drawing a line, gzipped if its name ends in .gz."""

import gzip
import zlib
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import msgspec

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol

MAX_LINE_BYTES = 32_000_000  # over a million points; also stops a gzip bomb


class _Ink(msgspec.Struct):
    drawing: list[list[list[float]]]


class _LabelledInk(_Ink, omit_defaults=True):
    word: str | int | None = None
    writer: str | int | None = None
    symbols: list[TrueSymbol] | None = None


def read_lines(path: Path, *, labels: bool = True) -> Iterator[Drawing]:
    """Stream the drawings of a file. Without `labels`, only the ink is looked at."""
    open_file = gzip.open if path.suffix.lower() == ".gz" else open
    place = str(path)
    try:
        with open_file(path, "rb") as file:
            for number in count(1):
                place = f"{path}:{number}"
                if not (line := file.readline(MAX_LINE_BYTES + 1)):
                    return
                if len(line) > MAX_LINE_BYTES:
                    raise InkError(f"the line is longer than {MAX_LINE_BYTES:,} bytes")
                if text := line.decode("utf-8-sig").strip():
                    yield _parse_labelled(text, place) if labels else _parse_ink(text, place)
    except UnicodeDecodeError:
        raise InkError(f"{place}: not UTF-8 text (and a gzipped file's name must end in .gz)") from None
    except OSError as error:
        raise InkError(f"{place}: {error.strerror or error}") from None
    except (InkError, msgspec.DecodeError, EOFError, RecursionError, zlib.error) as error:
        raise InkError(f"{place}: {error}") from None


def format_line(drawing: Drawing) -> str:
    """One line of an ink file, without its line break."""
    channels = [stroke.channels() for stroke in drawing.strokes]
    symbols = None if drawing.symbols is None else list(drawing.symbols)
    return msgspec.json.encode(_LabelledInk(channels, drawing.word, drawing.writer, symbols)).decode()


def _parse_ink(line: str, place: str) -> Drawing:
    return Drawing(_strokes(msgspec.json.decode(line, type=_Ink)), origin=place)


def _parse_labelled(line: str, place: str) -> Drawing:
    ink = msgspec.json.decode(line, type=_LabelledInk)
    for symbol in ink.symbols or ():
        if not symbol.strokes or not all(0 <= index < len(ink.drawing) for index in symbol.strokes):
            raise InkError(f"symbol {symbol.label!r} must name strokes from 0 to {len(ink.drawing) - 1}")
    word, writer = (None if name is None else str(name) for name in (ink.word, ink.writer))
    symbols = None if word and not ink.symbols else ink.symbols
    return Drawing(_strokes(ink), word, writer, symbols, place)


def _strokes(ink: _Ink) -> list[Stroke]:
    strokes: list[Stroke] = []
    for channels in ink.drawing:
        try:
            strokes.append(Stroke.from_channels(channels))
        except InkError as error:
            raise InkError(f"stroke {len(strokes)}: {error}") from None
    return strokes

"""Ink lines: one JSON drawing a line, as in Quick, Draw!'s raw and simplified files."""

from collections.abc import Iterable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import NamedTuple

import msgspec

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing, TrueSymbol, check_stroke_count, strokes_from_channels
from sketchd.ink.faults import BadLineError, NotInkError, in_file
from sketchd.ink.streams import MAX_LINE_BYTES, NOT_UTF8, open_ink

_SHORT_LINE = 1_000_000  # characters, which take little memory whatever they hold


class _Ink(msgspec.Struct):
    drawing: list[list[list[float]]]


class _UnreadInk(msgspec.Struct):
    drawing: msgspec.Raw


class _LabelledInk(_Ink, omit_defaults=True):
    word: str | int | None = None
    writer: str | int | None = None
    symbols: list[TrueSymbol] | None = None


class Line(NamedTuple):
    """A drawing that is not parsed yet. It is far quicker to send to another process than its arrays."""

    content: bytes
    path: Path
    number: int
    labels: bool


def read_lines(path: Path, *, labels: bool = True) -> Iterator[Drawing]:
    """Stream the drawings of a file. Without `labels`, only the ink is looked at."""
    with open_ink(path) as file:
        yield from read_parsed(file, path, labels)


def read_parsed(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing]:
    """The same, from an open file. As with any reader, the caller adds its name to a fault."""
    return filter(
        None, (_parse(item) if isinstance(item, Line) else item for item in read(file, path, labels))
    )


def read(file: BufferedReader, path: Path, labels: bool) -> Iterator[Drawing | Line]:
    """The lines up to the first stroke are parsed here, since they show whether the file holds ink."""
    may_be_other_json, has_ink = path.suffix.lower() not in (".ndjson", ".jsonl", ".gz"), False
    for number, content in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), start=1):
        if len(content) > MAX_LINE_BYTES:
            raise BadLineError(number, f"the line is longer than {MAX_LINE_BYTES:,} bytes")
        line = Line(content, path, number, labels)
        if has_ink:
            yield line
        elif drawing := _parse(line, may_be_other_json):
            yield drawing
            may_be_other_json, has_ink = False, bool(drawing.strokes)


def parsed(items: Iterable[Drawing | Line]) -> Iterator[Drawing]:
    """The drawings as they are, and that of each line which is not blank."""
    for item in items:
        if isinstance(item, Drawing):
            yield item
            continue
        with in_file(item.path):
            drawing = _parse(item)
        if drawing:
            yield drawing


def format_line(drawing: Drawing) -> str:
    """One line of an ink file, without its line break."""
    channels = [stroke.channels() for stroke in drawing.strokes]
    symbols = None if drawing.symbols is None else list(drawing.symbols)
    return msgspec.json.encode(_LabelledInk(channels, drawing.word, drawing.writer, symbols)).decode()


def check_json_strokes(drawing: bytes) -> None:
    """Decoded dots take sixty times the room of their JSON, so they are counted first.

    A stroke is at most four lists.
    """
    check_stroke_count(drawing.count(b"[") // 4)


def _parse(line: Line, may_be_other_json: bool = False) -> Drawing | None:
    try:
        if not (text := line.content.decode().removeprefix("\ufeff").strip()):
            return None
        _check_size(text)
        return (_parse_labelled if line.labels else _parse_ink)(text, f"{line.path}:{line.number}")
    except UnicodeDecodeError:
        raise BadLineError(line.number, NOT_UTF8) from None
    except (InkError, msgspec.DecodeError, RecursionError) as error:
        cause = _cause(text, error)
        if may_be_other_json and b'"drawing"' not in line.content:
            raise NotInkError(f'line {line.number} is not a JSON object with a "drawing": {cause}') from None
        raise BadLineError(line.number, cause) from None


def _check_size(line: str) -> None:
    if len(line) > _SHORT_LINE:
        check_json_strokes(bytes(msgspec.json.decode(line, type=_UnreadInk).drawing))


def _cause(line: str, error: Exception) -> str:
    if line == "{" or line.startswith("["):
        return "each drawing must be a JSON object on a line of its own, not indented or in a list"
    if "}\r{" in line:
        return "its lines end in CR alone; save it with LF or CRLF"
    return str(error)


def _parse_ink(line: str, place: str) -> Drawing:
    return Drawing(strokes_from_channels(msgspec.json.decode(line, type=_Ink).drawing), origin=place)


def _parse_labelled(line: str, place: str) -> Drawing:
    ink = msgspec.json.decode(line, type=_LabelledInk)
    for symbol in ink.symbols or ():
        if not symbol.strokes or not all(0 <= index < len(ink.drawing) for index in symbol.strokes):
            raise InkError(f"symbol {symbol.label!r} must name strokes from 0 to {len(ink.drawing) - 1}")
    word, writer = (None if name is None else str(name) for name in (ink.word, ink.writer))
    symbols = None if word and not ink.symbols else ink.symbols
    return Drawing(strokes_from_channels(ink.drawing), word, writer, symbols, place)

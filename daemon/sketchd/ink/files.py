"""Ink files of any format, which is known by how a file starts or else by its name."""

import logging
import re
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing
from sketchd.ink.faults import NotInkError
from sketchd.ink.folders import read_folder
from sketchd.ink.lines import Line, parsed
from sketchd.ink.streams import NOT_UTF8, open_ink

# Formats go by the name of their module, which is imported only when needed.
_STARTS = {
    "notes.xournal": re.compile(r"(<[?!][^>]*>\s*)*<xournal\b"),
    "notes.rnote": re.compile(r'RNOTE-ΦΛ|\{\s*"version":\s*"[^"]*",\s*"data":\s*\{\s*"engine_snapshot"'),
    "notes.excalidraw": re.compile(r'\{\s*"type":\s*"excalidraw"'),
    "notes.remarkable": re.compile(r"reMarkable \.?lines "),
    "lines": re.compile(r"\{"),
    "xml_formats": re.compile(r"<\?xml|<(!DOCTYPE\s+)?(\w+:)?(ink|gesture)", re.IGNORECASE),
    "unipen": re.compile(r"\.[A-Za-z_]{3,}(\s|$)"),
}
_SUFFIXES = {
    ".ndjson": "lines",
    ".jsonl": "lines",
    ".inkml": "xml_formats",
    ".xml": "xml_formats",
    ".unp": "unipen",
    ".unipen": "unipen",
    ".csv": "table",
    ".tsv": "table",
    ".xopp": "notes.xournal",
    ".xoj": "notes.xournal",
    ".rnote": "notes.rnote",
    ".excalidraw": "notes.excalidraw",
    ".rm": "notes.remarkable",
}
_JSON_NOTES = ("notes.rnote", "notes.excalidraw")
_BINARY = ("notes.rnote", "notes.remarkable")
_BLANK = re.compile(r"[\s\ufeff]*")

log = logging.getLogger(__name__)


def read_ink(path: Path, *, labels: bool = True) -> Iterator[Drawing]:
    """Stream the drawings of an ink file, or of a folder of them. Without `labels`, only ink is looked at."""
    return parsed(scan_ink(path, labels=labels))


def scan_ink(path: Path, *, labels: bool = True) -> Iterator[Drawing | Line]:
    """The same, but most ink lines are left to be `parsed`."""
    if path.is_dir():
        yield from read_folder(path, partial(scan_ink, labels=labels), is_named_as_ink)
        return
    with open_ink(path, by_content=True) as file:
        module = _format_of(path, file.peek())
        lacks: str | None = "drawing"
        for drawing in import_module(f"{__package__}.{module}").read(file, path, labels):
            lacks = "pen stroke" if lacks and not drawing.strokes else None
            yield drawing
        if lacks:
            log.warning("%s: it holds no %s", path, lacks)


def is_xournal(path: Path) -> bool:
    if not path.is_file():  # looking into a pipe would use it up
        return False
    with open_ink(path, by_content=True) as file:
        return _format_of(path, file.peek()) == "notes.xournal"


def is_named_as_ink(path: Path) -> bool:
    return _format_by_name(path) is not None


def starts_like_ink(line: str) -> bool:
    """Surely enough to rule out a recording, whose preamble may hold a shell prompt."""
    return line.startswith(("{", "<?xml", "<ink", "<Gesture", "<xournal", ".VERSION", ".COMMENT", ".COORD"))


def _format_by_name(path: Path) -> str | None:
    return _SUFFIXES.get(Path(path.name.lower().removesuffix(".gz")).suffix)


def _format_of(path: Path, head: bytes) -> str:
    text = _BLANK.sub("", head.decode(errors="replace"), count=1)
    if not text:
        return "lines"
    named = _format_by_name(path)
    found = next((module for module, start in _STARTS.items() if start.match(text)), named or "table")
    if found == "lines" and named in _JSON_NOTES:  # their keys may come in any order
        return named
    if "\0" in text[:100] and found not in _BINARY and named != "xml_formats":  # XML declares its encoding
        raise (InkError if named else NotInkError)(f"it has NUL bytes, so it is {NOT_UTF8}")
    return found

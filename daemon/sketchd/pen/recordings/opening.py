"""Open a recording, whose format is known by its first lines rather than by its name."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from itertools import chain, islice
from pathlib import Path

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError, NotInkError, in_file
from sketchd.ink.files import starts_like_ink
from sketchd.ink.streams import NumberedLines, numbered_lines
from sketchd.pen.codes import InputEvent
from sketchd.pen.recordings import raw
from sketchd.pen.recordings.recording import CutShortError, Recording

STANDARD_INPUT = Path("-")
MAX_LINE_CHARACTERS = 65_536
MAX_PREAMBLE_LINES = 1000  # a shell prompt, evtest's menu of devices, or evemu's comments

_SUFFIXES = {".evemu", ".evtest", ".yml", ".yaml"}
# By the name of the format's module, which is imported only when needed: libinput's brings in YAML.
_SIGNATURES = {
    "evemu": re.compile(r"\s*(# EVEMU|[NIAE]:\s)"),
    "evtest": re.compile(r"\s*(Input driver version|Input device (ID|name):|Event: time)"),
    "libinput": re.compile(r"# libinput record|version: \d|ndevices:|devices:\s*$"),
}

log = logging.getLogger(__name__)


def is_recording(path: Path) -> bool:
    if path == STANDARD_INPUT or path.suffix.lower() in _SUFFIXES:
        return True
    try:
        if not path.is_file():  # looking into a pipe would use it up
            return False
        with path.open("rb") as file:
            _find_format(_numbered_lines(file))
    except (OSError, InkError):
        return False
    return True


@contextmanager
def open_recording(path: Path, raw_bytes: int | None = None) -> Iterator[Recording]:
    """Faults in the file, even those met while its events are read, become an InkError with their place."""
    is_piped = path == STANDARD_INPUT
    name = "standard input" if is_piped else str(path)
    # Not sys.stdin: Python aborts at exit if a thread is still blocked on that.
    with in_file(name), open(0 if is_piped else path, "rb", closefd=not is_piped) as file:
        if raw_bytes is None:
            module, lines = _find_format(_numbered_lines(file))
            recording = import_module(f"{__package__}.{module}").read(lines)
        else:
            recording = raw.read(file, raw_bytes)
        yield Recording(recording.description, _until_cut(recording.events, name))


def _until_cut(events: Iterator[InputEvent], name: str) -> Iterator[InputEvent]:
    try:
        yield from events
    except CutShortError as error:
        log.warning("%s: %s", name, error)


def _numbered_lines(file: io.BufferedReader) -> NumberedLines:
    # Only a device's name can hold more than ASCII, and the kernel promises no encoding for it.
    return numbered_lines(file, MAX_LINE_CHARACTERS, errors="replace")


def _find_format(lines: NumberedLines) -> tuple[str, NumberedLines]:
    """The format's module, and the lines from the first that shows it."""
    for number, line in islice(lines, MAX_PREAMBLE_LINES):
        for module, signature in _SIGNATURES.items():
            if signature.match(line):
                return module, chain([(number, line)], lines)
        if starts_like_ink(line):
            raise BadLineError(number, "an ink file, not a pen recording (pipe ink to /dev/stdin)")
        if "\0" in line:
            raise BadLineError(number, "not UTF-8 text (for raw events, give their size with --raw)")
    raise NotInkError("not a recording of evemu, evtest or libinput record")

"""What the readers of all formats share."""

from collections.abc import Iterator
from dataclasses import dataclass

from sketchd.errors import InkError
from sketchd.ink.faults import BadLineError
from sketchd.pen.codes import InputEvent
from sketchd.pen.description import Description

# Patterns for the kernel's fields. Their lengths keep every time and coordinate in range.
SECONDS = r"\d{1,12}\.\d{1,9}"
INTEGER = r"-?\d{1,10}"


@dataclass(frozen=True, slots=True)
class Recording:
    description: Description
    events: Iterator[InputEvent]  # read on demand, so this too may raise


class CutShortError(InkError):
    """A recorder that is killed leaves half an event, which takes nothing from the frames before it."""


def bad_event(number: int, line: str, cause: str) -> InkError:
    return (
        BadLineError(number, cause) if line.endswith("\n") else CutShortError(f"cut short in line {number}")
    )

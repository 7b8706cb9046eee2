"""Numbers that a file spells out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sketchd.errors import InkError
from sketchd.ink.faults import quoted


def to_number(text: str, name: str = "a value") -> float:
    try:
        return float(text)
    except ValueError:
        raise InkError(f"{name} is {quoted(text)}, which is not a number") from None


def to_numbers(texts: Sequence[str], name: str = "a value") -> NDArray[np.float64]:
    try:
        return np.array(texts, dtype=np.float64)
    except ValueError:
        return np.array([to_number(text, name) for text in texts])


# By a unit of time's name, in lower case.
MILLISECONDS_IN = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1e3),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1.0),
    **dict.fromkeys(("us", "µs", "usec", "micros", "microseconds"), 1e-3),
    **dict.fromkeys(("ns", "nanos", "nanoseconds"), 1e-6),
}

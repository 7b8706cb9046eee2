"""What a pen tells the rest of the daemon.

Positions are in millimetres, with y pointing down. `t_ms` is on the pen's own clock: `time.monotonic()`
for a live device, and the recording's for a replay. Every `PenDown` is followed by exactly one `PenUp`
or `StrokeCancelled`.
"""

from dataclasses import dataclass
from typing import Literal

from sketchd.ink.drawing import Stroke

Button = Literal["stylus", "stylus2", "stylus3"]
CancelReason = Literal["events_dropped", "detached", "reconfigured"]
ProblemCode = Literal[
    "no_position", "events_dropped", "size_guessed", "no_pressure", "cannot_open", "cannot_grab"
]


@dataclass(frozen=True, slots=True)
class PenDown:
    t_ms: float
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class PenMoved:
    """For display only: sent on request, and skipped while the consumer lags."""

    t_ms: float
    x: float
    y: float


@dataclass(frozen=True, slots=True)
class PenUp:
    t_ms: float
    stroke: Stroke


@dataclass(frozen=True, slots=True)
class StrokeCancelled:
    """The stroke lacks its start or its end, so it must not be taken for a shape."""

    t_ms: float
    reason: CancelReason
    fragment: Stroke | None = None  # the part that was seen


@dataclass(frozen=True, slots=True)
class Erased:
    """The eraser was lifted after rubbing along `path`. It has no `PenDown` or `PenMoved`."""

    t_ms: float
    path: Stroke


@dataclass(frozen=True, slots=True)
class ButtonChanged:
    """A barrel button. One that is held when its pen goes away is released first."""

    t_ms: float
    button: Button
    pressed: bool


@dataclass(frozen=True, slots=True)
class PenProblem:
    """`message` holds no ink, so it may be logged. Only `events_dropped` is told more than once."""

    t_ms: float
    code: ProblemCode
    message: str


PenEvent = PenDown | PenMoved | PenUp | StrokeCancelled | Erased | ButtonChanged | PenProblem


@dataclass(frozen=True, slots=True)
class PenInfo:
    id: str  # the same after a replug or a reboot
    name: str
    path: str
    size_mm: tuple[float, float] | None  # after rotation; None if the source has no bounds


@dataclass(frozen=True, slots=True)
class PenAttached:
    pen: PenInfo


@dataclass(frozen=True, slots=True)
class PenDetached:
    pass


@dataclass(frozen=True, slots=True)
class DrawingEnded:
    """A replayed ink file has finished one drawing. The next shares no coordinates or clock with it."""


@dataclass(frozen=True, slots=True)
class ReplayEnded:
    """The last event of a replay, after its `PenDetached`."""

    error: str | None = None  # one line, if the file turned out to be bad


SourceEvent = PenEvent | PenAttached | PenDetached | DrawingEnded | ReplayEnded

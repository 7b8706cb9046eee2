"""What the values of a trace mean: their order, direction and units."""

import re
from dataclasses import dataclass

import numpy as np

from sketchd.errors import InkError
from sketchd.ink.drawing import Stroke
from sketchd.ink.faults import BadLineError, in_line, quoted
from sketchd.ink.inkml.traces import read_trace
from sketchd.ink.markup import Element
from sketchd.ink.numbers import MILLISECONDS_IN, to_number

DECLARATIONS = ("context", "traceformat", "inksource")

_MM_IN = {"m": 1000, "cm": 10, "mm": 1, "in": 25.4, "pt": 25.4 / 72, "pc": 25.4 / 6, "himetric": 0.01}
# Microsoft Office declares the device's resolutions, but writes every X and Y in hundredths of a millimetre.
_OFFICE_SOURCE = re.compile(r"inkSrc\d+")


@dataclass(frozen=True)
class TraceFormat:
    names: tuple[str, ...] = ("X", "Y")
    x_step: float = 1.0  # the signed length of one count
    y_step: float = 1.0
    t_step_ms: float = 1.0
    is_timed_by_trace: bool = True  # rather than from a timestamp

    def stroke(self, text: str, start_ms: float, unit: float) -> Stroke:
        """Lengths are given in counts of `unit`."""
        if not {"X", "Y"} <= set(self.names):
            raise InkError("the trace's format has no X and Y channels")
        wanted = [self.names.index(name) for name in "XYT" if name in self.names]
        x, y, *t = read_trace(text, wanted, len(self.names))
        with np.errstate(all="ignore"):  # what overflows is refused as out of range
            t_ms = [each * self.t_step_ms + (start_ms if self.is_timed_by_trace else 0) for each in t]
            return Stroke.from_channels([x * (self.x_step / unit), y * (self.y_step / unit), *t_ms])


class Contexts:
    """Formats by the id of what declares them. InkML declares things before it refers to them."""

    def __init__(self) -> None:
        self._formats = dict.fromkeys(("DefaultContext", "DefaultTraceFormat"), TraceFormat())

    def declare(self, element: Element, inherited: TraceFormat) -> TraceFormat:
        found = self.referred_to(element, inherited)
        for child in element.children:
            if child.name in DECLARATIONS:
                found = self.declare(child, found)
        if element.name != "context" and any(element.named("channel")):
            with in_line(element.line):
                found = _read_format(element)
        if "id" in element.attributes:
            self._formats[element.attributes["id"]] = found
        return found

    def referred_to(self, element: Element, inherited: TraceFormat) -> TraceFormat:
        for key in ("traceformatref", "inksourceref", "contextref"):
            if reference := element.attributes.get(key):
                if (found := self._formats.get(reference.removeprefix("#"))) is None:
                    raise BadLineError(
                        element.line, f"{quoted(reference)} is not defined earlier in the file"
                    )
                return found
        return inherited


def _read_format(element: Element) -> TraceFormat:
    """Of a traceFormat, or of an inkSource, which adds resolutions to one."""
    channels = {each.attributes.get("name", "").upper(): each.attributes for each in element.named("channel")}
    resolutions = {
        each.attributes.get("channel", "").upper(): each.attributes
        for each in element.named("channelproperty")
        if each.attributes.get("name") == "resolution"
    }

    def step(name: str, units: dict[str, float]) -> float:
        channel, resolution = channels.get(name, {}), resolutions.get(name, {})
        sign = -1 if channel.get("orientation") == "-ve" else 1
        counts = to_number(resolution.get("value", "0"), "a resolution")
        unit = units.get(channel.get("units", "").lower(), 1.0)
        if not 1e-12 < counts < 1e12:  # 0 stands for unknown
            return sign * unit
        return sign * units.get(resolution.get("units", "").lower().removeprefix("1/"), unit) / counts

    is_office = _OFFICE_SOURCE.fullmatch(element.attributes.get("id", ""))
    x_step, y_step = (_MM_IN["himetric"] if is_office else step(name, _MM_IN) for name in "XY")
    is_timed_by_trace = "respectto" not in channels.get("T", {})
    return TraceFormat(tuple(channels), x_step, y_step, step("T", MILLISECONDS_IN), is_timed_by_trace)

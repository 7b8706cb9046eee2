"""An arrow's head: its clean barbs, and whether the ink at the end of a shaft is a head at all."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from sketchd.page.geometry.plane import cross, offsets_from, unit

_LEAST_BARB = 0.025
_BARB_SLOPES = 0.3, 1.4  # a head's half width over its length
_WIDEST_LOOP = 0.3
_LEAST_WIDTH = 0.014  # narrower ink is a blot

# What tells a head from a hook, a bar across the end, a mark further back, or a shape further on. Each is a
# share of the distance between the ends of its barbs.
_LEAST_POINT = 0.12  # how far its point stands out from between them
_LEAST_SIDE = 0.08  # how far each is out from the shaft,
_LEAST_SWEEP = 0.3  # or else back from the head's point, for a head that was drawn off to one side
_MOST_ASIDE = 0.35  # how far off that may be
_MOST_SETBACK = 0.6  # how far its point is behind the end of the shaft
_MOST_LEAD = 0.4  # how far the ends of its barbs are ahead of that
_MOST_LOOP_LEAD = 0.9  # likewise for a small head, which a quick hand draws as a loop
_MOST_ROUGHNESS = 0.15  # how far its ink is from a plain V, if it is to count as one


class Head(NamedTuple):
    """A symmetric open head: its tip, between the ends of its barbs."""

    left: complex
    tip: complex
    right: complex
    is_drawn: bool  # or else it is there only because the label says so
    is_plain: bool  # it was drawn as two straight barbs

    @property
    def size(self) -> float:
        return abs(self.left - self.tip)

    @classmethod
    def at(cls, before: complex, end: complex, points: Sequence[complex]) -> Self:
        """For a shaft whose last leg is from `before` to `end`, and the corners of the ink there."""
        heading = unit(end - before)
        local = [(point - end) / heading for point in points] or [0j]  # the arrow points along x
        left, right = min(local, key=lambda point: point.imag), max(local, key=lambda point: point.imag)
        across, width, rear = unit(right - left), abs(right - left), (left.real + right.real) / 2
        apex = max(local, key=lambda point: cross(point - left, across))
        is_drawn = (
            width > _LEAST_WIDTH
            and cross(apex - left, across) > _LEAST_POINT * width
            and all(
                out > _LEAST_SIDE * width or (out > -_MOST_ASIDE * width and back > _LEAST_SWEEP * width)
                for out, back in ((-left.imag, _behind(left, apex)), (right.imag, _behind(right, apex)))
            )
            and -apex.real < _MOST_SETBACK * width
            and rear < (_MOST_LOOP_LEAD if width < _WIDEST_LOOP else _MOST_LEAD) * width
        )
        is_plain = is_drawn and (
            max(map(min, offsets_from(left, apex, local), offsets_from(right, apex, local)))
            < _MOST_ROUGHNESS * width
        )
        lead = max(0.0, *(point.real for point in local))  # a head is often drawn ahead of its shaft
        depth = max(lead - rear, _LEAST_BARB)
        slope = (right.imag - left.imag) / 2 / depth
        barb = depth * complex(-1, min(max(slope, _BARB_SLOPES[0]), _BARB_SLOPES[1]))
        tip = end + lead * heading
        return cls(tip + barb * heading, tip, tip + barb.conjugate() * heading, is_drawn, is_plain)


def _behind(barb: complex, apex: complex) -> float:
    """A hook starts at the end of the shaft, which is at 0, so that is no barb's end."""
    return min(apex.real - barb.real, abs(barb))

"""The rules for links: which shapes a connector joins, and what a piece of text belongs to.

They look at a shape's ink and not at its geometry, so they hold for the labels of any model.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from sketchd.features.boxes import Box
from sketchd.page.links.placed import LOOSE_ENDS, End, Placed

_MOST_OVERFLOW = 1.5  # text may be this much larger than the shape that it is in
_LOOSE_END = 0.25  # of the way from tail to head: leading this far from a shape makes a stub, not a loop
_JUNCTION_GAP = 0.75  # an end is on an arrow within this share of the way to any shape, or to its ends


def ends_of(connector: Placed, nearby: Sequence[Placed]) -> tuple[End, End]:
    """What is at its tail and at its head."""
    if not (tips := connector.tips):
        return LOOSE_ENDS
    others = [other for other in nearby if other is not connector and connector.may_touch(other)]
    gaps = _gaps_to_shapes(connector, [other for other in others if not other.is_connector])
    source, target = _likeliest_pair(gaps, _LOOSE_END * abs(tips[1] - tips[0]))
    arrows = [other for other in others if other.symbol.label == "arrow" and other.tips]
    return (
        End(source, _arrow_under(connector, 0, arrows, gaps[0].values())),
        End(target, _arrow_under(connector, 1, arrows, gaps[1].values())),
    )


def parent_of(text: Placed, nearby: Sequence[Placed]) -> int | None:
    """The smallest shape around it, unless it is beside a connector in that shape; or else a connector."""
    around = (
        shape
        for shape in sorted(nearby, key=lambda shape: shape.size)
        if not shape.is_connector and text.size < _MOST_OVERFLOW * shape.size and all(text.lies_in(shape))
    )
    holder = next(around, None)
    beside = []
    for connector in nearby:
        if connector.is_connector and (not holder or _is_within(connector.symbol.bbox, holder.symbol.bbox)):
            gaps = text.gaps_to(connector)
            if min(gaps) <= text.reach:
                beside.append((sum(gaps), connector.symbol.id))
    if beside:
        return min(beside)[1]
    return holder.symbol.id if holder else None


def _gaps_to_shapes(connector: Placed, shapes: Sequence[Placed]) -> list[dict[int, float]]:
    """For each tip, the shapes within reach."""
    found: list[dict[int, float]] = [{}, {}]
    for shape in shapes:
        reach = shape.reach + connector.reach
        is_inside = connector.lies_in(shape)
        if all(is_inside):  # a frame around the connector, or a mark within a shape
            continue
        for gaps, gap, inside in zip(found, connector.gaps_to(shape), is_inside, strict=True):
            if gap <= reach or inside:
                gaps[shape.symbol.id] = min(gap, reach)
    return found


def _likeliest_pair(gaps: list[dict[int, float]], loose_end: float) -> tuple[int | None, int | None]:
    """The nearest shape to each tip, except that a short connector is near one shape at both."""
    nearest = [sorted(near.items(), key=lambda item: item[1])[:2] for near in gaps]
    choices = [[*near, (None, (near[-1][1] if near else 0) + loose_end)] for near in nearest]

    def cost(pair: tuple[tuple[int | None, float], ...]) -> float:
        (source, tail_gap), (target, head_gap) = pair
        is_loop = source is not None and source == target
        return tail_gap + head_gap + is_loop * abs(head_gap - tail_gap)

    (source, _), (target, _) = min(product(*choices), key=cost)
    return source, target


def _arrow_under(
    connector: Placed, side: int, arrows: Sequence[Placed], shape_gaps: Iterable[float]
) -> int | None:
    tip, shape_gap = connector.tips[side], min(shape_gaps, default=connector.reach)
    touched = [
        (gap, arrow.symbol.id)
        for arrow in arrows
        if (gap := connector.gaps_to(arrow)[side])
        < _JUNCTION_GAP * min(shape_gap, abs(arrow.tips[0] - tip), abs(arrow.tips[1] - tip))
    ]
    return min(touched)[1] if touched else None


def _is_within(inner: Box, outer: Box) -> bool:
    return outer[0] < inner[0] and outer[1] < inner[1] and inner[2] < outer[2] and inner[3] < outer[3]

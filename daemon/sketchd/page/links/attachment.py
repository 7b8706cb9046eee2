"""The rules for links: which shapes a connector joins, and what a piece of text belongs to.

They look at a shape's ink and not at its geometry, so they hold for the labels of any model.
"""

from collections.abc import Iterable, Sequence
from itertools import product

from sketchd.features.boxes import Box
from sketchd.page.links.linkable import LOOSE_ENDS, End, Linkable, gap_to_box

_MOST_OVERFLOW = 1.5  # text may be this much larger than the shape that it is in
_STUB_GAP = 0.25  # of its length: an end this much further from a shape than the other end is left loose
_JUNCTION_GAP = 0.75  # a tip joins an arrow within this share of its gap to any shape, or to the arrow's tips
_AIMED_GAP = 2.0  # likewise for an arrow that a head points at, against a shape that it points past
_ARROW_AIM = 0.5  # of the text's height: how far an arrow may point past it
_LINE_AIM = 0.7  # of its breadth: a plain line points at the middle, or it may underline the word before
_LEAST_AHEAD = 0.5  # of half its length: how far the middle of text is beyond the tip


def ends_of(connector: Linkable, nearby: Sequence[Linkable]) -> tuple[End, End]:
    """What is at its tail and at its head."""
    if not (tips := connector.tips):
        return LOOSE_ENDS
    others = [other for other in nearby if other is not connector and connector.may_touch(other)]
    gaps = _gaps_to_shapes(connector, [other for other in others if not other.is_connector])
    source, target = _likeliest_pair(gaps, _STUB_GAP * abs(tips[1] - tips[0]))
    arrows = [other for other in others if other.symbol.label == "arrow" and other.tips]
    merged = _arrow_under(connector, 1, arrows, gaps[1].values())
    if merged is None and target is not None:
        shape = next(other for other in others if other.symbol.id == target)
        merged = _arrow_ahead(connector, arrows, shape, gaps[1][target])
    return End(source, _arrow_under(connector, 0, arrows, gaps[0].values())), End(target, merged)


def text_at(connector: Linkable, side: int, texts: Sequence[Linkable]) -> int | None:
    """The nearest text that lies straight ahead of a tip, and is not shut off from it in a shape."""
    tip = connector.tips[side]
    ahead = [
        (gap, text.symbol.id)
        for text in texts
        if (gap := gap_to_box(text.symbol.bbox, tip)) <= text.reach + connector.reach
        and _shares_container(connector, text.container)
        and _is_ahead(text, connector, side)
    ]
    return min(ahead)[1] if ahead else None


def container_of(text: Linkable, nearby: Sequence[Linkable]) -> Linkable | None:
    """The smallest shape around it."""
    around = (
        shape
        for shape in sorted(nearby, key=lambda shape: shape.size)
        if not shape.is_connector and text.size < _MOST_OVERFLOW * shape.size and all(text.lies_in(shape))
    )
    return next(around, None)


def parent_of(text: Linkable, nearby: Sequence[Linkable]) -> int | None:
    """Its container, unless it is beside a connector in that shape; or else a connector."""
    container = text.container
    beside = []
    for connector in nearby:
        if connector.is_connector and _shares_container(connector, container):
            gaps = text.gaps_to(connector)
            if min(gaps) <= text.reach:
                beside.append((sum(gaps), connector.symbol.id))
    if beside:
        return min(beside)[1]
    return container.symbol.id if container else None


def _shares_container(connector: Linkable, container: Linkable | None) -> bool:
    """Whether the connector is inside the `container` of some text. Text with none is open to all."""
    return not container or _is_within(connector.symbol.bbox, container.symbol.bbox)


def _is_ahead(text: Linkable, connector: Linkable, side: int) -> bool:
    """Whether the connector would run into the text if it went on. Its own label is beside it instead."""
    left, top, right, bottom = text.symbol.bbox
    width, height, heading = right - left, bottom - top, connector.headings[side]
    offset = (text.centre - connector.tips[side]) / heading
    half_along = (width * abs(heading.real) + height * abs(heading.imag)) / 2
    half_across = (width * abs(heading.imag) + height * abs(heading.real)) / 2
    if connector.symbol.label == "arrow":
        half_across += _ARROW_AIM * min(width, height)
    else:
        half_across *= _LINE_AIM
    return offset.real > _LEAST_AHEAD * half_along and abs(offset.imag) < half_across


def _gaps_to_shapes(connector: Linkable, shapes: Sequence[Linkable]) -> list[dict[int, float]]:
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


def _likeliest_pair(gaps: list[dict[int, float]], stub_gap: float) -> tuple[int | None, int | None]:
    """The nearest shape to each tip, except that a short connector is near one shape at both."""
    nearest = [sorted(near.items(), key=lambda item: item[1])[:2] for near in gaps]
    choices = [[*near, (None, (near[-1][1] if near else 0) + stub_gap)] for near in nearest]

    def cost(pair: tuple[tuple[int | None, float], ...]) -> float:
        (source, tail_gap), (target, head_gap) = pair
        is_loop = source is not None and source == target
        return tail_gap + head_gap + is_loop * abs(head_gap - tail_gap)

    (source, _), (target, _) = min(product(*choices), key=cost)
    return source, target


def _arrow_under(
    connector: Linkable, side: int, arrows: Sequence[Linkable], shape_gaps: Iterable[float]
) -> int | None:
    tip, shape_gap = connector.tips[side], min(shape_gaps, default=connector.reach)
    touched = [
        (gap, arrow.symbol.id)
        for arrow in arrows
        if (gap := connector.gaps_to(arrow)[side])
        < _JUNCTION_GAP * min(shape_gap, abs(arrow.tips[0] - tip), abs(arrow.tips[1] - tip))
    ]
    return min(touched)[1] if touched else None


def _arrow_ahead(connector: Linkable, arrows: Sequence[Linkable], shape: Linkable, gap: float) -> int | None:
    """The arrow that its head points at, if it points past the nearest `shape`, which is `gap` away."""
    left, top, right, bottom = shape.symbol.bbox
    if _lies_across([complex(x, y) for x in (left, right) for y in (top, bottom)], connector):
        return None
    ahead = [
        (to_arrow, arrow.symbol.id)
        for arrow in arrows
        if _lies_across(arrow.tips, connector)
        and (to_arrow := connector.gaps_to(arrow)[1]) < _AIMED_GAP * gap
    ]
    return min(ahead)[1] if ahead else None


def _lies_across(points: Sequence[complex], connector: Linkable) -> bool:
    """Whether they are on both sides of the line along which its head points."""
    aside = [((point - connector.tips[1]) / connector.headings[1]).imag for point in points]
    return min(aside) < 0 < max(aside)


def _is_within(inner: Box, outer: Box) -> bool:
    return outer[0] < inner[0] and outer[1] < inner[1] and inner[2] < outer[2] and inner[3] < outer[3]

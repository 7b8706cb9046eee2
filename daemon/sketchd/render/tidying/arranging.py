"""Give one size to shapes that are nearly alike, and one line to those that are nearly in line."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from sketchd.render.diagram import Diagram, Node, box_of, moved
from sketchd.render.neighbours import touching
from sketchd.render.plane import Box, heading, stretched
from sketchd.render.tidying.agreement import Leeway, agree
from sketchd.render.tidying.wires import WIRE

# These are small enough that a difference which was meant survives, since people exaggerate those.
_MOST_RESIZE = 0.1  # of a shape's width or height
_MOST_MOVE = 0.2  # likewise
_MOST_MOVE_PIXELS = 24
_IN_LINE = 0.25  # of the smaller shape: how far apart the centres of two may be, if no connector joins them
_MOST_SLOPE = 0.4  # of a straight connector that shows two shapes to be in line

_ROOM_SHARE = 0.2  # of a gap: two shapes that both move and grow by this much still do not meet
_SCRAP = 25  # pixels. Smaller ink is not in a shape's way
_AXES = 1, 1j


def arrange(diagram: Diagram) -> dict[Node, complex]:
    """Returns how far each shape has moved. One that touches other ink is part of a picture, and stays."""
    rooms = _rooms(diagram)
    _resize(rooms)
    nodes = list(rooms)
    across, down = (_aligned(diagram, rooms, axis) for axis in _AXES)
    shifts = {node: complex(x, y) - node.box.centre for node, x, y in zip(nodes, across, down, strict=True)}
    for node, shift in shifts.items():
        _move(node, shift)
    return shifts


def _along(vector: complex, axis: complex) -> float:
    return (vector / axis).real


def _rooms(diagram: Diagram) -> dict[Node, complex]:
    """How far each shape may move across and down, and how far each of its sides may."""
    loose = [each for each in diagram.connectors if not any(each.ends)]
    others = [
        *(text.box for text in diagram.texts),
        *(box_of([mark]) for mark in diagram.marks),
        *(Box.around(connector.route) for connector in loose if connector.route),
    ]
    obstacles = [node.box for node in diagram.nodes] + [box for box in others if abs(box.size) > _SCRAP]
    probes = [node.box.padded(_MOST_MOVE_PIXELS / _ROOM_SHARE) for node in diagram.nodes]
    # A gate's place is fixed by its several wires, none of which is aimed at its middle.
    wired = {end for each in diagram.connectors if each.symbol.label == WIRE for end in each.ends}
    rooms = {}
    for own, (node, near) in enumerate(zip(diagram.nodes, touching(probes, obstacles), strict=True)):
        if node.is_text or node in wired:
            continue
        gaps = [_clearance(node.box, obstacles[index]) for index in near if index != own]
        x, y = (
            min([_MOST_MOVE_PIXELS, *(_ROOM_SHARE * _along(gap, axis) for gap in gaps)]) for axis in _AXES
        )
        rooms[node] = complex(x, y)
    return rooms


def _clearance(box: Box, obstacle: Box) -> complex:
    """Across and down. It may slide past an obstacle, or move within a frame."""
    free = _MOST_MOVE_PIXELS / _ROOM_SHARE
    if obstacle.holds(box):
        before, after = box.low - obstacle.low, obstacle.high - box.high
        return complex(min(before.real, after.real), min(before.imag, after.imag))
    gaps = box.gaps(obstacle)
    if max(gaps.real, gaps.imag) <= 0:
        return 0
    return complex(gaps.real, free) if gaps.real > gaps.imag else complex(free, gaps.imag)


def _resize(rooms: dict[Node, complex]) -> None:
    """Shapes of one kind agree on widths and on heights. Circles and figures keep their proportions."""
    kinds: defaultdict[tuple[str, bool], list[Node]] = defaultdict(list)
    for node in rooms:
        if node.form or node.figure:
            size = node.frame.size
            kinds[node.symbol.label, not node.form or size.real == size.imag].append(node)
    for (_, keeps_proportions), nodes in kinds.items():
        widths = _agreed_factors(nodes, rooms, 1)
        heights = widths if keeps_proportions else _agreed_factors(nodes, rooms, 1j)
        for node, width, height in zip(nodes, widths, heights, strict=True):
            _scale(node, complex(width, height))


def _agreed_factors(nodes: Sequence[Node], rooms: dict[Node, complex], axis: complex) -> list[float]:
    leeways = []
    for node in nodes:
        size, room = _along(node.frame.size, axis), rooms[node]
        change = min(_MOST_RESIZE * size, 2 * room.real, 2 * room.imag)
        leeways.append(Leeway(size, size - min(change, _spare(node, axis)), size + change, reach=size))
    return [size / leeway.value for size, leeway in zip(agree(leeways), leeways, strict=True)]


def _spare(node: Node, axis: complex) -> float:
    """How much a shape can shrink and still hold its handwriting, which keeps its size."""
    boxes = [text.box for text in node.texts if not text.words] + ([box_of(node.marks)] if node.marks else [])
    reach = max((abs(_along(corner - node.box.centre, axis)) for box in boxes for corner in box), default=0)
    return max(_along(node.box.size, axis) / 2 - reach, 0)


def _scale(node: Node, factors: complex) -> None:
    if form := node.form:
        inset = form.inset * (factors.imag if form.kind == "cylinder" else factors.real)
        node.form = form._replace(size=stretched(form.size, factors), inset=inset)
    else:
        node.figure = [node.box.centre + (line - node.box.centre) * factors.real for line in node.figure]
    node.box = Box.around_lines(node.outline())


def _aligned(diagram: Diagram, rooms: dict[Node, complex], axis: complex) -> list[float]:
    leeways = []
    for node, room in rooms.items():
        centre, size = _along(node.box.centre, axis), _along(node.box.size, axis)
        move = min(_MOST_MOVE * size, _along(room, axis))
        leeways.append(Leeway(centre, centre - move, centre + move, reach=_IN_LINE * size))
    indices = {node: index for index, node in enumerate(rooms)}
    joined = [
        [indices[node] for node in pair]
        for pair in _joined_across(diagram, axis)
        if rooms.keys() >= set(pair)
    ]
    return agree(leeways, [(first, second) for first, second in joined])


def _joined_across(diagram: Diagram, axis: complex) -> Iterable[tuple[Node, Node]]:
    """The shapes at the ends of each connector that is nearly square to the axis."""
    for connector in diagram.connectors:
        source, target = connector.ends
        slope = _along(heading(connector.tip(0), connector.tip(1)), axis) if connector.route else 1
        if source and target and abs(slope) < _MOST_SLOPE:
            yield source, target


def _move(node: Node, shift: complex) -> None:
    node.box = node.box.moved(shift)
    node.form = node.form and node.form._replace(centre=node.form.centre + shift)
    node.figure = [line + shift for line in node.figure]
    node.ink, node.marks = moved(node.ink, shift), moved(node.marks, shift)
    for text in node.texts:
        text.move(shift)

"""Give handwriting to the shape that it is in. One block of text may run through several shapes."""

from collections import defaultdict
from collections.abc import Sequence

from sketchd.render.diagram import Connector, Diagram, Node, Text, Trace, box_of
from sketchd.render.neighbours import touching
from sketchd.render.plane import Box, surrounds

_LEAST_SHARE = 0.25  # of a shape's diagonal. Less ink may be the end of a word that is written beside it


def share_out(diagram: Diagram) -> None:
    shapes = [node for node in diagram.nodes if node.form or node.figure]
    shapes.sort(key=lambda node: abs(node.box.size))
    owned: list[tuple[Node | Connector | None, Text]] = [(None, text) for text in diagram.texts]
    owned += [
        (owner, text) for owner in diagram.owners() for text in owner.texts if text.symbol is not owner.symbol
    ]
    gone, pieces = set(), []
    near = touching([text.box for _, text in owned], [shape.box for shape in shapes])
    for (owner, text), indices in zip(owned, near, strict=True):
        strays = _strays(text, owner, [shapes[index] for index in indices if _is_apart(shapes[index], owner)])
        taken = {id(trace) for ink in strays.values() for trace in ink}
        rest = [trace for trace in text.ink if id(trace) not in taken]
        if not strays or (text.words and (rest or len(strays) > 1)):  # words cannot be divided
            continue
        for number, (shape, ink) in enumerate(strays.items(), start=bool(rest)):
            name = f"{text.name}_{number}" if number else text.name
            pieces.append((shape, Text(text.symbol, name, ink, box_of(ink), text.words)))
        if rest:
            text.ink, text.box = rest, box_of(rest)
        else:
            gone.add(text)
    for texts in diagram.texts, *(owner.texts for owner in diagram.owners()):
        texts[:] = [text for text in texts if text not in gone]
    for shape, text in pieces:
        shape.texts.append(text)


def _is_apart(shape: Node, owner: Node | Connector | None) -> bool:
    """Whether it is neither the text's owner nor a frame around that."""
    if isinstance(owner, Connector):
        return not (owner.route and shape.box.holds(Box.around(owner.route)))
    return not (owner and shape.box.holds(owner.box))


def _strays(text: Text, owner: Node | Connector | None, shapes: Sequence[Node]) -> dict[Node, list[Trace]]:
    """Its strokes that are in these shapes and not in its owner, by the first shape that each is in."""
    if not shapes:
        return {}
    outlines = [(shape, shape.outline()[0]) for shape in (owner, *shapes) if isinstance(shape, Node)]
    inside: defaultdict[Node, list[Trace]] = defaultdict(list)
    for trace in text.ink:
        middle = complex(trace.points.mean())
        if shape := next((shape for shape, outline in outlines if surrounds(outline, middle)), None):
            inside[shape].append(trace)
    return {
        shape: ink
        for shape, ink in inside.items()
        if shape is not owner
        and (len(ink) == len(text.ink) or abs(box_of(ink).size) >= _LEAST_SHARE * abs(shape.box.size))
    }

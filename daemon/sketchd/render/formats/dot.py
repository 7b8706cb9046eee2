"""A diagram as a Graphviz graph: shapes are nodes, and connectors are edges."""

from collections.abc import Iterator, Sequence

from sketchd.ink.drawing import TEXT
from sketchd.printing import printable
from sketchd.render.diagram import JUNCTION, Connector, Diagram, Part, Text
from sketchd.render.formats.graphs import UNREAD, caption_of, direction_of, kind_of
from sketchd.render.typesetting import words_of

_NAMESAKES = (
    "ellipse",
    "circle",
    "triangle",
    "diamond",
    "parallelogram",
    "pentagon",
    "hexagon",
    "star",
    "cylinder",
)
LOOKS = {kind: {"shape": kind} for kind in _NAMESAKES} | {
    "rectangle": {},
    JUNCTION: {"shape": "point"},
    "stadium": {"style": "rounded"},
    "trapezoid": {"shape": "trapezium"},
}
_PLAIN = frozenset({"check", "cross", TEXT})  # these are no outlines, so a box would mislead


def write(diagram: Diagram, *, shows_labels: bool = False) -> str:
    """Nodes are named `s<id>`. With `shows_labels`, whatever has no words shows its symbol's label."""
    statements = [f'rankdir="{direction_of(diagram)}"', 'node [shape="box"]']
    for node in diagram.nodes:
        look = {"shape": "plaintext"} if node.symbol.label in _PLAIN else LOOKS.get(kind_of(node), {})
        caption = _label_or_words(node, node.texts) if shows_labels else caption_of(node, LOOKS)
        texts = [] if node.is_text else node.texts
        statements.append(
            f"s{node.name} {_listed(node, texts, {'label': caption, 'pos': _place(node.box.centre)} | look)}"
        )
    for text in diagram.texts:
        caption = _label_or_words(text, [text]) if shows_labels else words_of([text])
        if caption:
            look = {"label": caption, "pos": _place(text.box.centre), "shape": "plaintext"}
            statements.append(f"s{text.name} {_listed(text, [], look)}")
    for connector in diagram.connectors:
        statements += _edge(connector, TEXT if shows_labels else UNREAD)
    return "\n".join(["digraph page {", *(f"  {statement};" for statement in statements), "}"])


def _label_or_words(part: Part, texts: Sequence[Text]) -> str:
    return words_of(texts) or printable(part.symbol.label)


def _edge(connector: Connector, unread: str) -> Iterator[str]:
    """An end that joins nothing gets a point of its own."""
    names = []
    for side, end in enumerate(connector.ends):
        names.append(f"s{end.name}" if end else f"s{connector.name}_{('tail', 'head')[side]}")
        if not end:
            place = (
                connector.tip(side) if connector.route else connector.ink[0].points[0] if connector.ink else 0
            )
            yield f'{names[-1]} [shape="point", pos="{_place(place)}"]'
    attributes = {}
    if connector.texts:
        attributes["label"] = words_of(connector.texts) or unread
    if connector.heads != 1:
        attributes["dir"] = "both" if connector.heads else "none"
    if connector.is_dashed:
        attributes["style"] = "dashed"
    yield f"{' -> '.join(names)} {_listed(connector, connector.texts, attributes)}"


def _place(point: complex) -> str:
    """For `neato -n`, which keeps the layout. Graphviz's y points up."""
    return f"{point.real:.0f},{-point.imag:.0f}"


def _listed(part: Part, texts: Sequence[Text], more: dict[str, str]) -> str:
    attributes = {"id": f"symbol-{part.name}", "tooltip": printable(part.symbol.label)}
    if texts:
        attributes["text_ids"] = " ".join(text.name for text in texts)
    return f"[{', '.join(f'{key}={_quoted(value)}' for key, value in (attributes | more).items())}]"


def _quoted(text: str) -> str:
    """Graphviz gives a meaning to backslashes and to HTML's entities, even between quotes."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n")
    return f'"{escaped}"'

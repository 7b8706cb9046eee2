"""A diagram as a Mermaid flowchart, in the syntax that old and new versions share."""

import re
from collections.abc import Iterator

from sketchd.render.diagram import JUNCTION, Connector, Diagram
from sketchd.render.formats.graphs import UNREAD, caption_of, direction_of, kind_of
from sketchd.render.typesetting import words_of

BRACKETS = {
    "rectangle": ("[", "]"),
    "diamond": ("{", "}"),
    "ellipse": ("([", "])"),  # it has no ellipse, and a stadium means the same in a flowchart
    "stadium": ("([", "])"),
    "circle": ("((", "))"),
    JUNCTION: ("((", "))"),
    "cylinder": ("[(", ")]"),
    "parallelogram": ("[/", "/]"),
    "trapezoid": ("[/", "\\]"),
    "hexagon": ("{{", "}}"),
}
_LINKS = {False: ("---", "-->", "<-->"), True: ("-.-", "-.->", "<-.->")}  # by dashes, then by heads

# Even between quotes, Mermaid finds HTML, Markdown, maths, icons and some of its own keywords.
_MEANINGFUL = re.compile(
    r"""
    [^\w\ \n,?!=+/()'.-] | _  # all but letters, digits and harmless punctuation
    | ^[\ =+-] | (?<=\d)[.)](?=\ |$)  # Markdown's code, headings and lists
    | (?<=www)\. | (?<=direction)\s
    """,
    re.VERBOSE | re.MULTILINE,
)


def write(diagram: Diagram) -> str:
    """Nodes are named `s<id>`. Connectors that join nothing have no place in a graph."""
    statements = []
    for node in diagram.nodes:
        opening, closing = BRACKETS.get(kind_of(node), BRACKETS["rectangle"])
        style = ":::plain" if node.is_text else ""
        statements.append(f"s{node.name}{opening}{_quoted(caption_of(node, BRACKETS))}{closing}{style}")
    statements += (
        f"s{text.name}[{_quoted(words_of([text]))}]:::plain" for text in diagram.texts if text.words
    )
    for connector in diagram.connectors:
        if is_written(connector):
            statements += _edge(connector)
    if any(statement.endswith(":::plain") for statement in statements):
        statements.append("classDef plain fill:none,stroke:none")
    return "\n    ".join([f"flowchart {direction_of(diagram)}", *statements])


def is_written(connector: Connector) -> bool:
    return any(connector.ends) or any(text.words for text in connector.texts)


def _edge(connector: Connector) -> Iterator[str]:
    """An end that joins nothing gets an empty node of its own."""
    names = []
    for end, role in zip(connector.ends, ("tail", "head"), strict=True):
        names.append(f"s{end.name}" if end else f"s{connector.name}_{role}")
        if not end:
            yield f"{names[-1]}[{_quoted('')}]:::plain"
    label = f"|{_quoted(words_of(connector.texts, UNREAD))}|" if connector.texts else ""
    yield f"{names[0]} {_LINKS[connector.is_dashed][connector.heads]}{label} {names[1]}"


def _quoted(text: str) -> str:
    """Mermaid refuses an empty label."""
    escaped = _MEANINGFUL.sub(lambda found: found[0] if found[0] == UNREAD else f"#{ord(found[0])};", text)
    return '"' + (escaped.replace("\n", "<br>") or " ") + '"'

"""A page as a Graphviz graph: shapes are nodes, and connectors are edges."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from sketchd.ink.drawing import TEXT
from sketchd.printing import printable
from sketchd.protocol import CONNECTORS, Symbol

_NAMESAKES = ("ellipse", "triangle", "diamond", "parallelogram", "pentagon", "hexagon", "star", "cylinder")
_LOOKS = {label: {"shape": label} for label in _NAMESAKES} | {
    "stadium": {"style": "rounded"},
    "polygon": {"shape": "polygon"},
    "check": {"shape": "plaintext"},
    "cross": {"shape": "plaintext"},
    TEXT: {"shape": "plaintext"},
}


def to_dot(symbols: Iterable[Symbol]) -> str:
    """Nodes are named `s<id>`. Handwriting is not read, so `text_ids` names a symbol's text instead."""
    by_id = {symbol.id: symbol for symbol in symbols}
    texts: defaultdict[int, list[int]] = defaultdict(list)
    ends = {end for symbol in by_id.values() for end in (symbol.source, symbol.target)}
    for symbol in by_id.values():
        if symbol.parent is not None and symbol.id not in ends:
            texts[symbol.parent].append(symbol.id)
    statements = ['node [shape="box"]']
    for symbol in by_id.values():
        attributes = {"id": f"symbol-{symbol.id}"}
        if symbol.id in texts:
            attributes["text_ids"] = " ".join(map(str, texts[symbol.id]))
        if symbol.label in CONNECTORS:
            statements += _edge(symbol, by_id, attributes)
        elif symbol.parent not in by_id or symbol.id in ends:
            attributes |= {"label": symbol.label} | _LOOKS.get(symbol.label, {})
            statements.append(f"s{symbol.id} {_listed(attributes)}")
    return "\n".join(["digraph page {", *(f"  {statement};" for statement in statements), "}"])


def _edge(connector: Symbol, by_id: dict[int, Symbol], attributes: dict[str, str]) -> Iterator[str]:
    """An end that joins nothing gets a point of its own."""
    ends = []
    for end, named in ("tail", connector.source), ("head", connector.target):
        ends.append(f"s{named}" if named in by_id else f"s{connector.id}_{end}")
        if named not in by_id:
            yield f'{ends[-1]} [shape="point"]'
    if "text_ids" in attributes:
        attributes = attributes | {"label": TEXT}
    if connector.label != "arrow":
        attributes = attributes | {"dir": "none"}
    if (geometry := connector.geometry) and geometry.heads == 2:
        attributes = attributes | {"dir": "both"}
    if geometry and geometry.dashed:
        attributes = attributes | {"style": "dashed"}
    yield f"{' -> '.join(ends)} {_listed(attributes)}"


def _listed(attributes: dict[str, str]) -> str:
    return f"[{', '.join(f'{key}={_quoted(value)}' for key, value in attributes.items())}]"


def _quoted(text: str) -> str:
    """Graphviz gives a meaning to backslashes and to HTML's entities, even between quotes."""
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'

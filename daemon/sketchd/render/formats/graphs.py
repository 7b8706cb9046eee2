"""What DOT and Mermaid share: they hold nodes, edges and words, but no ink, and lay the graph out anew."""

from collections.abc import Container

from sketchd.printing import printable
from sketchd.render.diagram import JUNCTION, Diagram, Node
from sketchd.render.typesetting import words_of

UNREAD = "…"  # stands for handwriting of which the reader is not sure

# The names of a flowchart's symbols, which models that are trained on flowcharts have as their labels.
_FLOWCHART_KINDS = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "terminator": "stadium",
    "connection": "circle",
}


def kind_of(node: Node) -> str:
    """The shape that a node should have."""
    label, form = node.symbol.label, node.form
    if form and form.kind == "ellipse" and form.size.real == form.size.imag:
        return JUNCTION if label == JUNCTION else "circle"
    return form.kind if form else _FLOWCHART_KINDS.get(label, label)


def caption_of(node: Node, kinds: Container[str]) -> str:
    """Its words. A node with none, whose shape is not among the format's `kinds`, shows its label."""
    if kind_of(node) in kinds or node.is_text or any(text.words for text in node.texts):
        return words_of(node.texts, UNREAD)
    return printable(node.symbol.label)


def direction_of(diagram: Diagram) -> str:
    """The way that most of its connectors run: TB, BT, LR or RL."""
    votes = dict.fromkeys(("TB", "LR", "BT", "RL"), 0)
    for connector in diagram.connectors:
        source, target = connector.ends
        if source and target:
            span = target.box.centre - source.box.centre
            is_back = connector.heads == 1 and span.real + span.imag < 0
            votes[("LR", "RL")[is_back] if abs(span.real) > abs(span.imag) else ("TB", "BT")[is_back]] += 1
    return max(votes, key=lambda direction: votes[direction])

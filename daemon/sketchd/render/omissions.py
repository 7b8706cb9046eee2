"""Sentences that name what a format cannot hold."""

from collections.abc import Container, Iterator

from sketchd.render.diagram import Diagram
from sketchd.render.formats import dot, mermaid
from sketchd.render.formats.graphs import kind_of


def counted(count: int, noun: str) -> str:
    """For a noun whose plural adds an s."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def left_out(format: str, diagram: Diagram) -> list[str]:
    match format:
        case "dot":
            found = _from_graph("DOT", diagram, dot.LOOKS)
        case "mermaid":
            found = _from_mermaid(diagram)
        case _:
            found = _from_picture(diagram)
    return [sentence.format(counted(count, noun)) for count, noun, sentence in found if count]


def _from_picture(diagram: Diagram) -> Iterator[tuple[int, str, str]]:
    """Only a committed symbol can be without its ink."""
    bare = [text for text in diagram.all_texts() if not text.words and not text.ink]
    bare_connectors = [each for each in diagram.connectors if not each.route and not each.ink]
    yield len(bare) + len(bare_connectors), "symbol", "Left out {} with no ink, outline or words."


def _from_graph(name: str, diagram: Diagram, kinds: Container[str]) -> Iterator[tuple[int, str, str]]:
    unread = [text for text in diagram.all_texts() if not text.words]
    yield (
        len(unread),
        "text block",
        f"Left out the handwriting of {{}} with no sure words: {name} holds no ink.",
    )
    yield len(diagram.all_marks()), "stroke", f"Left out {{}} in no symbol: {name} holds no ink."
    foreign = [node for node in diagram.nodes if not node.is_text and kind_of(node) not in kinds]
    yield len(foreign), "shape", f"Left out the outline of {{}} that {name} lacks."


def _from_mermaid(diagram: Diagram) -> Iterator[tuple[int, str, str]]:
    yield from _from_graph("Mermaid", diagram, mermaid.BRACKETS)
    loose = [connector for connector in diagram.connectors if not mermaid.is_written(connector)]
    yield len(loose), "connector", "Left out {} with no shape at either end."

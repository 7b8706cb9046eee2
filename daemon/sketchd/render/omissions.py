"""What an export leaves out. It is counted, so that the pages of a file add up to one report."""

from collections import Counter
from collections.abc import Container, Mapping
from typing import NamedTuple

from sketchd.render.diagram import Diagram
from sketchd.render.formats import dot, mermaid
from sketchd.render.formats.graphs import kind_of


class Omission(NamedTuple):
    noun: str  # whose plural adds an s
    sentence: str  # with {} for the count and the noun


UNREAD = Omission("text block", "Left out {} of handwriting with no sure reading: this format holds no ink.")
_MARKS = Omission("stroke", "Left out {} in no symbol: this format holds no ink.")
_OUTLINES = Omission("shape", "Left out the outline of {} that this format lacks.")
_UNJOINED = Omission("connector", "Left out {} with no shape at either end.")
_EMPTY = Omission("symbol", "Left out {} with no ink, outline or words.")


def omissions_of(format: str, diagram: Diagram) -> Counter[Omission]:
    unread = [text for text in diagram.all_texts() if not text.words]
    if format not in ("dot", "mermaid"):
        # Only a committed symbol can be without its ink.
        inked = [*unread, *(connector for connector in diagram.connectors if not connector.route)]
        return Counter({_EMPTY: sum(not part.ink for part in inked)})
    kinds: Container[str] = dot.LOOKS if format == "dot" else mermaid.BRACKETS
    counts = {
        UNREAD: len(unread),
        _MARKS: len(diagram.all_marks()),
        _OUTLINES: sum(not node.is_text and kind_of(node) not in kinds for node in diagram.nodes),
        _UNJOINED: sum(format == "mermaid" and not mermaid.is_written(each) for each in diagram.connectors),
    }
    return Counter(counts)


def omissions_from_input(left_out: Mapping[str, int]) -> Counter[Omission]:
    """For what a note app's page held besides ink, as `Drawing.left_out` has it."""
    return Counter({Omission(noun, "Left out {} of the input."): count for noun, count in left_out.items()})


def sentences(omissions: Counter[Omission]) -> list[str]:
    return [
        sentence.format(f"{count:,} {noun}{'' if count == 1 else 's'}")
        for (noun, sentence), count in omissions.items()
        if count
    ]

"""InkML's drawings and their labels.

A document is one drawing, unless its top trace groups are annotated as drawings, as ours are. The standard
leaves annotations open; these are the ones that published collections use.
"""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from sketchd.ink.drawing import Drawing, TrueSymbol
from sketchd.ink.inkml.contexts import Contexts, TraceFormat
from sketchd.ink.inkml.strokes import GROUPS, Contact, Traces
from sketchd.ink.markup import Document, Element

_LABEL_TYPES = ("truth", "label", "class")
_WRITER_TYPES = ("writer", "writerid", "author")


def read_inkml(document: Document, path: Path, labels: bool) -> Iterator[Drawing]:
    contexts, current = Contexts(), TraceFormat()
    traces, parts = Traces(contexts), []
    has_inner_drawings = False
    for part in document.parts():
        if part.name == "tracegroup" and "drawing" in _notes(part.children):
            inner = Traces(contexts)
            inner.add(part, current)
            yield _drawing(part.children, inner, f"{path}:{part.line}", labels)
            document.drawing_ended()
            has_inner_drawings = True
        else:
            current = traces.add(part, current)
            parts.append(part)
    drawing = _drawing(parts, traces, str(path), labels)
    if drawing.strokes or "drawing" in _notes(parts) or (parts and not has_inner_drawings):
        yield drawing


def _drawing(parts: Sequence[Element], traces: Traces, origin: str, labels: bool) -> Drawing:
    by_contact = traces.strokes(parts)
    strokes = list(by_contact.values())
    if not labels:
        return Drawing(strokes, origin=origin)
    notes = _notes(parts)
    word, writer = _first(notes, _LABEL_TYPES), _first(notes, _WRITER_TYPES)
    groups = _labelled_groups(parts, traces, {contact: index for index, contact in enumerate(by_contact)})
    if "drawing" in notes:
        symbols = [_annotated_symbol(group, members) for group, members in groups.items()]
        return Drawing(
            strokes, word, writer, symbols if symbols or notes["drawing"] == "page" else None, origin
        )
    symbols = _linked_symbols(groups, parts)
    if not symbols:
        return Drawing(strokes, word, writer, origin=origin)
    if len(symbols) == 1 and len(symbols[0].strokes) == len(strokes):
        return Drawing(strokes, symbols[0].label, writer, origin=origin)
    return Drawing(strokes, None, writer, symbols, origin)  # a whole page's "truth" is no symbol's label


def _labelled_groups(
    parts: Sequence[Element], traces: Traces, indices: Mapping[Contact, int]
) -> dict[Element, tuple[int, ...]]:
    """Ink belongs to the innermost labelled group around it. Those left with none are only headings."""
    members: dict[Element, list[Element]] = {}

    def visit(element: Element, owner: Element | None) -> None:
        if element.name in GROUPS and _label(element):
            members[owner := element] = []
        if element.name in GROUPS and "tracedataref" not in element.attributes:
            for child in element.children:
                visit(child, owner)
        elif owner:
            members[owner].append(element)

    for part in parts:
        visit(part, None)
    strokes = {group: {indices[each] for each in traces.contacts_of(own)} for group, own in members.items()}
    return {group: tuple(sorted(own)) for group, own in strokes.items() if own}


def _linked_symbols(groups: Mapping[Element, tuple[int, ...]], parts: Sequence[Element]) -> list[TrueSymbol]:
    """A group's `href` names an element of the page's annotationXML, which may have a source and a target.

    They count only if the element is named as the group is labelled: otherwise one of the two is a slip.
    """
    described = {
        (element.name, element.attributes["id"]): element.attributes
        for part in parts
        if part.name == "annotationxml"
        for element in part.walk()
        if "id" in element.attributes
    }
    names = [_href(group) for group in groups]
    ids = {name: index for index, name in enumerate(names) if name}
    symbols = []
    for index, (group, strokes) in enumerate(groups.items()):
        links = described.get((_label(group).lower(), names[index]), {})
        source, target = (ids.get(links.get(end, "")) for end in ("source", "target"))
        symbols.append(TrueSymbol(_label(group), strokes, index, source, target))
    return symbols


def _annotated_symbol(group: Element, strokes: tuple[int, ...]) -> TrueSymbol:
    notes = _notes(group.children)
    return TrueSymbol(_label(group), strokes, *(_as_id(notes.get(key)) for key in ("id", "source", "target")))


def _as_id(text: str | None) -> int | str | None:
    return int(text) if text and text.isdecimal() and len(text) < 19 and str(int(text)) == text else text


def _href(group: Element) -> str:
    references = (
        child.attributes.get("href", "") for child in group.children if child.name == "annotationxml"
    )
    return next(references, "").removeprefix("#")


def _label(group: Element) -> str:
    return _first(_notes(group.children), _LABEL_TYPES) or ""


def _notes(elements: Sequence[Element]) -> dict[str, str]:
    annotations = (element for element in reversed(elements) if element.name == "annotation")
    return {element.attributes.get("type", "").lower(): element.text for element in annotations}


def _first(notes: Mapping[str, str], types: Sequence[str]) -> str | None:
    return next((notes[kind] for kind in types if notes.get(kind)), None)

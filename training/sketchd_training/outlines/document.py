"""Parse an SVG file, having first made sure that doing so is safe and quick."""

from io import BytesIO
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError, tostring

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring
from svgelements import SVG

from sketchd.errors import InkError

MAX_BYTES = 5_000_000  # leaves room for a picture that was traced
MAX_ELEMENTS = 5000
MAX_PATH_CHARACTERS = 200_000

_MAX_DEPTH = 100
_DRAWN_ONLY_IF_USED = ("marker", "mask", "symbol")  # svgelements would draw them where they stand
_NO_OUTLINE = ("flowRoot", "foreignObject", "image", "metadata", "text")


def parse(path: Path) -> SVG:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InkError(f"cannot read it: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InkError(f"it is larger than {MAX_BYTES // 10**6} MB")
    if not content.strip():
        raise InkError("it is empty")
    try:
        root = fromstring(content)
    except DefusedXmlException:
        raise InkError("it declares XML entities, which are refused; save it as plain SVG") from None
    except (ParseError, ValueError, LookupError) as error:
        raise InkError(f"it is not well-formed XML: {error}") from None
    if _name(root) != "svg":
        raise InkError("it is XML, but not SVG")
    _check_size(root)
    _tidy(root)
    try:
        return SVG.parse(BytesIO(tostring(root)), reify=False, on_error="raise")
    except Exception as error:  # svgelements has no error of its own, and raises many kinds
        raise InkError("it has a path, length, colour or transform that is not valid") from error


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _check_size(root: Element) -> None:
    """As it will be once each `use` is replaced by a copy, since those multiply as entities do."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    waiting, elements, characters = [(root, 0)], 0, 0
    while waiting:
        element, depth = waiting.pop()
        elements += 1
        characters += len(element.get("d", "")) + len(element.get("points", ""))
        if depth > _MAX_DEPTH:
            raise InkError("its elements are nested too deeply, or use themselves")
        if elements > MAX_ELEMENTS or characters > MAX_PATH_CHARACTERS:
            raise InkError("it is too detailed for a symbol; simplify it")
        links = (link for key, link in element.items() if key.endswith("href") and _name(element) == "use")
        used = [by_id[key] for link in links if (key := f"#{link[1:]}") in by_id]
        waiting += [(child, depth + 1) for child in (*element, *used)]


def _tidy(root: Element) -> None:
    # The page is then the view box. Icon sets often give its size in ems, which svgelements cannot resolve.
    for side in ("width", "height"):
        if "viewBox" in root.attrib or root.get(side, "").endswith(("em", "ex")):
            root.attrib.pop(side, None)
    for parent in list(root.iter()):
        parent[:] = [
            child for child in parent if _name(child) not in _NO_OUTLINE and not _is_blank_path(child)
        ]
        for index, child in enumerate(parent):
            if _name(child) in _DRAWN_ONLY_IF_USED:
                parent[index] = Element("defs")
                parent[index].append(child)
    # A style sheet applies to the whole file, but svgelements applies it only to what follows.
    root[:0] = [element for element in root.iter() if _name(element) == "style"]


def _is_blank_path(element: Element) -> bool:
    return _name(element) == "path" and not element.get("d")

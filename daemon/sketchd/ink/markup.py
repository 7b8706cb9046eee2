"""XML as a stream of the root's children, within limits.

Names are in lower case and have no prefix. Namespaces are not resolved, since real files use prefixes that
they never declare.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from io import BufferedReader
from xml.parsers import expat

from sketchd.errors import InkError
from sketchd.ink.drawing import MAX_DRAWING_STROKES
from sketchd.ink.faults import BadLineError, NotInkError, quoted

MAX_DEPTH = 100
MAX_DRAWING_ELEMENTS = 500_000
MAX_DRAWING_BYTES = 64_000_000

_FIRST_BLOCK_BYTES = 65_536
_STROKES = ("trace", "stroke")  # what our XML formats call them
_CONTROLS_TO_SPACES = bytes(byte if byte in b"\t\n\r" else max(byte, ord(" ")) for byte in range(256))


@dataclass(slots=True, eq=False)
class Element:
    name: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    start: int = 0  # the byte at which its start tag begins
    stop: int = 0  # and its end tag; or the byte after it, if it is one empty tag

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def named(self, name: str) -> Iterator["Element"]:
        """This element and those inside it that have the name, in document order."""
        return (element for element in self.walk() if element.name == name)

    def walk(self) -> Iterator["Element"]:
        pending = [self]
        while pending:
            yield (element := pending.pop())
            pending += reversed(element.children)


class Document:
    """`root` has its attributes; its children come from `parts`, and are not kept."""

    def __init__(
        self, file: BufferedReader, roots: Collection[str], *, blanks_controls: bool = False
    ) -> None:
        """With `blanks_controls`, control characters that XML forbids are read as spaces."""
        self._translation = _CONTROLS_TO_SPACES if blanks_controls else None
        self._roots = roots
        self._file = file
        self._top = Element("", {}, 0)
        self._open = [self._top]
        self._elements = self._strokes = self._bytes = self._fed = 0
        self._has_ended = False
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._add_text
        parser.StartDoctypeDeclHandler = self._check_doctype
        while not self._top.children:
            self._feed()
        self.root = self._top.children[0]

    def parts(self) -> Iterator[Element]:
        children = self.root.children
        while True:
            complete = len(children) - (len(self._open) > 2)
            yield from children[:complete]
            del children[:complete]
            if self._has_ended:
                return
            self._feed()

    def drawing_ended(self) -> None:
        """The limits are on one drawing, so that a file of many may have any size."""
        self._elements = self._strokes = self._bytes = 0

    def _feed(self) -> None:
        # Expat scans an unfinished tag again with each block, so blocks grow with it to keep that linear.
        block = self._file.read(max(_FIRST_BLOCK_BYTES, self._fed - self._parser.CurrentByteIndex))
        self._has_ended = not block
        self._fed += len(block)
        self._bytes += len(block)
        if self._bytes > MAX_DRAWING_BYTES:
            raise self._fault(f"one drawing takes more than {MAX_DRAWING_BYTES:,} bytes")
        try:
            self._parser.Parse(block.translate(self._translation), self._has_ended)
        except expat.ExpatError as error:
            cause = "it is cut short" if self._has_ended else expat.ErrorString(error.code)
            if cause == expat.errors.XML_ERROR_INVALID_TOKEN:
                cause = "a stray & or <, or a character that is not in the file's declared encoding"
            raise BadLineError(
                error.lineno, f"ill-formed XML at column {error.offset + 1}: {cause}"
            ) from None
        except (LookupError, ValueError) as error:
            raise InkError(f"its encoding cannot be read ({error}); save it as UTF-8") from None

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) == 1:
            self._check_root(name)
        self._elements += 1
        if self._elements > MAX_DRAWING_ELEMENTS:
            raise self._fault(f"one drawing has more than {MAX_DRAWING_ELEMENTS:,} elements")
        if len(self._open) > MAX_DEPTH:
            raise self._fault(f"elements are nested more than {MAX_DEPTH} deep")
        plain = {_plain(key): value for key, value in attributes.items()}
        element = Element(
            _plain(name), plain, self._parser.CurrentLineNumber, start=self._parser.CurrentByteIndex
        )
        if element.name in _STROKES:
            self._strokes += 1
            if self._strokes > MAX_DRAWING_STROKES:
                raise self._fault(f"a drawing has at most {MAX_DRAWING_STROKES:,} strokes")
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, _name: str) -> None:
        self._open.pop().stop = self._parser.CurrentByteIndex

    def _add_text(self, text: str) -> None:
        if len(self._open) > 2:
            self._open[-1].pieces.append(text)

    def _check_doctype(self, name: str, _system: str | None, _public: str | None, has_subset: bool) -> None:
        if has_subset:
            cause = "it declares XML entities or a DTD, which are refused; remove its DOCTYPE"
            raise self._fault(cause) if _plain(name) in self._roots else NotInkError(cause)

    def _check_root(self, name: str) -> None:
        if _plain(name) not in self._roots:
            raise NotInkError(f"it is XML whose root is {quoted(name)}, not one of {', '.join(self._roots)}")

    def _fault(self, cause: str) -> BadLineError:
        return BadLineError(self._parser.CurrentLineNumber, cause)


def _plain(name: str) -> str:
    return name.rpartition(":")[2].lower()

"""Drawings as one InkML document. Several become one annotated trace group each."""

import re
from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain, islice

import numpy as np

from sketchd.errors import InkError
from sketchd.ink.drawing import Drawing

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DEFINITIONS = """\
<definitions>
<timestamp xml:id="zero" time="0"/>
<context xml:id="untimed"><traceFormat>
<channel name="X" type="decimal"/><channel name="Y" type="decimal"/>
</traceFormat></context>
<context xml:id="timed"><traceFormat>
<channel name="X" type="decimal"/><channel name="Y" type="decimal"/>
<channel name="T" type="decimal" units="ms" respectTo="#zero"/>
</traceFormat></context>
</definitions>"""


def format_inkml(drawings: Iterable[Drawing]) -> Iterator[str]:
    """The document's lines. They are ASCII, and so right in any terminal's encoding."""
    rest = iter(drawings)
    first = list(islice(rest, 2))
    yield '<?xml version="1.0" encoding="UTF-8"?>'
    yield '<ink xmlns="http://www.w3.org/2003/InkML">'
    if first:
        yield _DEFINITIONS
    if len(first) == 1:
        yield from _drawing(first[0], "t")
    else:
        for index, drawing in enumerate(chain(first, rest)):
            yield "\n".join(("<traceGroup>", *_drawing(drawing, f"d{index}t"), "</traceGroup>"))
    yield "</ink>"


def _drawing(drawing: Drawing, id_prefix: str) -> Iterator[str]:
    kind = "ink" if drawing.symbols is None else "page"
    yield from _annotations(drawing, drawing=kind, truth=drawing.word, writer=drawing.writer)
    for index, stroke in enumerate(drawing.strokes):
        context = "untimed" if stroke.t_ms is None else "timed"
        points = ", ".join(" ".join(map(_decimal, point)) for point in stroke.points())
        yield f'<trace xml:id="{id_prefix}{index}" contextRef="#{context}">{points}</trace>'
    for symbol in drawing.symbols or ():
        yield "<traceGroup>"
        yield from _annotations(
            drawing, truth=symbol.label, id=symbol.id, source=symbol.source, target=symbol.target
        )
        yield from (f'<traceView traceDataRef="#{id_prefix}{index}"/>' for index in symbol.strokes)
        yield "</traceGroup>"


def _annotations(owner: Drawing, **notes: str | int | None) -> Iterator[str]:
    for kind, value in notes.items():
        if value is None:
            continue
        if _NOT_IN_XML.search(str(value)):
            raise InkError(f"{owner.origin}: {value!r} has a control character, which XML cannot hold")
        text = escape(str(value), quote=False).replace("\r", "&#13;").encode("ascii", "xmlcharrefreplace")
        yield f'<annotation type="{kind}">{text.decode()}</annotation>'


def _decimal(value: float) -> str:
    """The shortest that reads back exactly, with no exponent."""
    text = repr(value)
    return np.format_float_positional(value, trim="-") if "e" in text else text.removesuffix(".0")

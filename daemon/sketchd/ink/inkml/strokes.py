"""The traces of one drawing, and which of them a group or a view stands for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sketchd.ink.drawing import Stroke
from sketchd.ink.faults import BadLineError, in_line, quoted
from sketchd.ink.inkml.contexts import DECLARATIONS, Contexts, TraceFormat
from sketchd.ink.markup import Element
from sketchd.ink.numbers import to_number

GROUPS = ("tracegroup", "traceview")
MAX_VIEWED_ELEMENTS = 2_000_000  # views of views can multiply, as entities do


@dataclass(eq=False)
class Contact:
    """A trace and those that continue it."""

    traces: list[Element]
    format: TraceFormat
    is_shown: bool  # one in the definitions is ink only if something views it


class Traces:
    def __init__(self, contexts: Contexts) -> None:
        self._contexts = contexts
        self._by_id: dict[str, Element] = {}
        self._contacts: dict[Element, Contact] = {}
        self._viewed = 0

    def add(self, element: Element, current: TraceFormat, is_shown: bool = True) -> TraceFormat:
        """Take in an element and all inside it. Returns the format that holds for what follows it."""
        if element.name in DECLARATIONS:
            return self._contexts.declare(element, current)
        if element.name in ("trace", *GROUPS) and "id" in element.attributes:
            # Some files count groups and traces from the same number, and mean the trace.
            earlier = self._by_id.get(element.attributes["id"])
            if earlier is None or (element.name == "trace" and earlier.name != "trace"):
                self._by_id[element.attributes["id"]] = element
            elif element.name == "trace":
                raise BadLineError(element.line, f"the trace in line {earlier.line} has the same id")
        if element.name == "trace":
            self._add_trace(element, self._contexts.referred_to(element, current), is_shown)
        elif element.name == "definitions":
            for child in element.children:
                self.add(child, TraceFormat(), is_shown=False)
        elif element.name in GROUPS:
            inner = self._contexts.referred_to(element, current)
            for child in element.children:
                inner = self.add(child, inner, is_shown)
        return current

    def strokes(self, parts: Iterable[Element]) -> dict[Contact, Stroke]:
        """In the order of the file, and in the first one's units."""
        contacts = list(dict.fromkeys(self._contacts.values()))
        if not all(contact.is_shown for contact in contacts):
            viewed = set(self.contacts_of(parts))
            contacts = [contact for contact in contacts if contact.is_shown or contact in viewed]
        return {contact: _stroke(contact, abs(contacts[0].format.x_step)) for contact in contacts}

    def contacts_of(self, elements: Iterable[Element]) -> Iterator[Contact]:
        """A view of part of a trace stands for all of it."""
        pending = list(elements)
        while pending:
            element = pending.pop()
            if element in self._contacts:
                yield self._contacts[element]
            elif element.name in GROUPS:
                inside = element.children + self._viewed_by(element)
                pending += inside
                self._viewed += len(inside)
                if self._viewed > MAX_VIEWED_ELEMENTS:
                    raise BadLineError(element.line, "its traceViews refer to themselves, or to too much")

    def _add_trace(self, trace: Element, trace_format: TraceFormat, is_shown: bool) -> None:
        if trace.attributes.get("type", "").lower() == "penup" or not trace.text:
            return
        prior = self._by_id.get(trace.attributes.get("priorref", "").removeprefix("#"))
        contact = self._contacts.get(prior or trace) or Contact([], trace_format, is_shown)
        contact.traces.append(trace)
        self._contacts[trace] = contact

    def _viewed_by(self, view: Element) -> list[Element]:
        if (reference := view.attributes.get("tracedataref")) is None:
            return []
        if (target := self._by_id.get(reference.strip().removeprefix("#"))) is None:
            raise BadLineError(
                view.line, f"a traceView refers to {quoted(reference)}, but no trace has that id"
            )
        first, last = (view.attributes.get(key, "").partition(":")[0] for key in ("from", "to"))
        if target.name == "trace" or not (first or last):
            return [target]
        if not all(bound.isdecimal() and len(bound) < 10 for bound in (first, last) if bound):
            raise BadLineError(view.line, "a traceView's from and to must be whole numbers")
        self._viewed += len(target.children)
        members = [child for child in target.children if child.name in ("trace", *GROUPS)]
        return members[int(first or 1) - 1 : int(last or len(members))]


def _stroke(contact: Contact, unit: float) -> Stroke:
    first = contact.traces[0]
    with in_line(first.line):
        start_ms = to_number(first.attributes.get("timeoffset", "0"), "timeOffset")
        return contact.format.stroke(
            ",".join(trace.text.rstrip(",") for trace in contact.traces), start_ms, unit
        )

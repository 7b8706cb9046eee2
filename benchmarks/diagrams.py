"""How right and how neat exported diagrams are, and what an export costs.

Everything is measured from the written files, with none of the code that made them.
"""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from xml.etree import ElementTree

import numpy as np
from svgelements import Move, Path

import sketchd
from common import ink, print_table
from shapes import FLOWCHART_OUTLINES
from sketchd.ink.drawing import TEXT, Drawing, Stroke
from sketchd.protocol import MAX_PAGE_STROKES, PageStroke, Symbol
from sketchd.render import export

FORMATS = "drawio", "excalidraw", "mermaid", "svg", "dot"
SIZES = 1_000, MAX_PAGE_STROKES

Page = tuple[list[Symbol], list[PageStroke]]


def page_of(drawing: Drawing) -> Page:
    strokes = [PageStroke(index, stroke.points()) for index, stroke in enumerate(drawing.strokes)]
    return sketchd.recognize(drawing), strokes


@cache
def pages(name: str) -> list[Page]:
    return list(map(page_of, ink(name)))


def end_gaps(svg: str) -> Iterator[float]:
    """From each linked end to its shape's path, as a share of the shape's diagonal. Text is no shape."""
    paths = {element.get("id"): element for element in ElementTree.fromstring(svg) if element.get("d")}
    for element in paths.values():
        for role, at in ("source", 0), ("target", -1):
            shape = paths.get(element.get(f"data-{role}", ""))
            if shape is not None and shape[0].text != TEXT:
                tip = complex(*Path(element.get("d")).subpath(0)[at].end)
                parts = [part for part in Path(shape.get("d")) if not isinstance(part, Move)]
                outline = np.concatenate([part.npoint(np.linspace(0, 1, 1000)) for part in parts])
                yield np.abs(outline @ (1, 1j) - tip).min() / np.hypot(*np.ptp(outline, axis=0))


def is_right(drawio: str, symbols: Sequence[Symbol], truth: Drawing) -> bool:
    """Whether it has just the true nodes, each with its label, and just the true arrows between them.

    A node is a true one if each has most of the other's strokes. A line with no head is a wrong edge.
    An arrow whose ends the set does not give is not judged.
    """
    arrows = [symbol for symbol in truth.symbols if symbol.label == "arrow"]
    unlinked = {
        stroke for arrow in arrows if None in (arrow.source, arrow.target) for stroke in arrow.strokes
    }
    unjudged = {f"symbol-{symbol.id}" for symbol in symbols if unlinked >= set(symbol.strokes)}
    cells = [cell for cell in ElementTree.fromstring(drawio).iter("mxCell") if cell.get("id") not in unjudged]
    vertices = {cell.get("id") for cell in cells if cell.get("vertex")}
    true_nodes = [symbol for symbol in truth.symbols if symbol.label in FLOWCHART_OUTLINES]
    true_ids = {}
    for symbol in symbols:
        if (name := f"symbol-{symbol.id}") in vertices and symbol.label != TEXT:
            true_ids[name] = next((true.id for true in true_nodes if is_same(symbol, true)), None)
    if Counter(true_ids.values()) != Counter(true.id for true in true_nodes):
        return False
    edges = Counter(
        (true_ids[cell.get("source")], true_ids[cell.get("target")], heads_of(cell.get("style")))
        for cell in cells
        if cell.get("source") in true_ids and cell.get("target") in true_ids
    )
    linked = [arrow for arrow in arrows if None not in (arrow.source, arrow.target)]
    return edges == Counter((arrow.source, arrow.target, (False, True)) for arrow in linked)


def is_same(symbol: Symbol, true) -> bool:
    shared = len(set(symbol.strokes) & set(true.strokes))
    is_alike = 2 * shared > max(len(symbol.strokes), len(true.strokes))
    return is_alike and symbol.label in FLOWCHART_OUTLINES[true.label]


def heads_of(style: str) -> tuple[bool, bool]:
    return "startArrow=none" not in style, "endArrow=none" not in style


def report_ends() -> None:
    rows = []
    for name in "flowcharts/dev", "notes/dev":
        for tidy in False, True:
            documents = (export("svg", *page, tidy=tidy).document for page in pages(name))
            gaps = np.array([gap for document in documents for gap in end_gaps(document)])
            rows.append(
                [
                    name,
                    "tidied" if tidy else "as recognised",
                    len(gaps),
                    np.mean(gaps <= 0.01),
                    np.mean(gaps > 0.05),
                ]
            )
    print_table("Linked ends", ["Set", "Diagram", "Ends", "Within 1% of the outline", "Over 5% off"], rows)


def report_graphs(name: str) -> None:
    rows = []
    for tidy in False, True:
        hits = [
            is_right(export("drawio", *page, tidy=tidy).document, page[0], truth)
            for page, truth in zip(pages(name), ink(name), strict=True)
        ]
        rows.append(["tidied" if tidy else "as recognised", len(hits), np.mean(hits)])
    print_table(f"Whole graphs on {name}", ["Diagram", "Flowcharts", "All right"], rows)


def tiled(stroke_count: int) -> Drawing:
    """Real flowcharts side by side, each scaled to one size."""
    strokes = []
    for index, drawing in enumerate(ink("flowcharts/train")):
        points = np.concatenate([stroke.xy for stroke in drawing.strokes])
        low, size = points.min(axis=0), np.ptp(points, axis=0).max()
        place = 1.3 * np.array(divmod(index, 12))
        strokes += [Stroke(1000 * ((stroke.xy - low) / size + place)) for stroke in drawing.strokes]
    return Drawing(strokes[:stroke_count])


def report_costs() -> None:
    seconds = {}
    for size in SIZES:
        drawing, started = tiled(size), time.thread_time()
        page = page_of(drawing)
        seconds["recognising", size] = time.thread_time() - started
        for format in FORMATS:
            started = time.thread_time()
            export(format, *page)
            seconds[format, size] = time.thread_time() - started
    small, large = SIZES
    rows = [
        [
            format,
            seconds[format, large] / seconds["recognising", large],
            f"{seconds[format, large] / seconds[format, small]:.1f}",
        ]
        for format in FORMATS
    ]
    header = ["Format", f"Time for {large:,} strokes, against recognising them", f"Against {small:,} strokes"]
    print_table("The cost of an export", header, rows)


if __name__ == "__main__":
    report_ends()
    report_graphs("flowcharts/dev")
    report_costs()

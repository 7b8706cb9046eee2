"""How closely outlines follow real ink, how often it supports them, and what a fit costs.

The true labels are used. The distance is measured from the SVG path, as a viewer would draw it, and so
shares no code with the fit.
"""

import time
from collections import defaultdict

import numpy as np
from scipy.spatial import KDTree
from svgelements import Move, Path

from common import ink, print_table
from sketchd.ink.drawing import TEXT, Drawing
from sketchd.page.geometry.fitting import FITS, fit_geometry, fit_outline

FLOWCHART_OUTLINES = {
    "process": ["rectangle"],
    "decision": ["diamond"],
    "data": ["parallelogram"],
    "connection": ["ellipse"],
    "terminator": ["ellipse", "stadium"],
}


def along(xy: np.ndarray, step: float) -> np.ndarray:
    """Evenly spaced points, so that it does not matter where the pen was slow."""
    travel = np.append(0, np.hypot(*np.diff(xy, axis=0).T).cumsum())
    places = np.linspace(0, travel[-1], int(travel[-1] / step) + 1)
    return np.column_stack([np.interp(places, travel, values) for values in xy.T])


def mean_distance(drawing: Drawing, path: str) -> float:
    """As a share of the ink's diagonal."""
    diagonal = np.hypot(*np.ptp(np.concatenate([stroke.xy for stroke in drawing.strokes]), axis=0))
    points = np.concatenate([along(stroke.xy, diagonal / 200) for stroke in drawing.strokes])
    shares = np.linspace(0, 1, 500)
    outline = np.concatenate([part.npoint(shares) for part in Path(path) if not isinstance(part, Move)])
    return float(KDTree(outline).query(points)[0].mean() / diagonal)


def report(snap: bool) -> None:
    measured = defaultdict(list)
    drawings = [drawing for drawing in ink("shapes/dev") if drawing.word in FITS]
    fits = []
    for drawing in drawings:
        started = time.thread_time()
        geometry = fit_geometry(drawing.word, [stroke.xy for stroke in drawing.strokes], snap=snap)
        fits.append((geometry, 1000 * (time.thread_time() - started)))
    for drawing, (geometry, cost_ms) in zip(drawings, fits, strict=True):
        distance = mean_distance(drawing, geometry.path) if geometry else np.inf
        for row in drawing.word, "all":
            measured[row].append((distance, cost_ms))
    rows = []
    for label in [*sorted(measured.keys() - {"all"}), "all"]:
        distances, costs_ms = np.array(measured[label]).T
        quantiles = np.quantile(distances, (0.5, 0.95), method="higher").tolist()
        rows.append(
            [label, len(distances), *quantiles, np.isinf(distances).sum(), f"{np.median(costs_ms):.2f}"]
        )
    header = ["Label", "Drawings", "Median", "95th percentile", "No geometry", "ms a fit"]
    print_table(f"Mean distance from ink to outline, {'with' if snap else 'without'} snapping", header, rows)


def is_supported(label: str, page: Drawing, strokes: list[int]) -> bool:
    held = [page.strokes[stroke].xy for stroke in sorted(strokes)]
    fits = (fit_outline(outline, held) for outline in FLOWCHART_OUTLINES.get(label, [label]))
    return any(fit and fit.is_supported for fit in fits)


def report_support(name: str) -> None:
    """A wrong group is a true symbol with the stroke that was drawn just before it, or just after."""
    supported, refused = defaultdict(list), defaultdict(list)
    for page in ink(name):
        for symbol in page.symbols:
            if symbol.label == TEXT:
                continue
            row, strokes = "arrows" if symbol.label == "arrow" else "other shapes", list(symbol.strokes)
            supported[row].append(is_supported(symbol.label, page, strokes))
            for extra in min(strokes) - 1, max(strokes) + 1:
                if 0 <= extra < len(page.strokes):
                    refused[row].append(not is_supported(symbol.label, page, [*strokes, extra]))
    rows = [[row, len(hits), np.mean(hits), np.mean(refused[row])] for row, hits in sorted(supported.items())]
    print_table(f"Support on {name}", ["Symbols", "Count", "Supported", "Wrong groups refused"], rows)


if __name__ == "__main__":
    report(snap=True)
    report(snap=False)
    for name in "flowcharts/train", "flowcharts/dev", "notes/dev":
        report_support(name)

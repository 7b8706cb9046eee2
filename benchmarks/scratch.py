"""What scratching out erases: wrongly in real ink, and rightly under synthetic scribbles on real flowcharts.

    python benchmarks/scratch.py [train|dev]

A scribble is right if it erases exactly the strokes that it was aimed at. Each real stroke that would erase
anything is listed as drawing:stroke, since a few are real strike-outs.
"""

import sys
from collections import Counter

import numpy as np

from common import ink, print_table
from sketchd.features.boxes import box_of
from sketchd.ink.drawing import Stroke
from sketchd.page.scratch import scratched_out
from sketchd_training.synthesis.scribbles import STYLES, scribble_over

REAL = "notes", "writing", "flowcharts", "circuits", "nicicon", "mmg", "shapes"
TRIES = 3  # at each kind of target on a page


def listed(drawing):
    return [(index, stroke, box_of(stroke)) for index, stroke in enumerate(drawing.strokes)]


def firings(name):
    drawings = ink(f"{name}/dev")
    fired = [
        f"{number}:{index}"
        for number, strokes in enumerate(map(listed, drawings))
        for index, stroke, _ in strokes
        if scratched_out(stroke, strokes[:index])
    ]
    return name, sum(len(each.strokes) for each in drawings), len(fired), " ".join(fired[:10])


def targets(drawing, rng):
    """Each kind of target, with its strokes and the points to scribble over."""
    for kind, labels in (
        ("label", {"text"}),
        ("shape with its label", {"process", "decision", "data", "terminator", "connection"}),
        ("part of a side", {"process", "data"}),
        ("part of a shaft", {"arrow"}),
    ):
        symbols = [each for each in drawing.symbols if each.label in labels]
        for symbol in (symbols[at] for at in rng.permutation(len(symbols))[:TRIES]):
            strokes = list(symbol.strokes)
            if kind.startswith("part"):
                longest = max(strokes, key=lambda index: np.ptp(drawing.strokes[index].xy, axis=0).max())
                yield kind, [longest], part_of(drawing.strokes[longest].xy, rng)
                continue
            if kind.startswith("shape"):
                left, top, right, bottom = box_of(*(drawing.strokes[index] for index in strokes))
                for text in (each for each in drawing.symbols if each.label == "text"):
                    x, y = np.concatenate([drawing.strokes[index].xy for index in text.strokes]).mean(axis=0)
                    strokes += text.strokes if left < x < right and top < y < bottom else ()
            yield kind, strokes, np.concatenate([drawing.strokes[index].xy for index in strokes])


def part_of(xy, rng):
    """A stretch of a line, near its middle."""
    along = np.concatenate(([0], np.hypot(*np.diff(xy, axis=0).T).cumsum()))
    reach = min(rng.uniform(0.1, 0.2) * along[-1], 0.15 * np.ptp(xy, axis=0).max())
    places = rng.uniform(0.35, 0.65) * along[-1] + np.linspace(-reach, reach, 9)
    return np.column_stack([np.interp(places, along, values) for values in xy.T])


def outcomes(split):
    rng, counts = np.random.default_rng(0), {}
    for drawing in ink(f"flowcharts/{split}")[:84]:
        strokes = listed(drawing)
        for kind, wanted, xy in targets(drawing, rng):
            style = STYLES[rng.integers(len(STYLES))]
            erased = set(scratched_out(Stroke(scribble_over(xy, style, rng)), strokes))
            outcome = "more" if erased - set(wanted) else "right" if erased == set(wanted) else "less"
            for row in kind, style, "all":
                counts.setdefault(row, Counter())[outcome if erased else "nothing"] += 1
    for row, count in sorted(counts.items(), key=lambda item: (item[0] == "all", item[0] in STYLES, item[0])):
        yield (
            row,
            count.total(),
            *(count[each] / count.total() for each in ("right", "less", "more", "nothing")),
        )


if __name__ == "__main__":
    header = "Scribble", "Tries", "Erases it exactly", "Leaves some", "Takes other ink", "Erases nothing"
    print_table("Synthetic scribbles", header, outcomes(sys.argv[1] if sys.argv[1:] else "dev"))
    print_table("Real strokes", ("Set", "Strokes", "Erase something", "Which"), map(firings, REAL))

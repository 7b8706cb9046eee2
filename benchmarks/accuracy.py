"""The default model on real ink: diagrams, icons drawn side by side or over each other, and single symbols.

    python benchmarks/accuracy.py FOLDER

A model for each set is trained into FOLDER, unless it is there already. That takes about ten minutes.
"""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from common import ink, model_in, print_table
from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.model.folder import load_model
from sketchd.model.scoring import Model
from sketchd.page.page import LivePage
from sketchd.protocol import PageSettings, PageSymbol, SymbolWithdrawn
from sketchd_training.evaluation.comparison import Mark, outcomes_of
from sketchd_training.evaluation.scoring import evaluate

FIGURES = "recall", "precision", "strokes", "pages"
ON_ONE_SPOT, PAUSE_MS = 10, 2000


def drawn_over(icons: Sequence[Drawing]) -> Iterator[Drawing]:
    """Pages of one writer's icons, each as it was drawn but centred on the same spot."""
    shuffled = [icons[index] for index in np.random.default_rng(0).permutation(len(icons))[:1000]]
    shuffled.sort(key=lambda icon: icon.writer)
    for first in range(0, len(shuffled), ON_ONE_SPOT):
        strokes, symbols = [], []
        for icon in shuffled[first : first + ON_ONE_SPOT]:
            xy = np.concatenate([stroke.xy for stroke in icon.strokes])
            centre = (xy.min(axis=0) + xy.max(axis=0)) / 2
            delay = (strokes[-1].t_ms[-1] + PAUSE_MS if strokes else 0) - icon.strokes[0].t_ms[0]
            symbols.append(
                TrueSymbol(icon.word, tuple(range(len(strokes), len(strokes) + len(icon.strokes))))
            )
            strokes += [Stroke(stroke.xy - centre, stroke.t_ms + delay) for stroke in icon.strokes]
        yield Drawing(strokes, symbols=symbols)


def withdrawn_share(model: Model, pages: Sequence[Drawing]) -> float:
    """Of the settled symbols that have a shape, with each page drawn at its own pace."""
    counts = np.zeros(2)
    for drawing in pages:
        events = []
        page = LivePage(model, PageSettings(), events.append)
        for stroke in drawing.strokes:
            if page.deadline_ms <= stroke.t_ms[0]:
                page.pause()
            page.add(stroke, stroke.t_ms[-1])
        page.pause()
        symbols = (event for event in events if isinstance(event, PageSymbol) and event.state == "settled")
        settled = {symbol.id for symbol in symbols if symbol.label in model.labels}
        withdrawn = {event.id for event in events if isinstance(event, SymbolWithdrawn)}
        counts += len(settled & withdrawn), len(settled)
    return counts[0] / counts[1]


def row(name: str, model: Model, pages: Sequence[Drawing]) -> tuple[object, ...]:
    evaluation = evaluate(model, pages)
    late = [
        outcome.is_right
        for outcome in outcomes_of(evaluation.comparisons)
        if isinstance(true := outcome.true, Mark)
        and max(true.strokes) - min(true.strokes) >= len(true.strokes)
    ]
    return (
        name,
        *map(evaluation.figures.get, FIGURES),
        f"{sum(late)} of {len(late)}" if late else "",
        "" if pages[0].strokes[0].t_ms is None else withdrawn_share(model, pages),
    )


def isolated_row(name: str, model: Model) -> tuple[str, ...]:
    results = (evaluate(model, ink(f"{name}/dev"), reject=reject) for reject in (False, True))
    return name, *(f"{result.figures['class_mean_accuracy']:.2%}" for result in results)


def main(folder: Path) -> None:
    flowcharts, circuits, icons = (
        load_model(model_in(folder, name)) for name in ("flowcharts", "circuits", "nicicon")
    )
    work = (
        ("flowcharts", flowcharts, ink("flowcharts/dev")),
        ("circuits", circuits, ink("circuits/dev")),
        ("nicicon-pages", icons, ink("nicicon-pages/dev")),
        ("ten icons on one spot", icons, list(drawn_over(ink("nicicon/dev")))),
    )
    header = "Pages", *FIGURES, "Symbols with late strokes", "Settled, then withdrawn"
    print_table("Pages", header, (row(*each) for each in work))
    isolated = (isolated_row(name, load_model(model_in(folder, name))) for name in ("nicicon", "mmg"))
    print_table("Isolated symbols, class mean", ("Set", "With --no-reject", "With rejection"), isolated)


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))

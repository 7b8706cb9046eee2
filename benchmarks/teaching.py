"""The bundled model, once a writer has taught it their symbols: on their other drawings, and on other ink.

    python benchmarks/teaching.py [train]

It reports on dev. Settings were chosen on train.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from common import ink, print_table
from sketchd.ink.drawing import Drawing
from sketchd.model.examples import Example
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd_training.evaluation.figures import figures_of
from sketchd_training.evaluation.scoring import evaluate
from sketchd_training.synthesis.pages import compose

BUNDLED = load_model(BUNDLED_MODEL)
DRAWS = 3  # of examples, for each writer
PAGES, ON_A_PAGE = 5, 5  # for each draw
FLOWCHART_LABELS = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "terminator": "ellipse",
    "connection": "ellipse",
    "stadium": "ellipse",
}


def taught(examples: Sequence[Drawing]) -> Model:
    return replace(BUNDLED, taught=Taught().plus((Example(Path(), each) for each in examples), "strokes"))


def lessons(name: str, shots: int) -> Iterator[tuple[list[Drawing], list[Drawing]]]:
    """One writer's examples, chosen at random, and the rest of their drawings."""
    rng = np.random.default_rng(0)
    by_writer = defaultdict(list)
    for drawing in ink(name):
        by_writer[drawing.writer].append(drawing)
    for drawings in [*by_writer.values()] * DRAWS:
        by_label = defaultdict(list)
        for index in rng.permutation(len(drawings)):
            by_label[drawings[index].word].append(drawings[index])
        yield tuple(
            [each for theirs in by_label.values() for each in theirs[part]]
            for part in (slice(shots), slice(shots, None))
        )


def figures(trials, **options) -> dict[str, float]:
    """Over all (model, drawings) together."""
    return figures_of([each for trial in trials for each in evaluate(*trial, **options).comparisons])


def own_symbols(name: str, shots: int) -> list[object]:
    rng = np.random.default_rng(1)
    alone, on_pages, untaught = [], [], []
    for examples, rest in lessons(name, shots):
        alone.append((model := taught(examples), rest))
        chosen = rng.choice(len(rest), (PAGES, ON_A_PAGE), replace=False)
        on_pages.append((model, [compose([rest[index] for index in page], rng) for page in chosen]))
        half = set(rng.permutation(sorted({each.word for each in examples}))[::2])
        others = [each for each in rest if each.word not in half]
        readings = evaluate(taught([each for each in examples if each.word in half]), others).comparisons
        untaught += [any(outcome.labels[1] in half for outcome in each.outcomes) for each in readings]
    return [name, shots, figures(alone)["accuracy"], figures(on_pages)["recall"], float(np.mean(untaught))]


def other_ink(title: str, models: Sequence[Model], split: str) -> list[object]:
    shapes = figures((model, ink("shapes/dev")) for model in models)
    pages = ink(f"flowcharts/{split}")
    trials = ((model, pages[index :: len(models)]) for index, model in enumerate(models))
    flowcharts = figures(trials, rename=FLOWCHART_LABELS)
    return [title, shapes["accuracy"], shapes["none_rejected"], flowcharts["recall"], flowcharts["precision"]]


def main(split: str) -> None:
    print_table(
        "A writer's own symbols, with rejection on",
        ("Set", "Examples", "Right alone", "Found on pages", "Untaught ones taken for taught"),
        (own_symbols(f"{name}/{split}", shots) for name in ("nicicon", "mmg") for shots in (1, 3)),
    )
    models = {"nothing": [BUNDLED]} | {
        f"14 icons, {shots} of each": [taught(examples) for examples, _ in lessons(f"nicicon/{split}", shots)]
        for shots in (1, 3)
    }
    print_table(
        "What teaching costs the bundled shapes",
        ("Taught", "Shapes", "`none` rejected", "Flowchart recall", "Precision"),
        (other_ink(title, each, split) for title, each in models.items()),
    )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "dev")

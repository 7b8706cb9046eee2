"""The bundled model, once a writer has taught it their symbols: on their other drawings, and on other ink.

    python benchmarks/teaching.py [train]

It reports on dev. Settings were chosen on train, and on the sets that have only dev.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from common import ink, print_table
from sketchd.ink.drawing import Drawing
from sketchd.model.examples import Example
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.page.whole import read_isolated, read_page
from sketchd_training.evaluation.figures import figures_of
from sketchd_training.evaluation.scoring import evaluate
from sketchd_training.synthesis.pages import compose

BUNDLED = load_model(BUNDLED_MODEL)
DRAWS = 3  # of examples, for each writer
PAGES, ON_A_PAGE = 5, 5  # for each draw
SURE = 0.9
UNLIKE_SHAPES = "bomb", "car", "fire", "gas", "person"  # icons with no bundled shape for an outline
FLOWCHART_LABELS = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "terminator": "ellipse",
    "connection": "ellipse",
    "stadium": "ellipse",
}


def taught(examples: Sequence[Drawing], labels: Collection[str] | None = None) -> Model:
    chosen = (Example(Path(), each) for each in examples if labels is None or each.word in labels)
    return replace(BUNDLED, taught=Taught().plus(chosen, "strokes"))


def examples_and_rest(name: str, shots: int) -> Iterator[tuple[list[Drawing], list[Drawing]]]:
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
    alone, on_pages, untaught, sure = [], [], [], []
    for examples, rest in examples_and_rest(name, shots):
        alone.append((model := taught(examples), rest))
        chosen = rng.choice(len(rest), (PAGES, ON_A_PAGE), replace=False)
        on_pages.append((model, [compose([rest[index] for index in page], rng) for page in chosen]))
        half = set(rng.permutation(sorted({each.word for each in examples}))[::2])
        for drawing, found in zip(rest, read_isolated(taught(examples, half), rest), strict=True):
            matches = [symbol for symbol in found if symbol.label in half]
            untaught += [bool(matches)] * (drawing.word not in half)
            sure += [symbol.label == drawing.word for symbol in matches if symbol.confidence >= SURE]
    found = figures(alone)["accuracy"], figures(on_pages)["recall"]
    return [name, shots, *found, float(np.mean(untaught)), float(np.mean(sure))]


def shared_out(models: Sequence[Model], name: str) -> list[tuple[Model, Sequence[Drawing]]]:
    return [(model, ink(name)[index :: len(models)]) for index, model in enumerate(models)]


def matches_in_notes(models: Sequence[Model]) -> str:
    """In 100 strokes. The notes have none of the taught symbols, so every match is false."""
    trials = shared_out(models, "notes/dev")
    found = [symbol.label for model, pages in trials for page in pages for symbol in read_page(model, page)]
    false = sum(label not in BUNDLED.all_labels for label in found)
    return f"{100 * false / sum(len(page.strokes) for page in ink('notes/dev')):.2f}"


def other_ink(title: str, models: Sequence[Model], split: str) -> list[object]:
    shapes = figures(shared_out(models, "shapes/dev"))
    flowcharts = figures(shared_out(models, f"flowcharts/{split}"), rename=FLOWCHART_LABELS)
    on_flowcharts = (flowcharts[name] for name in ("recall", "precision", "pages"))
    return [title, shapes["accuracy"], shapes["none_rejected"], *on_flowcharts, matches_in_notes(models)]


def main(split: str) -> None:
    print_table(
        "A writer's own symbols, with rejection on",
        ("Set", "Examples", "Right alone", "Found on pages", "Untaught taken for taught", "Right when sure"),
        (own_symbols(f"{name}/{split}", shots) for name in ("nicicon", "mmg") for shots in (1, 3)),
    )
    examples = [each for each, _ in examples_and_rest(f"nicicon/{split}", 3)]
    models = {
        "nothing": [BUNDLED],
        "five icons": [taught(each, UNLIKE_SHAPES) for each in examples],
        "all 14 icons": [taught(each) for each in examples],
    }
    print_table(
        "What three examples of each label cost the bundled shapes",
        ("Taught", "Shapes", "`none` rejected", "Flowchart recall", "Precision", "Wholly right", "In notes"),
        (other_ink(title, each, split) for title, each in models.items()),
    )


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "dev")

"""Reproduce both papers' experiments, and compare the default model with its parts and its peers.

    python benchmarks/papers.py [SECTION...]

Prints Markdown tables. All sections take about a quarter of an hour on two cores.
"""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import numpy as np
from joblib import Parallel, delayed
from msgspec.structs import replace
from sklearn.metrics import balanced_accuracy_score

import peers
from common import ink, print_table, trained
from sketchd.features.groups import as_groups
from sketchd.ink.drawing import Drawing
from sketchd.model.fusion import Estimator
from sketchd.model.scoring import Model
from sketchd.model.validity import OneClass
from sketchd.page.document import Document
from sketchd.page.ink import Entry
from sketchd.protocol import PageSettings
from sketchd_training import presets
from sketchd_training.evaluation.scoring import evaluate

METHODS = presets.SINGLE_METHODS + presets.FUSION_RULES
ORDERS_AND_STATES = (6, 9), (8, 11), (10, 13), (12, 16), (14, 18)
PAGE_FIGURES = "recall", "precision", "pages"
DOLLAR_TEMPLATES, DOLLAR_TESTS = 5, 10  # a class; it compares every pair in pure Python


def tables_2011() -> None:
    """Tables 1 to 3."""
    scores = {}
    for order, states in ORDERS_AND_STATES:
        model, _ = trained(ink("nicicon/train"), presets.arandjelovic_sezgin(states, order, also=METHODS))
        scores[order, states] = _each_table(model, ink("nicicon/dev"), METHODS)
    print_table("Table 1", ("Method", "Class mean"), scores[12, 16].items())
    columns = "hmm", "hmm-svm", "zernike", "one-against-one"
    rows = [(*setting, *(each[method] for method in columns)) for setting, each in scores.items()]
    print_table("Table 2", ("Order", "States", *columns), rows)
    pairs = ("hmm", "hmm-svm"), *((method, "one-against-one") for method in columns[:3])
    rows = [
        (*setting, *(1 - (1 - each[after]) / (1 - each[before]) for before, after in pairs))
        for setting, each in scores.items()
    ]
    print_table("Table 3", ("Order", "States", *(" to ".join(pair) for pair in pairs)), rows)


def _each_table(model: Model, drawings: Sequence[Drawing], names: Iterable[str]) -> dict[str, float]:
    batches = [drawings[at : at + 50] for at in range(0, len(drawings), 50)]
    tables = [model.tables(as_groups(batch, model.manifest.recipe.units)[1]) for batch in batches]
    guesses = {name: np.concatenate([table[name] for table in tables]).argmax(axis=1) for name in names}
    return {name: _class_mean(drawings, np.array(model.labels)[guessed]) for name, guessed in guesses.items()}


def pages_2011() -> None:
    """The sweep of nu and the end observation, with the fusion that the paper used on pages."""
    settings = [(nu, True) for nu in (0.001, 0.01, 0.05, 0.1, 0.2)] + [(0.01, False)]
    rows = []
    for nu, end_observation in settings:
        preset = presets.arandjelovic_sezgin(fusion="one-against-one", nu=nu, end_observation=end_observation)
        figures = evaluate(trained(ink("nicicon/train"), preset)[0], ink("nicicon-pages/dev")).figures
        rows.append((str(nu), "yes" if end_observation else "no", *map(figures.get, PAGE_FIGURES)))
    print_table("Pages", ("nu", "End observation", *PAGE_FIGURES), rows)


def time_2011() -> None:
    """Figure 7: the median time for the nth stroke, against the median for all, on pages of ten joined."""
    model, _ = trained(ink("nicicon/train"), presets.arandjelovic_sezgin())
    pages, times = ink("nicicon-pages/dev"), []
    for first in range(0, len(pages) - 10, 2):
        document = Document(model, PageSettings())
        times.append([])
        for stroke in [stroke for page in pages[first : first + 10] for stroke in page.strokes][:80]:
            start = time.process_time()
            document.add(Entry(stroke))
            times[-1].append(time.process_time() - start)
    numbers = 1, 2, 4, 6, 8, 12, 20, 40, 80
    ratios = np.median(times, axis=0) / np.median(times)
    print_table(
        "Time", ("Stroke", *map(str, numbers)), [("Time", *(f"{ratios[n - 1]:.2f}" for n in numbers))]
    )


def jiang_sun() -> None:
    """Each mmg writer's model, tested on that writer's drawings beyond the first twenty of a class."""
    writers = sorted({drawing.writer for drawing in ink("mmg/dev")})

    def row(name: str, count: int, states: int | None) -> Iterator[object]:
        yield name
        scores = []
        for writer in writers:
            own = [drawing for drawing in ink("mmg/dev") if drawing.writer == writer]
            model, _ = trained(_of_each_class(own, slice(count)), _labels_only(presets.jiang_sun(states)))
            scores.append(
                evaluate(model, _of_each_class(own, slice(20, None)), reject=False).figures["accuracy"]
            )
        yield from (*scores, float(np.mean(scores)))

    rows = (tuple(row(str(states or "adaptive"), 10, states)) for states in (1, 2, 3, 4, None))
    print_table("States, with ten examples a class", ("States", *writers, "Mean"), rows)
    rows = (tuple(row(str(count), count, None)) for count in (3, 5, 20))
    print_table("Examples a class, with adaptive states", ("Examples", *writers, "Mean"), rows)


def _labels_only(preset: presets.Preset) -> presets.Preset:
    """It accepts everything, which spares the long work of learning to segment pages."""
    recipe = replace(preset.recipe, validity=OneClass((preset.recipe.probabilities,)))
    return presets.Preset(preset.name, recipe, preset.learners)


def views() -> None:
    """The default model with each view removed, and with Jiang and Sun's added. Only the fusion differs."""
    usual = presets.DEFAULT_VIEWS
    choices = {"all-three": usual, "with-stroke-svm": (*usual, "stroke-svm")}
    choices |= {f"without-{view}": tuple(other for other in usual if other != view) for view in usual}
    base = presets.default(views=choices["with-stroke-svm"])
    steps = base.recipe.steps + tuple(Estimator(name, inputs) for name, inputs in choices.items())
    learners = base.learners | dict.fromkeys(choices, base.learners["fusion"])
    model, _ = trained(
        ink("nicicon/train"), presets.Preset("views", replace(base.recipe, steps=steps), learners)
    )
    scores = _each_table(model, ink("nicicon/dev"), choices)
    print_table("Views", ("Views", "Class mean"), ((name, f"{score:.2%}") for name, score in scores.items()))


def others() -> None:
    def row(name: str) -> tuple[object, ...]:
        train, test = ink(f"{name}/train"), ink(f"{name}/dev")
        templates, some = (
            _of_each_class(train, slice(DOLLAR_TEMPLATES)),
            _of_each_class(test, slice(DOLLAR_TESTS)),
        )
        return (
            name,
            _class_mean(test, peers.zinnia(train, test)[0]),
            _class_mean(some, peers.dollar_p(templates, some)),
        )

    print_table("Others", ("Set", "Zinnia", "dollarpy"), Parallel(2)(map(delayed(row), ("nicicon", "mmg"))))


def _of_each_class(drawings: Sequence[Drawing], which: slice) -> list[Drawing]:
    """From each class's drawings, in an order that is random but always the same."""
    shuffled = [drawings[index] for index in np.random.default_rng(0).permutation(len(drawings))]
    classes = groupby(sorted(shuffled, key=lambda drawing: drawing.word), key=lambda drawing: drawing.word)
    return [drawing for _, theirs in classes for drawing in list(theirs)[which]]


def _class_mean(drawings: Sequence[Drawing], guesses: Sequence[str | None]) -> float:
    return balanced_accuracy_score([drawing.word for drawing in drawings], [str(guess) for guess in guesses])


if __name__ == "__main__":
    sections = {
        section.__name__: section
        for section in (tables_2011, pages_2011, time_2011, jiang_sun, views, others)
    }
    if unknown := set(sys.argv[1:]) - sections.keys():
        sys.exit(f"No section {unknown.pop()}. Choose from: {', '.join(sections)}")
    for name in sys.argv[1:] or sections:
        sections[name]()

from dataclasses import replace

import numpy as np
import pytest

from sketchd.errors import TrainingError
from sketchd.features.context import Proposal
from sketchd.ink.drawing import Drawing, TrueSymbol
from sketchd_training.examples.gathering import gather
from sketchd_training.fitting.corpus import WRONG, build_corpus
from sketchd_training.practice.pages import practice_pages
from sketchd_training.practice.symmetry import Symmetry
from sketchd_training.practice.truth import gather_truth
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketchd_training.synthesis.variation import Turn, vary
from sketching import box, oval, polyline


def examples(*words, writer=None):
    return [Drawing([oval()], word, writer) for word in words]


def gathered(drawings):
    return gather(drawings, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("drawings", "cause"),
    [
        ([], "found none"),
        (examples(*"aaaa", "none", "text"), "found only 'a'"),
        (examples("a"), "found only 'a'"),
        (examples(*"aaabb"), "'b' has 2"),
        (examples(*"abcdefg"), "'e' has 1, and 2 more"),
        ([Drawing([oval()], word, origin=f"{word}.csv:2") for word in "aA"], "^A.csv:2: .*as in a.csv:2"),
        (examples(*"aaaAAA"), "'a' and 'A' differ only in case"),
        (examples(*"aaa", *["None"] * 3), "'none' and 'None' differ only in case"),
        ([Drawing([oval()], origin="ink.ndjson:7")], "ink.ndjson:7: it has no label"),
    ],
)
def test_data_that_cannot_give_a_model_is_refused(drawings, cause):
    with pytest.raises(TrainingError, match=cause):
        gathered(drawings)


def test_no_writer_is_in_two_folds():
    found = gathered([drawing for writer in "uvwxyz" for drawing in examples(*"aabb", writer=writer)])
    assert found.by_writer
    assert sorted(writer for fold in found.folds for writer in {drawing.writer for drawing in fold}) == [
        *"uvwxyz"
    ]


def test_a_class_that_one_writer_alone_drew_is_dealt_round_the_folds():
    found = gathered(examples(*"aaaa", writer="u") + examples(*"aaaabbbb", writer="v"))
    assert not found.by_writer
    assert [sorted(drawing.word for drawing in fold) for fold in found.folds] == [[*"aab"]] * 4


def test_unnamed_ink_is_not_taken_for_another_writers():
    assert not gathered(examples(*"aaabbb", writer="u") + examples(*"aaabbb")).by_writer


@pytest.mark.parametrize("seed", range(10))
def test_a_few_pages_are_spread_so_that_each_fold_can_be_fitted(seed):
    pages = ["aab", "ac", "bbd", "cc", "dd", "a", "a", "a"]
    drawings = [
        Drawing([oval()] * 3, symbols=[TrueSymbol(w, (i,)) for i, w in enumerate(page)]) for page in pages
    ]
    assert len(gather(drawings, np.random.default_rng(seed)).folds) == 4


def test_only_a_few_isolated_drawings_get_the_short_training():
    rng = np.random.default_rng(0)
    pair = [Drawing([oval()], "round"), Drawing(box(), "square")]
    pages = [Drawing(box(), symbols=[TrueSymbol("square", (0, 1, 2, 3))])]
    assert gather(pair * 250, rng).are_few
    assert not gather(pair * 251, rng).are_few
    assert not gather(pair * 10 + pages, rng).are_few
    assert not replace(gather(pair * 10, rng), synthetic=[pair]).are_few


def test_every_example_is_one_original_row_and_no_wrong_grouping_is_a_symbol():
    rng, drawings = np.random.default_rng(0), list(synthetic_shapes(4))
    late = Drawing(
        [oval(), oval(centre=5), oval(2)], symbols=[TrueSymbol("star", (2, 0)), TrueSymbol("text", (1,))]
    )
    found = gathered([*drawings, late, replace(drawings[0], word="none")])
    truth = gather_truth(practice_pages(found, rng, varied=True), "strokes")
    pairs = [Proposal((unit, unit + 1)) for unit in range(1, len(truth.folds))]
    corpus, proposed = build_corpus(truth, found.labels, pairs, rng)

    rows = corpus.is_original
    originals = zip(np.array(found.labels)[corpus.targets[rows]], corpus.sizes[rows], strict=True)
    assert sorted(originals) == sorted([("star", 2), *((each.word, len(each.strokes)) for each in drawings)])
    symbols = {tuple(unit + 1 for unit in item.units) for item in truth.items if item.label in found.labels}
    is_symbol = [proposal.units in symbols for proposal in proposed.proposals]
    assert (corpus.targets[proposed.rows] != WRONG).tolist() == is_symbol
    assert 0 < np.mean(is_symbol) < 0.5


def test_symbols_that_share_a_stroke_are_each_learned_whole():
    strokes = [oval(centre=place) for place in range(4)]
    symbols = [TrueSymbol("pair", (0, 2)), TrueSymbol("one", (2,)), TrueSymbol("other", (3,))]
    found = gathered([Drawing(strokes, symbols=symbols)] * 8)
    learned = {
        (each.word, *each.strokes) for fold in found.folds for page in fold for each in page.isolated()
    }
    assert learned == {("pair", strokes[0], strokes[2]), ("one", strokes[2]), ("other", strokes[3])}


def diagram(rng):
    """Boxes of four strokes, ovals, a wire of up to three bent strokes, and a word."""
    wire = [
        polyline(*(rng.choice([1, -1, 1j, -1j], 3) * rng.uniform(1, 5, 3)).cumsum())
        for _ in range(rng.integers(1, 4))
    ]
    items = {"box": vary(box(), rng), "oval": vary([oval()], rng), "lead": wire, "text": [oval(0.1, 0.1)]}
    ends = np.cumsum([len(strokes) for strokes in items.values()]).tolist()
    symbols = [
        TrueSymbol(label, tuple(range(end - len(items[label]), end)))
        for label, end in zip(items, ends, strict=True)
    ]
    return Drawing([stroke for strokes in items.values() for stroke in strokes], symbols=symbols)


def test_labels_with_no_shape_are_found_from_the_ink_unless_they_are_named():
    rng = np.random.default_rng(0)
    pages = [diagram(rng) for _ in range(40)]
    assert (gathered(pages).labels, gathered(pages).shapeless) == (("box", "oval"), ("lead", "text"))
    assert gather(pages, rng, ["oval"]).shapeless == ("oval", "text")
    assert gather(pages, rng, ["none"]).labels == ("box", "lead", "oval")
    with pytest.raises(TrainingError, match="names 'wire', but no ink has that label"):
        gather(pages, rng, ["wire"])


def test_pages_are_never_turned_or_reversed_so_that_one_label_becomes_another():
    rng = np.random.default_rng(0)

    def symmetry(*strokes):
        return Symmetry([[Drawing(vary([stroke], rng)) for _ in range(30)] for stroke in strokes])

    caret, vee = polyline(2j, 1, 2 + 2j), polyline(0, 1 + 2j, 2)
    assert (len(symmetry(caret, oval()).turns), symmetry(caret, oval()).reverses) == (7, True)
    assert Turn(1, mirrored=True) not in symmetry(caret, vee).turns
    assert not symmetry(oval(), oval(turns=-1)).reverses

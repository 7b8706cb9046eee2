from dataclasses import replace

import numpy as np
import pytest

from sketchd.errors import TrainingError
from sketchd.ink.drawing import Drawing, TrueSymbol
from sketchd_training.corpus import WRONG, build_corpus
from sketchd_training.examples import gather
from sketchd_training.presets import default
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketching import oval


def examples(*words, writer=None):
    return [Drawing([oval()], word, writer) for word in words]


def gathered(drawings):
    return gather(drawings, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("drawings", "cause"),
    [
        ([], "found none"),
        (examples(*"aaaa", "none", "text"), "found only 'a'"),
        (examples(*"aaabb"), "'b' has 2"),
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


def test_ink_marked_as_no_symbol_is_kept_whole_and_varied_like_a_class():
    long = Drawing([oval(centre=place) for place in range(9)], "none")
    corpus = build_corpus(gathered([*examples(*"aaabbb"), long]), default().recipe, np.random.default_rng(0))
    assert (corpus.targets[corpus.sizes >= 9] == WRONG).all()
    assert (corpus.sizes >= 9).sum() >= (corpus.targets == 0).sum() - 3


def test_every_example_is_one_original_row_and_no_wrong_grouping_is_a_symbol():
    drawings = list(synthetic_shapes(4))
    late = Drawing(
        [oval(), oval(centre=5), oval(2)], symbols=[TrueSymbol("star", (2, 0)), TrueSymbol("text", (1,))]
    )
    found = gathered([*drawings, late, replace(drawings[0], word="none")])
    corpus = build_corpus(found, default().recipe, np.random.default_rng(0))

    rows = corpus.is_original
    originals = [
        (found.labels[target], size)
        for target, size in zip(corpus.targets[rows], corpus.sizes[rows], strict=True)
    ]
    assert sorted(originals) == sorted(
        [("star", 2), *((drawing.word, len(drawing.strokes)) for drawing in drawings)]
    )
    assert len(set(zip(corpus.starts, corpus.sizes, strict=True))) == len(corpus.starts)
    assert (corpus.targets == WRONG).mean() > 0.5

"""One writer, ten examples a class, no timestamps, and classes that are hard in different ways."""

import numpy as np
import pytest

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.folder import load_model
from sketchd.page.whole import read_isolated
from sketchd_export.export import export
from sketchd_training.presets import FUSION_RULES, SINGLE_METHODS, choose_preset
from sketchd_training.synthesis.curves import curve_of, stroke_of, waves
from sketchd_training.train import train
from sketching import oval, polyline, recognized, refusal, succeed, write_ink

RAYS = np.exp(2j * np.pi * np.arange(13) / 13)
TEMPLATES = {
    "right": [polyline(0, 2)],
    "left": [polyline(2, 0)],
    "clockwise": [oval()],
    "anticlockwise": [oval(turns=-1)],
    "caret": [polyline(2j, 1, 2 + 2j)],
    "vee": [polyline(0, 1 + 2j, 2)],
    "sun": [oval(0.4, 0.4), *(polyline(0.6 * ray, 1.2 * ray, points=9) for ray in RAYS)],
    "<b>é</b> plus": [polyline(1, 1 + 2j), polyline(1j, 2 + 1j)],
}


def drawn(label, rng, at=0j):
    turn, skew, bend = np.exp(1j * rng.normal(0, 0.06)), *(rng.normal(0, 0.03, (2, 2)) @ (1, 1j))
    curves = [curve_of(stroke) for stroke in TEMPLATES[label]]
    curves = [curve + 0.03j * rng.random() * waves(rng, len(curve), 2) for curve in curves]
    return [stroke_of(at + turn * curve + skew * curve.conj() + bend * curve**2) for curve in curves]


def examples(seed, labels=TEMPLATES):
    rng = np.random.default_rng(seed)
    return [Drawing(drawn(label, rng), label) for label in labels for _ in range(10)]


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    write_ink(folder / "train.ndjson", examples(0))
    summary = succeed(
        "train", folder / "train.ndjson", "--out", folder / "model", "--checkpoint", folder / "fit"
    )
    assert "of 80 symbols labelled right on examples not fitted" in summary
    return folder


def test_new_drawings_are_recognised(work):
    fresh = examples(1)
    results = recognized("--model", work / "model", "--isolated", write_ink(work / "test.ndjson", fresh))
    assert [[symbol["label"] for symbol in symbols] for symbols in results] == [
        [drawing.word] for drawing in fresh
    ]


def test_a_model_of_isolated_symbols_segments_a_page(work):
    rng = np.random.default_rng(2)
    page = [stroke for place, label in enumerate(TEMPLATES) for stroke in drawn(label, rng, at=4 * place)]
    (symbols,) = recognized("--model", work / "model", write_ink(work / "page.ndjson", [page]))
    expected = [(label, len(strokes)) for label, strokes in TEMPLATES.items()]
    assert [(symbol["label"], len(symbol["strokes"])) for symbol in symbols] == expected


def test_training_again_or_exporting_the_checkpoint_gives_the_same_bytes(work):
    succeed("export", work / "fit", "--out", work / "exported")
    assert contents(work / "exported") == contents(work / "model")
    succeed("train", work / "train.ndjson", "--out", work / "exported")
    assert contents(work / "exported") == contents(work / "model")


def test_mistakes_are_refused_before_the_long_work(work):
    ink, out = work / "train.ndjson", work / "unused"
    assert "holds other files" in refusal("train", ink, "--out", work)
    assert "something else is there" in refusal("train", ink, "--out", out, "--checkpoint", ink)
    assert "outside the model folder" in refusal("train", ink, "--out", out, "--checkpoint", out / "fit")
    assert "is not a folder" in refusal("train", ink, "--out", out, "--checkpoint", ink / "fit")
    assert "choose from default" in refusal("train", ink, "--out", out, "--preset", "best")
    assert "--nu does not apply" in refusal("train", ink, "--out", out, "--nu", "0.1")
    assert "damaged or not sketchd's" in refusal("export", ink, "--out", out)
    assert not out.exists()


@pytest.mark.parametrize("fusion", FUSION_RULES + SINGLE_METHODS)
def test_each_method_of_the_2011_paper_is_exported_and_served(tmp_path, fusion):
    labels = ["right", "clockwise", "caret"]
    export(train(examples(0, labels), choose_preset("arandjelovic-sezgin", fusion=fusion))[0], tmp_path)
    results = read_isolated(load_model(tmp_path), examples(1, labels), reject=False)
    assert [symbol.label for (symbol,) in results] == np.repeat(labels, 10).tolist()


def test_over_primitives_one_stroke_may_hold_two_symbols(tmp_path):
    labels = ["right", "clockwise"]
    ink = write_ink(
        tmp_path / "ink.ndjson", [drawing for seed in range(8) for drawing in examples(seed, labels)]
    )
    succeed(
        "train",
        ink,
        "--out",
        tmp_path / "model",
        "--preset",
        "arandjelovic-sezgin",
        "--states",
        4,
        "--order",
        6,
    )
    rng = np.random.default_rng(9)
    circle, line = (drawn(label, rng)[0].xy for label in ("clockwise", "right"))
    both = Stroke(np.concatenate((circle, circle[-1] + 3 * (line[1:] - line[0]))))
    (symbols,) = recognized("--model", tmp_path / "model", write_ink(ink, [[both]]))
    assert [(symbol["label"], symbol["strokes"]) for symbol in symbols] == [
        ("clockwise", [0]),
        ("right", [0]),
    ]
    np.testing.assert_allclose(
        [symbol["parts"] for symbol in symbols], [[[0, 0, 199]], [[0, 199, 318]]], atol=8
    )


@pytest.mark.parametrize(("options", "states"), [((), [2, 1, 14]), (("--states", 3), [3, 3, 3])])
def test_jiang_sun_has_a_state_for_each_usual_stroke_or_a_fixed_number(tmp_path, options, states):
    labels = ["<b>é</b> plus", "clockwise", "sun"]
    ink = write_ink(tmp_path / "ink.ndjson", examples(0, labels))
    succeed("train", ink, "--out", tmp_path / "model", "--preset", "jiang-sun", *options)
    assert (
        np.count_nonzero(load_model(tmp_path / "model").parts["stroke-hmms"].start, axis=1).tolist() == states
    )
    results = recognized("--model", tmp_path / "model", "--isolated", write_ink(ink, examples(1, labels)))
    assert [symbol["label"] for (symbol,) in results] == np.repeat(labels, 10).tolist()

"""One writer, ten examples a class, no timestamps, and classes that are hard in different ways."""

import numpy as np
import pytest

from sketchd.cli import app
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.model.folder import load_model
from sketchd.page.whole import read_isolated, read_page
from sketchd_export.export import export
from sketchd_training.examples import folds
from sketchd_training.examples.everyday import EverydayShapes
from sketchd_training.presets import FUSION_RULES, SINGLE_METHODS, choose_preset, with_shapes
from sketchd_training.synthesis.curves import curve_of, stroke_of, waves
from sketchd_training.synthesis.handwriting import Penmanship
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

with_work = pytest.mark.xdist_group("work")  # in one process, so that the model is fitted once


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


@with_work
def test_new_drawings_are_recognised(work):
    fresh = examples(1)
    results = recognized("--model", work / "model", "--isolated", write_ink(work / "test.ndjson", fresh))
    assert [[symbol["label"] for symbol in symbols] for symbols in results] == [
        [drawing.word] for drawing in fresh
    ]


@with_work
def test_a_model_of_isolated_symbols_segments_a_page(work):
    rng = np.random.default_rng(2)
    page = [stroke for place, label in enumerate(TEMPLATES) for stroke in drawn(label, rng, at=4 * place)]
    (symbols,) = recognized("--model", work / "model", write_ink(work / "page.ndjson", [page]))
    expected = [(label, len(strokes)) for label, strokes in TEMPLATES.items()]
    assert [(symbol["label"], len(symbol["strokes"])) for symbol in symbols] == expected


@with_work
def test_exporting_the_checkpoint_gives_the_same_bytes(work):
    succeed("export", work / "fit", "--out", work / "exported")
    assert contents(work / "exported") == contents(work / "model")


def test_training_again_gives_the_same_bytes_and_counts_its_fits(tmp_path, little_practice, monkeypatch):
    monkeypatch.setattr(folds, "FOLDS", 3)  # more than the networks have
    heard = []
    for name in "first", "second":
        drawings, preset = examples(0, ["right", "caret"]), choose_preset("default")
        export(train(drawings, preset, progress=lambda *step: heard.append(step))[0], tmp_path / name)
    _, done, fits = heard[-1]
    assert done + 1 == fits == len(heard) / 2
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def circuit(rng):
    """Symbols in a row, with a wire of one or two strokes to each and a word above it."""
    items = []
    for place, label in enumerate(rng.choice(["clockwise", "<b>é</b> plus"], 4).tolist()):
        corners = 9 * place - 1.5 + np.array([-6, -4, -4, 0]) + 1j * rng.normal(0, 2, 2).repeat(2)
        wire = (
            [polyline(*corners)] if rng.random() < 0.5 else [polyline(*corners[:3]), polyline(*corners[2:])]
        )
        letters = [9 * place + 0.5 * at - 3j + 0.15 * rng.normal(size=(6, 2)) @ (1, 1j) for at in range(3)]
        items += [
            ("wire", wire),
            (label, drawn(label, rng, 9 * place)),
            ("text", list(map(stroke_of, letters))),
        ]
    strokes, symbols = [], []
    for label, own in items:
        symbols.append(TrueSymbol(label, tuple(range(len(strokes), len(strokes) + len(own)))))
        strokes += own
    return Drawing(strokes, symbols=symbols)


def test_from_pages_it_learns_blocks_of_writing_and_wires_stroke_by_stroke(tmp_path, little_practice):
    rng = np.random.default_rng(0)
    export(
        train([circuit(rng) for _ in range(20)], choose_preset("default"), shapeless=["wire"])[0], tmp_path
    )
    page = circuit(rng)
    expected = [
        (symbol.label, strokes)
        for symbol in page.symbols
        for strokes in (zip(symbol.strokes) if symbol.label == "wire" else [symbol.strokes])
    ]
    assert [(symbol.label, symbol.strokes) for symbol in read_page(load_model(tmp_path), page)] == expected


def refusal_here(*arguments):
    """The same as `refusal`, without the seconds that a new process takes to import scikit-learn."""
    with pytest.raises(SketchdError) as raised:
        app(list(map(str, arguments)), standalone_mode=False)
    (line,) = str(raised.value).splitlines()
    return line


def test_mistakes_are_refused_before_the_long_work(tmp_path):
    ink, out = write_ink(tmp_path / "train.ndjson", examples(0)), tmp_path / "unused"
    assert "holds other files" in refusal("train", ink, "--out", tmp_path)
    for cause, *options in [
        ("something else is there", "--checkpoint", ink),
        ("outside the model folder", "--checkpoint", out / "fit"),
        ("is not a folder", "--checkpoint", ink / "fit"),
        ("choose from default", "--preset", "best"),
        ("--nu does not apply", "--nu", "0.1"),
    ]:
        assert cause in refusal_here("train", ink, "--out", out, *options)
    assert "damaged or not sketchd's" in refusal_here("export", ink, "--out", out)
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


@pytest.mark.parametrize(("fixed", "states"), [(None, [2, 1, 14]), (3, [3, 3, 3])])
def test_jiang_sun_has_a_state_for_each_usual_stroke_or_a_fixed_number(
    tmp_path, little_practice, fixed, states
):
    labels = ["<b>é</b> plus", "clockwise", "sun"]
    export(train(examples(0, labels), choose_preset("jiang-sun", states=fixed))[0], tmp_path)
    model = load_model(tmp_path)
    assert np.count_nonzero(model.parts["stroke-hmms"].start, axis=1).tolist() == states
    results = read_isolated(model, examples(1, labels))
    assert [symbol.label for (symbol,) in results] == np.repeat(labels, 10).tolist()


def test_with_shapes_a_model_of_one_symbol_also_finds_boxes_and_writing(tmp_path, little_practice):
    shapes = EverydayShapes(per_label=8, doodles=20, page_strokes=4000)
    checkpoint, held_out = train(examples(0, ["sun"]), with_shapes(shapes, states=4))
    assert held_out.truths == ["sun"] * 10  # synthetic ink is no test of the user's symbols
    export(checkpoint, tmp_path)
    rng = np.random.default_rng(1)
    word = [stroke_of(0.4 * curve + 14) for curve in Penmanship.random(rng).write(["hello there"], rng)]
    page = [*drawn("sun", rng), polyline(4, 8, 8 + 2j, 4 + 2j, 4), *word]
    found = [symbol.label for symbol in read_page(load_model(tmp_path), Drawing(page))]
    assert found[:2] == ["sun", "rectangle"]
    assert set(found[2:]) == {"text"}


@pytest.mark.parametrize(
    ("label", "options", "cause"),
    [("Arrow", [], "'arrow' (a bundled shape)"), ("sun", ["--preset", "jiang-sun"], "does not apply")],
)
def test_with_shapes_refuses_a_near_namesake_and_other_presets(tmp_path, label, options, cause):
    ink = write_ink(tmp_path / "ink.ndjson", [Drawing([oval()], label)] * 5)
    assert cause in refusal_here("train", ink, "--with-shapes", *options, "--out", tmp_path / "model")

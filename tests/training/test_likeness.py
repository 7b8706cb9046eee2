"""The inputs of the likeness networks, what is shipped, and the steps of the fit that need no PyTorch."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from sketchd.errors import ModelError
from sketchd.features.course import course, turn_maps
from sketchd.model import likeness
from sketchd.model.onnx_part import OnnxPart
from sketchd_training.bundled.likeness.context import fit_context, labelled_rows
from sketchd_training.bundled.likeness.decision import FALSE_SHARES, fit_decision
from sketchd_training.bundled.likeness.symbols import symbols_from
from sketchd_training.synthesis.curves import curve_of
from sketchd_training.synthesis.lookalikes import TRIES, lookalikes
from sketchd_training.synthesis.open_ink import OpenInk
from sketching import box, groups_of, hand_drawn, house, oval, pigtail, polyline


def outlines(strokes, count=TRIES):
    return [[*map(curve_of, hand_drawn(strokes, seed))] for seed in range(count)]


REAL = [outlines(each) for each in (house(), pigtail(), box(), [polyline(0, 1, 1j, 1 + 1j)])]


def test_the_course_of_a_line_is_the_cosine_series_of_a_ramp():
    _, (x, y, east, *others) = course(groups_of(house(), [polyline(3 + 1j, 8 + 1j)])).reshape(2, 6, -1)
    ramp = [0 if k % 2 == 0 else -2 / (np.pi * k) ** 2 for k in range(12)]
    assert_allclose(x / 4, ramp, rtol=0, atol=1e-3)
    assert_allclose([east, y, *others], [np.eye(12)[0], *np.zeros((4, 12))], rtol=0, atol=5e-3)


def test_turn_maps_show_which_way_the_pen_bends_and_where_a_corner_is():
    inks = [oval()], [oval(turns=-1)], [polyline(0, 1, 1 + 1j)], [polyline(0, 1 + 1j)]
    clockwise, anticlockwise, corner, line = turn_maps(groups_of(*inks)).reshape(4, 3, 5, 5)
    assert clockwise[0].max() > 1 > 0.01 > clockwise[1].max()
    assert_allclose(anticlockwise[1], clockwise[0][::-1], atol=1e-3)
    assert np.unravel_index(corner[2].argmax(), (5, 5)) == (1, 3)  # up and to the right of the centre of mass
    assert line.max() < 0.01


def test_a_prototype_is_drawn_towards_similar_examples_only():
    angles = np.array([-0.3, 0.3, np.pi])
    means = likeness.prototypes(np.column_stack(([-0.1, -0.1, -0.2], np.cos(angles), np.sin(angles))))
    assert_allclose(np.linalg.norm(means[:, 1:], axis=1), 1)
    assert np.abs(np.arctan2(means[:2, 2], means[:2, 1])).max() < 0.1
    assert_allclose(means[2], [-0.2, -1, 0], atol=1e-9)


@pytest.mark.parametrize(
    ("file", "message"), [("context.onnx", "does not match its checksum"), ("manifest.json", "is damaged")]
)
def test_a_damaged_file_is_named(tmp_path, monkeypatch, file, message):
    monkeypatch.setattr(likeness, "FOLDER", shutil.copytree(likeness.FOLDER, tmp_path / "likeness"))
    monkeypatch.setattr(likeness, "manifest", likeness.manifest.__wrapped__)
    (likeness.FOLDER / file).write_bytes((likeness.FOLDER / file).read_bytes()[:-9])
    with pytest.raises(ModelError, match=f"{file} {message}"):
        likeness.network.__wrapped__("context")


def test_lookalikes_keep_two_ways_of_drawing_a_label_apart():
    ink = OpenInk({"uji": {"a": {"": outlines(house(), 9) + outlines(pigtail(), 9)}}})
    sets = lookalikes(ink, "uji", "a", 18, np.random.default_rng(0))
    assert {tuple(map(len, tries)) for tries in sets} == {(1,) * TRIES, (3,) * TRIES}
    assert all(len(set(map(id, tries))) == TRIES for tries in sets)


def test_the_decision_accepts_the_chosen_share_of_untaught_symbols():
    rng = np.random.default_rng(0)

    def described(*shape):
        vectors = rng.normal(size=(*shape, 1, 8)) + 0.3 * rng.normal(size=(*shape, TRIES, 8))
        return np.insert(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True), 0, 0, axis=-1)

    decision = fit_decision(described(300), described(300, 2), np.tile([2, 2, 2, 3], (9, 1)), rng, 1000)
    nearest = [likeness.similarity(described(10)[:, 0], described(5)[:, 0]).max(axis=1) for _ in range(500)]
    assert np.mean(
        decision.log_odds(np.array(nearest), np.array(1)) > decision.least_for_gesture
    ) == pytest.approx(FALSE_SHARES[1], abs=0.02)
    assert decision.most_extra_units == 1


def test_the_shipped_network_pairs_tries_at_newly_invented_symbols():
    tries = symbols_from(REAL, families=24, turns=1, seed=1000).invented[:, 0].astype(np.float32)
    first, second = (likeness.network("description")(tries[:, which]) for which in (0, 1))
    assert np.mean(likeness.similarity(first, second).argmax(axis=1) == np.arange(24)) >= 0.75


def test_the_context_network_learns_more_than_likeness_alone_says():
    rows, is_true = labelled_rows(None, REAL, count=1, seed=0)
    accepted = OnnxPart(fit_context(rows, is_true))(rows)[:, 0] > 0
    by_likeness = min(np.sum((rows[:, 0] > threshold) != is_true) for threshold in rows[:, 0])
    assert np.sum(accepted != is_true) < by_likeness

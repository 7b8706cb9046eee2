"""Accuracy on writers that were not fitted. To be quick, these train on part of each set.

benchmarks/accuracy.py trains on all of it, and gives the figures that the docs state.
"""

import json

import pytest

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.ink.lines import read_lines
from sketchd.model.folder import load_model
from sketchd.page.whole import read_page
from sketchd_export.export import export
from sketchd_training.examples import folds
from sketchd_training.presets import arandjelovic_sezgin, default, jiang_sun
from sketchd_training.train import train
from sketching import succeed, write_ink

with_icons = pytest.mark.xdist_group("icons")  # in one process, so that the model is fitted once


def figures(model, ink, *options):
    return json.loads(succeed("evaluate", "--json", "--model", model, *options, ink))


def some_of(data_dir, name, step):
    return list(read_lines(data_dir / name / "train.ndjson.gz"))[::step]


@pytest.fixture(scope="module")
def icons(data_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("icons")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folds, "FOLDS", 2)  # half the work of four
        checkpoint, held_out = train(some_of(data_dir, "nicicon", 4), default())
    assert "on writers not fitted" in next(held_out.summary())
    export(checkpoint, folder)
    return folder


@with_icons
def test_isolated_icons(icons, data_dir):
    assert figures(icons, data_dir / "nicicon/dev.ndjson.gz", "--no-reject")["class_mean_accuracy"] >= 0.985


@with_icons
def test_pages_of_icons(icons, data_dir):
    assert figures(icons, data_dir / "nicicon-pages/dev.ndjson.gz")["pages"] >= 0.9


@with_icons
def test_pages_read_the_same_in_other_units_and_with_no_times(icons, data_dir):
    model, pages = load_model(icons), list(read_lines(data_dir / "nicicon-pages/dev.ndjson.gz"))[::2]
    before, *changed_readings = (
        {
            (index, symbol.label, symbol.strokes)
            for index, page in enumerate(pages)
            for symbol in read_page(model, Drawing(list(map(changed, page.strokes))))
        }
        for changed in (
            lambda stroke: stroke,
            lambda stroke: Stroke(stroke.xy * 37.3 - 9000, stroke.t_ms),
            lambda stroke: Stroke(stroke.xy),
        )
    )
    in_other_units, with_no_times = (len(before & after) / len(before | after) for after in changed_readings)
    assert in_other_units >= 0.99
    assert with_no_times >= 0.95


def test_flowcharts(data_dir, tmp_path, little_practice):
    export(train(some_of(data_dir, "flowcharts", 2), default())[0], tmp_path / "model")
    pages = list(read_lines(data_dir / "flowcharts/dev.ndjson.gz"))[::3]
    found = figures(tmp_path / "model", write_ink(tmp_path / "ink", pages))
    assert min(found["recall"], found["precision"]) >= 0.9
    assert found["strokes"] >= 0.96
    assert found["links"] >= 0.93


def test_the_2011_method_reaches_its_papers_best_figure(data_dir, tmp_path):
    export(train(some_of(data_dir, "nicicon", 4), arandjelovic_sezgin())[0], tmp_path)
    assert figures(tmp_path, data_dir / "nicicon/dev.ndjson.gz")["class_mean_accuracy"] >= 0.831


def test_the_2005_method_learns_one_writer_from_ten_examples(data_dir, tmp_path, little_practice):
    drawings = list(read_lines(data_dir / "mmg/dev.ndjson.gz"))
    own = sorted(
        (drawing for drawing in drawings if drawing.writer == drawings[0].writer), key=lambda d: d.word
    )
    rest = write_ink(tmp_path / "rest", [drawing for index, drawing in enumerate(own) if index % 3])
    export(train(own[::3], jiang_sun())[0], tmp_path / "model")
    assert figures(tmp_path / "model", rest, "--no-reject")["accuracy"] >= 0.85

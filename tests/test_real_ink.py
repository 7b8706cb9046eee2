"""The accuracy that sketchd promises, on writers that it never saw, through the commands that users run."""

import json

import pytest

from sketchd.ink.drawing import Stroke
from sketchd.ink.lines import read_lines
from sketchd_export.export import export
from sketchd_training import practice
from sketchd_training.presets import default
from sketchd_training.train import train
from sketching import recognized, succeed, write_ink


def figures(model, ink, *options):
    return json.loads(succeed("evaluate", "--json", "--model", model, *options, ink))


@pytest.fixture(scope="module")
def icons(data_dir, tmp_path_factory):
    model = tmp_path_factory.mktemp("icons")
    assert "on writers not fitted" in succeed("train", data_dir / "nicicon/train.ndjson.gz", "--out", model)
    return model


def test_isolated_icons(icons, data_dir):
    assert figures(icons, data_dir / "nicicon/dev.ndjson.gz", "--no-reject")["class_mean_accuracy"] >= 0.993


def test_pages_of_icons(icons, data_dir):
    assert figures(icons, data_dir / "nicicon-pages/dev.ndjson.gz")["pages"] >= 0.94


def test_pages_read_the_same_in_other_units_and_with_no_times(icons, data_dir, tmp_path):
    path = data_dir / "nicicon-pages/dev.ndjson.gz"
    moved = [[Stroke(stroke.xy * 37.3 - 9000) for stroke in page.strokes] for page in read_lines(path)]
    before, after = (
        {
            (page, symbol["label"], *symbol["strokes"])
            for page, symbols in enumerate(results)
            for symbol in symbols
        }
        for results in (
            recognized("--model", icons, ink) for ink in (path, write_ink(tmp_path / "moved", moved))
        )
    )
    assert len(before & after) / len(before | after) >= 0.99


def test_flowcharts(data_dir, tmp_path, monkeypatch):
    monkeypatch.setattr(
        practice, "_PAGE_STROKES", 40_000
    )  # to be quick; benchmarks/accuracy.py has the real thing
    export(train(read_lines(data_dir / "flowcharts/train.ndjson.gz"), default())[0], tmp_path)
    found = figures(tmp_path, data_dir / "flowcharts/dev.ndjson.gz")
    assert min(found["recall"], found["precision"]) >= 0.94
    assert found["strokes"] >= 0.975


def test_the_2011_method_reaches_its_papers_best_figure(data_dir, tmp_path):
    succeed(
        "train", data_dir / "nicicon/train.ndjson.gz", "--out", tmp_path, "--preset", "arandjelovic-sezgin"
    )
    assert figures(tmp_path, data_dir / "nicicon/dev.ndjson.gz")["class_mean_accuracy"] >= 0.831


def test_the_2005_method_learns_one_writer_from_ten_examples(data_dir, tmp_path):
    drawings = list(read_lines(data_dir / "mmg/dev.ndjson.gz"))
    own = sorted(
        (drawing for drawing in drawings if drawing.writer == drawings[0].writer), key=lambda d: d.word
    )
    rest = [drawing for index, drawing in enumerate(own) if index % 3]
    succeed(
        "train", write_ink(tmp_path / "few", own[::3]), "--out", tmp_path / "model", "--preset", "jiang-sun"
    )
    assert figures(tmp_path / "model", write_ink(tmp_path / "rest", rest))["accuracy"] >= 0.85

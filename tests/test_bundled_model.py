"""What the bundled model promises: clean shapes by themselves, and real ink, which it was never fitted to."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from sketchd.ink.drawing import TEXT, Drawing
from sketchd.ink.lines import read_lines
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.page.whole import read_page
from sketchd_training.synthesis.curves import stroke_of
from sketchd_training.synthesis.shapes import OUTLINES
from sketching import recognized, succeed, write_ink

FLOWCHART_NAMES = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "connection": "ellipse",
    "terminator": "ellipse",
    "stadium": "ellipse",
}


def ring(sides, turns=1.0):
    return -1j * np.exp(2j * np.pi * turns * np.arange(sides + 1) / sides)


CLEAN = [
    ("arc", [ring(10, 0.5)]),
    ("arrow", [[0, 5], [4 + 0.6j, 5, 4 - 0.6j]]),
    ("check", [[0, 1 + 1j, 3 - 2j]]),
    ("cross", [[0, 1 + 1j], [1, 1j]]),
    (
        "cylinder",
        [
            ring(24).real + 0.3j * ring(24).imag,
            [-1, *(2j - np.cos(turn) + 0.3j * np.sin(turn) for turn in np.linspace(0, np.pi, 12)), 1],
        ],
    ),
    ("diamond", [ring(4)]),
    ("ellipse", [ring(20)]),
    ("hexagon", [ring(6)]),
    ("parallelogram", [[0.7, 3.7, 3 + 1j, 1j, 0.7]]),
    ("pentagon", [ring(5)]),
    ("polyline", [[0, 1, 1 + 1j, 2 + 1j]]),
    ("rectangle", [[0, 1, 1 + 1j, 1j, 0]]),
    ("rectangle", [[0, 2], [2, 2 + 1j], [2 + 1j, 1j], [1j, 0]]),
    ("stadium", [[*(ring(10, 0.5) + 2), *(-ring(10, 0.5) - 2), 2 - 1j]]),
    ("star", [ring(5, 2)]),
    ("triangle", [ring(3)]),
]


def labels_read(model, paths):
    drawing = Drawing([stroke_of(np.array(path, complex)) for path in paths])
    return [symbol.label for symbol in read_page(model, drawing)]


def test_it_has_the_whole_vocabulary_in_five_megabytes(bundled):
    assert set(bundled.all_labels) == {*OUTLINES, TEXT}
    assert sum(path.stat().st_size for path in BUNDLED_MODEL.iterdir()) <= 5_000_000


@pytest.mark.parametrize(("label", "paths"), CLEAN)
def test_a_clean_shape_alone_on_a_page(bundled, label, paths):
    assert labels_read(bundled, paths) == [label]


def test_a_lone_line_at_any_angle(bundled):
    assert [labels_read(bundled, [[0, end]]) for end in ring(36)] == [["line"]] * 37


def test_clean_shapes_in_a_row(bundled):
    row = [np.array(path) + 7 * place for place, (_, paths) in enumerate(CLEAN) for path in paths]
    assert labels_read(bundled, row) == [label for label, _ in CLEAN]


def test_real_shapes_and_doodles(data_dir):
    figures = json.loads(succeed("evaluate", "--json", data_dir / "shapes/dev.ndjson.gz"))
    assert figures["accuracy"] >= 0.97
    assert figures["none_rejected"] >= 0.95


def test_real_flowcharts(data_dir, tmp_path):
    pages = write_ink(tmp_path / "ink", list(read_lines(data_dir / "flowcharts/dev.ndjson.gz"))[::3])
    renames = [f"--rename={old}={new}" for old, new in FLOWCHART_NAMES.items()]
    figures = json.loads(succeed("evaluate", "--json", *renames, pages))
    assert min(figures["recall"], figures["precision"]) >= 0.93
    assert figures["text_as_symbol"] <= 0.005


def test_real_notes(data_dir):
    script = Path(__file__).parents[1] / "benchmarks/notes.py"
    figures = json.loads(
        subprocess.run([sys.executable, script, "notes"], capture_output=True, check=True).stdout
    )
    assert figures["false_per_100_all"] <= 0.2
    assert min(figures["recall"], figures["precision"]) >= 0.87
    assert figures["right_when_sure"] >= 0.94
    assert figures["writing_as_text"] >= 0.98


def test_real_words_and_formulas(bundled, data_dir):
    pages = list(read_lines(data_dir / "writing/dev.ndjson.gz", labels=False))[30::8]
    shapes = [symbol for page in pages for symbol in read_page(bundled, page) if symbol.label != TEXT]
    assert len(shapes) <= 0.004 * sum(len(page.strokes) for page in pages)


@pytest.mark.parametrize("name", ["remarkable2-hello", "remarkable2-taps"])
def test_real_handwriting_and_taps_give_no_shape(data_dir, name):
    (recording,) = (data_dir / "evdev").glob(f"{name}.*")
    (symbols,) = recognized(recording)
    assert {symbol["label"] for symbol in symbols} <= {TEXT}

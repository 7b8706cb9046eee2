"""On real ink, the figures equal those of the scorer that comes with the data."""

import gzip
import json
import random
import subprocess
import sys

import msgspec
import pytest
from typer.testing import CliRunner

from evaluation.cases import found
from sketchd.cli import app
from sketchd.ink.lines import read_lines
from sketchd_training.evaluation.comparison import compare
from sketchd_training.evaluation.figures import MEANINGS, figures_of

AS_SHAPES = ["process=rectangle", "decision=diamond", "connection=ellipse", "line=wire"]


def oracle(data_dir, truth, results, renames=()):
    command = [sys.executable, data_dir.parent / "tools" / "score.py", truth, *renames]
    return json.loads(
        subprocess.run(command, input=results, text=True, capture_output=True, check=True).stdout
    )


def sample(data_dir, name, count, folder):
    with gzip.open(data_dir / name / "dev.ndjson.gz", "rb") as file:
        lines = random.Random(0).sample(list(file), count)
    (folder / "ink.ndjson").write_bytes(b"".join(lines))
    return folder / "ink.ndjson"


def sketchd(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("name", "count", "options", "renames"),
    [
        ("shapes", 400, ["--isolated"], []),
        ("shapes", 400, ["--isolated", "--no-reject"], []),
        ("flowcharts", 4, [], AS_SHAPES),
        ("circuits", 2, [], AS_SHAPES),
    ],
)
def test_evaluate_equals_recognize_piped_to_the_scorer(data_dir, tmp_path, name, count, options, renames):
    ink = sample(data_dir, name, count, tmp_path)
    expected = oracle(data_dir, ink, sketchd("recognize", "--json", *options, ink), renames)
    printed = json.loads(
        sketchd("evaluate", "--json", *options[1:], *(f"--rename={r}" for r in renames), ink)
    )
    assert any(0 < share < 1 for share in expected.values())
    assert {name: printed[name] for name in printed.keys() & MEANINGS.keys()} == expected


def spoiled(drawing, rng):
    """The truth, with every kind of mistake that a recogniser could make."""
    if drawing.symbols is None:
        return [
            found(label, 0)
            for label in rng.choice([[], ["text"], ["arrow"], [drawing.word]])
            if label != "none"
        ]
    reading = []
    for index, symbol in enumerate(drawing.symbols):
        other = rng.choice(drawing.symbols)
        label, strokes, keys = symbol.label, symbol.strokes, {"id": index if symbol.id is None else symbol.id}
        right = found(label, *strokes, source=symbol.source, target=symbol.target, **keys)
        mistakes = [
            [],
            [found(other.label, *strokes, **keys)],
            [found(label, *strokes[: len(strokes) // 2 + 1], **keys)],
            [found(label, *strokes, source=other.id, target=symbol.target, **keys)],
            [right, found(other.label, strokes[-1], id=-1 - index, parts=((strokes[-1], 0, 0),))],
        ]
        reading += rng.choice(mistakes) if rng.random() < 0.2 else [right]
    return reading


@pytest.mark.parametrize(
    ("name", "count", "rename"),
    [
        ("nicicon", 300, {}),
        ("mmg", 300, {}),
        ("shapes", 300, {}),
        ("nicicon-pages", 100, {}),
        ("flowcharts", 84, {"data": "process"}),
        ("circuits", 40, {"NOTBUBBLE": "wire"}),
    ],
)
def test_any_reading_is_scored_as_the_scorer_does(data_dir, tmp_path, name, count, rename):
    ink, rng = sample(data_dir, name, count, tmp_path), random.Random(1)
    pairs = [(drawing, spoiled(drawing, rng)) for drawing in read_lines(ink)]
    results = "\n".join(msgspec.json.encode({"symbols": reading}).decode() for _, reading in pairs)
    expected = oracle(data_dir, ink, results, map("=".join, rename.items()))
    assert figures_of([compare(drawing, reading, rename) for drawing, reading in pairs]) == expected

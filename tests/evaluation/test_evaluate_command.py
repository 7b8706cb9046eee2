import json
import stat
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from evaluation.cases import true
from sketchd.cli import app
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing
from sketchd.ink.lines import format_line
from sketchd_training.evaluation import cross_validation
from sketchd_training.synthesis.shapes import draw_shape
from sketchd_training.train import train


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("ink.ndjson", shapes("ann"))


def shapes(writer, labels=("cross", "ellipse"), each=4):
    rng = np.random.default_rng(list(writer.encode()))
    return [replace(draw_shape(label, rng), writer=writer) for label in labels for _ in range(each)]


def write(name, drawings):
    Path(name).write_text("".join(format_line(drawing) + "\n" for drawing in drawings))


def evaluate(arguments):
    result = CliRunner().invoke(app, ["evaluate", *arguments.split()], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout


def test_a_mixture_with_a_label_that_the_model_lacks():
    ellipse = shapes("bo", ["ellipse"])[0]
    page = Drawing(ellipse.strokes, symbols=[true("ellipse", *range(len(ellipse.strokes)))])
    write("mixed.ndjson", [replace(ellipse, word="ring"), page, ellipse])
    printed = json.loads(evaluate("mixed.ndjson --json"))
    assert (printed["accuracy"], printed["recall"], printed["unknown_labels"]) == (0.5, 1, ["ring"])
    assert "no such label: 'ring'" in evaluate("mixed.ndjson")
    renamed = json.loads(evaluate("mixed.ndjson --json --rename ellipse=ring"))
    assert (renamed["accuracy"], renamed["recall"], renamed["unknown_labels"]) == (1, 1, [])


def test_a_report_is_private_even_where_it_replaces_one_that_was_not():
    write("wrong.ndjson", [*shapes("ann"), replace(shapes("bo")[0], word="star")])
    report = Path("report.html")
    report.touch()
    report.chmod(0o644)
    evaluate("wrong.ndjson --report report.html")
    assert stat.S_IMODE(report.stat().st_mode) == 0o600
    assert "wrong.ndjson:9" in report.read_text(encoding="utf-8")
    assert {path.name for path in Path().iterdir()} == {"ink.ndjson", "wrong.ndjson", "report.html"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("empty.ndjson", "no drawings"),
        ("ink.ndjson bare.ndjson", 'bare.ndjson:1: it has no "word"'),
        ("absent.ndjson --report link.html", "absent.ndjson"),
        ("ink.ndjson --rename cross", "OLD=NEW"),
        ("ink.ndjson --folds 2", "go with --cross-validate"),
        ("ink.ndjson --cross-validate --model m", "no --model"),
        ("ink.ndjson --cross-validate", "two writers"),
        ("ink.ndjson few.ndjson --cross-validate", "fold 1 of 2.*'ann'.*needs 3 examples"),
        ("ink.ndjson --report ink.ndjson", "one of the input files"),
        ("ink.ndjson --report link.html", "one of the input files"),
        ("--report ink.ndjson few.ndjson", "only an .html file"),
        ("ink.ndjson --report absent/report.html", "No such file"),
    ],
)
def test_bad_input_is_one_line_and_harms_no_ink(arguments, cause):
    write("empty.ndjson", [])
    write("bare.ndjson", [Drawing(shapes("ann")[0].strokes)])
    write("few.ndjson", shapes("bo", each=1))
    Path("link.html").symlink_to("ink.ndjson")
    before = Path("ink.ndjson").read_bytes()
    with pytest.raises(SketchdError, match=cause) as raised:
        evaluate(arguments)
    assert "\n" not in str(raised.value)
    assert Path("ink.ndjson").read_bytes() == before


def test_cross_validation_scores_each_writer_with_a_model_that_never_saw_them(monkeypatch, little_practice):
    fitted_to = []

    def watched_train(drawings, preset):
        fitted_to.append({drawing.writer for drawing in drawings})
        return train(drawings, preset)

    monkeypatch.setattr(cross_validation, "train", watched_train)
    # Only Ann draws stars, so no model that reads hers can know them.
    write("ink.ndjson", shapes("ann", ["cross", "ellipse", "star"], 8) + shapes("bo") + shapes("cy"))
    printed = json.loads(
        evaluate("ink.ndjson --cross-validate --folds 2 --preset jiang-sun --no-reject --json")
    )
    assert fitted_to == [{"bo", "cy"}, {"ann"}]
    assert printed["unknown_labels"] == ["star"]
    assert printed["classes"][0].items() >= {"label": "star", "examples": 8, "right": 0}.items()
    writers = printed["writers"]
    assert [(score["writer"], score["drawings"]) for score in writers] == [("ann", 24), ("bo", 8), ("cy", 8)]
    pooled = sum(score["accuracy"] * score["drawings"] for score in writers) / 40
    assert printed["accuracy"] == pytest.approx(pooled, abs=1e-4)
    assert printed["accuracy"] > 0.6

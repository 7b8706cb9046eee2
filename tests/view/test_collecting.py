"""From Collect to a model in use, in Chromium."""

import os
import stat
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

from service.harness import PATIENCE_S, Daemon
from sketchd.ink.lines import read_lines
from view.browsing import draw, ink, running_view
from view.using import button, click, eventually, expect_found, labels

pytestmark = pytest.mark.xdist_group(__name__)  # so that Chromium starts once

PAD = "#collect-pad svg"


@pytest.fixture
def daemon(stack, tab, tmp_path):
    """One of its own, with the view open on it, since training changes its model."""
    daemon = Daemon(stack)
    tab.goto(stack.enter_context(running_view("--collect", tmp_path / "collected.ndjson")).link)
    return daemon


def test_collecting_goes_on_after_a_reload_and_removals_are_seen_and_undone(tab, daemon, tmp_path):
    def saved():
        return [(drawing.word, drawing.writer) for drawing in read_lines(path)]

    path = tmp_path / "collected.ndjson"
    click(tab, "Collect")
    tab.get_by_label("Labels, with commas").fill("tick, dash")
    for prompt in "“tick” (1 of", "“dash” (1 of", "“tick” (2 of":
        expect(tab.locator("#prompt")).to_contain_text(prompt)
        draw(tab, [[(20, 20), (60, 70)]], on=PAD)
        if "dash" in prompt:
            tab.reload()
        expect(tab.locator("#prompt")).to_contain_text(prompt)
        click(tab, "Save and next")
    expect(tab.locator("#prompt")).to_contain_text("“dash” (2 of")
    button(tab, "Take back").dblclick()
    expect(tab.locator("#prompt")).to_contain_text("“tick” (2 of")
    expect(tab.locator("#removed")).to_have_text("Removed 1 drawing of “tick”.")
    assert saved() == [("tick", None), ("dash", None)]
    assert [drawing.strokes[0].xy[-1].tolist() for drawing in read_lines(path)] == [[60, 70]] * 2
    assert stat.S_IMODE(path.stat().st_mode) == 0o600

    tab.get_by_label("Writer").fill("second")
    expect(tab.locator("#tally .count")).to_have_text(["1, 0 by this writer"] * 2)
    expect(button(tab, "Take back")).to_be_disabled()
    tab.locator("#tally .picture").first.dblclick()  # the next label's picture takes its place
    expect(tab.locator("#tally .name")).to_have_text(["tick"])
    for pictures in 2, 3:
        click(tab, "Put back")
        expect(tab.locator("#tally .picture")).to_have_count(pictures)
    assert saved() == [("tick", None), ("dash", None), ("tick", None)]


@pytest.fixture
def drawings():
    """Five of each of two labels, sized for the pad: real if there is real ink, and else synthetic."""
    if not os.environ.get("SKETCHD_DATA"):
        return {
            label: [ink(label, (70, 70), 60 + 2 * n, n / 40) for n in range(5)] for label in ("bolt", "house")
        }

    def in_pad(drawing):
        points = np.concatenate([stroke.xy for stroke in drawing.strokes])
        scale = 100 / np.ptp(points, axis=0).max()
        return [(20 + scale * (stroke.xy[::4] - points.min(axis=0))).tolist() for stroke in drawing.strokes]

    def first_five(label):
        icons = read_lines(Path(os.environ["SKETCHD_DATA"], "nicicon/dev.ndjson.gz"))
        return [in_pad(each) for each in islice((each for each in icons if each.word == label), 5)]

    return {label: first_five(label) for label in ("fire", "person")}


@pytest.fixture
def quick_training(tmp_path, monkeypatch):
    """As `little_practice`, for the process that the view starts."""
    (folder := tmp_path / "site").mkdir()
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "if 'train' in sys.orig_argv:\n"
        "    from sketchd_training.examples import folds\n"
        "    from sketchd_training.practice import pages\n"
        "    folds.FOLDS = 2\n"
        "    pages._MIN_PER_CLASS, pages._MIN_SYMBOLS = 40, 200\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # each worker would load scikit-learn again


@pytest.mark.usefixtures("quick_training")
def test_from_collecting_to_a_model_that_reads_the_board_and_back(tab, daemon, drawings):
    def collect(label, strokes):
        expect(tab.locator("#prompt")).to_contain_text(f"“{label}”")
        count = tab.locator("#tally .picture").count()
        draw(tab, strokes, on=PAD)
        tab.keyboard.press("Enter")
        expect(tab.locator("#tally .picture")).to_have_count(count + 1)

    client, (first, second) = daemon.client(page="view"), drawings
    click(tab, "Collect")
    tab.get_by_label("Also know shapes").uncheck()
    tab.get_by_label("Labels, with commas").fill("mistyped")
    collect("mistyped", drawings[first][0])
    tab.get_by_label("Labels, with commas").fill(f"{first}, {second}")
    for turn in range(4):
        for label in drawings:
            collect(label, drawings[label][turn])
    expect(tab.locator("#readiness")).to_contain_text("'mistyped' has 1")
    expect(button(tab, "Train and use it")).to_be_disabled()
    click(tab.locator("#tally li", has_text="mistyped"), "Remove")
    expect(tab.locator("#readiness")).to_have_text("Enough to train.")

    draw(tab, drawings[first][4])
    button(tab, "Train and use it").dblclick()
    expect(tab.locator("#training:is(.done, .failed)")).to_be_visible(timeout=10_000 * PATIENCE_S)
    expect(tab.locator("#training")).to_contain_text("The new model is in use.")
    click(tab, "Model")
    expect(tab.locator("#model-name")).to_have_text("Running “collected”")
    expect(tab.locator("#model-labels span")).to_have_text([first, second])
    click(tab, "Read the board again with it")
    expect_found(tab, first)
    draw(tab, [np.add(stroke, (400, 200)).tolist() for stroke in drawings[second][4]])
    eventually(lambda: labels(client), [first, second])

    click(tab, "Back to the previous model")
    expect(tab.locator("#model-name")).to_have_text("Running “bundled”")
    expect(tab.locator("#installed .name")).to_have_text(["collected"])
    assert client.status().model.name == "bundled"

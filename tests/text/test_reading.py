"""The real network, through the library and the commands."""

import gzip
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from msgspec.structs import replace

import sketchd
from sketchd.ink.drawing import MAX_SYMBOL_STROKES, Stroke
from sketchd.protocol import SURE_TEXT
from sketchd.text.folder import NETWORK_FILE, SETTINGS_FILE, fetched_folder
from sketching import recognized, refusal, write_ink
from sketching import sketchd as command
from text.lettering import turned, written

BOX = np.array([(-40, -50), (170, -50), (170, 50), (-40, 50), (-40, -50)], float)


@pytest.fixture
def labelled_box(tmp_path):
    return write_ink(tmp_path / "ink.ndjson", [list(map(Stroke, [BOX, *written("update")]))])


@pytest.mark.parametrize("text", ["Start", "read the\nnext value", "2048"])
def test_clear_writing_is_read_and_sure(text_model, text):
    transcript = sketchd.transcribe(written(text), text_model)
    assert transcript.text == text
    assert transcript.confidence >= SURE_TEXT


def test_units_origin_slope_and_slant_do_not_matter(text_model):
    strokes = turned([xy @ ((1, 0), (-0.5, 1)) for xy in written("update the weights")], 8)
    for scale, shift in (1e-6, 0), (1e6, 1e11):
        assert (
            sketchd.transcribe([xy * scale + shift for xy in strokes], text_model).text
            == "update the weights"
        )


def test_ink_that_is_no_writing_is_not_sure(text_model):
    scribble = np.random.default_rng(0).normal(size=(60_000, 2)).cumsum(axis=0)
    assert sketchd.transcribe([], text_model) is None
    assert sketchd.transcribe([[[3, 3]], [[3, 3], [3, 3]]], text_model) is None
    for strokes in [scribble], [[[0, 0]], [[9, 0]]], [[[0, 0], [1e9, 1]]], [[[0, 0], [1e-300, 0]], [[1, 1]]]:
        transcript = sketchd.transcribe(strokes, text_model)
        assert transcript is None or transcript.confidence < SURE_TEXT


def test_only_handwriting_with_no_text_is_read(text_model):
    strokes = [BOX, *written("update")]
    box, words = sketchd.recognize(strokes, text_model=text_model)
    assert (box.text, words.text, words.parent) == (None, "update", box.id)
    typed = replace(words, text="mine", text_confidence=None)
    assert text_model.transcribe([typed], list(map(Stroke, strokes))) == [typed]


def test_bad_arguments_are_named(text_model):
    with pytest.raises(sketchd.InkError, match=str(MAX_SYMBOL_STROKES)):
        sketchd.transcribe([BOX] * (MAX_SYMBOL_STROKES + 1), text_model)
    with pytest.raises(sketchd.ModelError, match="load_text_model"):
        sketchd.recognize([BOX], text_model="folder")
    with pytest.raises(sketchd.ModelError, match="fetch-text"):
        sketchd.load_text_model()


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        (NETWORK_FILE, None, f"it has no {NETWORK_FILE}"),
        (NETWORK_FILE, "<html>", "not a text recogniser"),
        (SETTINGS_FILE, "{", "no list of characters"),
        (SETTINGS_FILE, "PostProcess: {name: DBPostProcess}", "character_dict"),
        (
            SETTINGS_FILE,
            "PostProcess: {character_dict: [0, =, ~]}",
            r"reads 18,708 characters, but .* lists 3",
        ),
    ],
)
def test_a_damaged_folder_is_explained(text_folder, tmp_path, name, content, complaint):
    folder = shutil.copytree(text_folder, tmp_path / "model")
    (folder / name).unlink()
    if content:
        (folder / name).write_text(content)
    with pytest.raises(sketchd.ModelError, match=complaint):
        sketchd.load_text_model(folder)


def test_commands_use_a_fetched_model_unless_told_not_to(text_folder, labelled_box):
    def texts(*options):
        return [symbol.get("text") for symbol in recognized(labelled_box, *options)[0]]

    assert texts() == [None, None]
    assert texts("--text-model", text_folder) == [None, "update"]
    shutil.copytree(text_folder, fetched_folder())
    assert texts() == [None, "update"]
    assert texts("--text-model", "none") == [None, None]


def test_a_bad_model_stops_only_a_command_that_needs_or_names_it(labelled_box):
    assert "fetch-text" in refusal("transcribe")
    fetched_folder().mkdir(parents=True)
    assert f"no {NETWORK_FILE}" in refusal("recognize", labelled_box, "--text-model", fetched_folder())
    result = command("recognize", labelled_box)
    assert (result.returncode, result.stdout.split()[0]) == (0, "rectangle")
    assert "handwriting is not read" in result.stderr


def test_without_the_extra_the_library_works_and_commands_say_what_to_install(tmp_path):
    program = (
        "import sys; sys.modules['PIL'] = None; import sketchd.cli; sketchd.recognize([]); sketchd.cli.main()"
    )
    arguments = [sys.executable, "-c", program, "transcribe", "--text-model", tmp_path]
    assert "pip install '.[text]'" in subprocess.run(arguments, capture_output=True, text=True).stderr


def test_real_words_are_mostly_read_and_seldom_wrong_when_sure(text_model, data_dir):
    path = data_dir / "writing/dev.ndjson.gz"
    with gzip.open(path, "rt") as lines:
        words = [row for row in map(json.loads, lines) if row["kind"] == "word"][::6]
    right, sure = np.zeros((2, len(words)), bool)
    for i, row in enumerate(words):
        if read := sketchd.transcribe([np.transpose(stroke) for stroke in row["drawing"]], text_model):
            right[i], sure[i] = (
                read.text.lower().replace(" ", "") == row["text"].lower(),
                read.confidence >= SURE_TEXT,
            )
    assert right.mean() >= 0.72
    assert sure.mean() >= 0.5
    assert right[sure].mean() >= 0.92

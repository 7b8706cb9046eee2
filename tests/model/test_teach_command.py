"""`sketchd teach --out`, and the model folders that it makes."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from sketchd.ink.drawing import Drawing, TrueSymbol
from sketchd.model.examples import ExampleFolder
from sketchd.model.folder import BUNDLED_MODEL, copy_model, examples_in, load_model
from sketchd.model.teaching import teach_folder
from sketching import hand_drawn, house, pigtail, recognized, refusal, succeed, write_ink


@pytest.fixture
def houses(tmp_path):
    return write_ink(tmp_path / "houses.ndjson", [Drawing(house(), "house")])


def labels_in(model):
    return [example.label for example in examples_in(model)]


def test_it_needs_no_training_library(houses, tmp_path):
    without = "import sys; sys.modules.update(sklearn=None, scipy=None); from sketchd.cli import main; main()"
    subprocess.run([sys.executable, "-c", without, "teach", houses, "--out", tmp_path / "m"], check=True)
    other = write_ink(tmp_path / "other.ndjson", [hand_drawn(house(), seed=3)])
    for mode in [], ["--isolated"]:
        [[symbol]] = recognized("--model", tmp_path / "m", *mode, other)
        assert (symbol["label"], symbol["strokes"]) == ("house", [0, 1, 2])


def test_examples_add_up_without_doubling_and_stay_when_the_model_is_replaced(houses, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    page = Drawing(pigtail() + house(), symbols=[TrueSymbol("pigtail", (0,)), TrueSymbol("text", (1, 2))])
    succeed("teach", houses, "--out", first)
    succeed("teach", houses, write_ink(tmp_path / "page.ndjson", [page]), "--out", first)
    assert labels_in(first) == ["house", "pigtail"]
    succeed("teach", houses, "--label", "home", "--model", first, "--out", second)
    succeed("forget", "house", "--model", second)
    copy_model(BUNDLED_MODEL, second)
    assert load_model(second).taught.labels == ("home", "pigtail")
    assert labels_in(first) == ["house", "pigtail"]


def test_an_example_as_it_was_first_released_still_opens(tmp_path):
    copy_model(BUNDLED_MODEL, tmp_path)
    (tmp_path / "taught").mkdir()
    (tmp_path / "taught/0007.ndjson").write_text(
        '{"drawing":[[[0,4,12],[5,9,0],[0,80,210]]],"word":"tick"}\n'
    )
    assert [example.id for example in examples_in(tmp_path)] == [7]
    assert load_model(tmp_path).taught.labels == ("tick",)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (Drawing(house()), "bad.ndjson:2: it has no label"),
        (Drawing(house() * 11, "town"), "bad.ndjson:2: an example has 1 to 32 strokes, not 33"),
        (Drawing(house(), "text"), "bad.ndjson:2: 'text' has no one shape"),
    ],
)
def test_a_bad_example_is_named_and_nothing_is_written(tmp_path, bad, cause):
    ink = write_ink(tmp_path / "bad.ndjson", [Drawing(house(), "house"), bad])
    assert cause in refusal("teach", ink, "--out", tmp_path / "m")
    assert not (tmp_path / "m").exists()


def test_a_folder_needs_no_hard_links(tmp_path, monkeypatch):
    def as_fat_does(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", as_fat_does)
    teach_folder([Drawing(house(), "house")], None, BUNDLED_MODEL, tmp_path / "m")
    assert labels_in(tmp_path / "m") == ["house"]


def test_writers_at_the_same_time_lose_nothing_and_clear_what_a_crash_left(tmp_path):
    folder = ExampleFolder(tmp_path)
    (tmp_path / ".unfinished").write_text("ink" * 10_000)

    def keep_one(number):
        folder.remove([folder.add(Drawing(house(), "doomed")).path])
        folder.add(Drawing(house(), str(number)))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(keep_one, range(20)))
    assert sorted(int(example.label) for example in folder) == list(range(20))
    assert len(list(tmp_path.iterdir())) == 21  # with the mark of the last id forgotten

"""Named vocabularies and named models, through a real daemon and the commands."""

import json
import shutil
import stat
import subprocess
import sys

import numpy as np
import pytest

from service.harness import code_of, complaint, labels, points, shape, sketchd, until
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.folder import BUNDLED_MODEL, copy_model, examples_in, load_model
from sketchd.pen.files import read_drawings
from sketchd.service.models import install_model, use_model
from sketching import house, pigtail, write_ink

pytestmark = pytest.mark.filterwarnings("ignore::sketchd.errors.TeachingWarning")


def listed():
    """Each installed model's name, and whether it is in use."""
    rows = map(json.loads, sketchd("model", "list", "--json", check=True).stdout.splitlines())
    return {row["name"]: row["in_use"] for row in rows}


@pytest.fixture
def taught_model(tmp_path):
    copy_model(BUNDLED_MODEL, tmp_path / "taught-model")
    examples_in(tmp_path / "taught-model").add(Drawing(house(), "house"))
    return tmp_path / "taught-model"


def test_a_vocabulary_is_used_only_by_the_pages_that_choose_it(start, places):
    first = start()
    plain, mine, both = (first.client(page=name) for name in ("plain", "mine", "both"))
    mine.configure(vocabularies=["gestures"])
    both.configure(vocabularies=["default", "gestures"])
    plain.teach("house", ink=points(house()), vocabulary="gestures")
    plain.teach("pigtail", ink=points(pigtail()))
    found = [
        {"house", "pigtail"} & {*labels(client, house()), *labels(client, pigtail())}
        for client in (plain, mine, both)
    ]
    assert found == [{"pigtail"}, {"house"}, {"house", "pigtail"}]
    assert mine.classify(points(house())).label == "house"
    assert code_of(plain.configure, labels=["house"]) == code_of(plain.forget, "house") == "unknown_label"
    assert [each.word for each in read_drawings(places.taught)] == ["pigtail"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in [places.taught, *places.taught.rglob("*")]} == {
        0o700,
        0o600,
    }

    first.stop()
    client = start().client()
    assert client.status().vocabularies == {"default": {"pigtail": 1}, "gestures": {"house": 1}}
    assert "--vocabulary gestures" in sketchd("examples").stderr
    client.configure(vocabularies=["gestures"], labels=["house"])
    assert labels(client, house()) == ["house"]
    assert "in the vocabulary 'gestures'" in complaint("forget", "house")
    assert sketchd("forget", "house", "--vocabulary", "gestures").stdout == "Forgot 1 example.\n"
    assert labels(client, house()) == []


def test_a_correction_teaches_the_pages_own_vocabulary(daemon):
    client = daemon.client()
    client.configure(vocabularies=["mine"])
    client.correct("blob", strokes=[client.stroke(*shape("ellipse"))], teach=True)
    assert client.status().vocabularies == {"mine": {"blob": 1}}


def test_a_name_is_never_a_path(daemon, places, tmp_path):
    client = daemon.client()
    for name in "../x", "/tmp", "", "Upper", "a\n", "-a", "a" * 65, "bundled":
        assert code_of(client.teach, "house", ink=points(house()), vocabulary=name) == "bad_request"
        assert code_of(client.configure, vocabularies=[name]) == "bad_request"
    assert code_of(client.configure, model="../model") == "bad_request"
    assert code_of(client.configure, model="absent") == "unknown_model"
    assert "not a name" in complaint("model", "install", BUNDLED_MODEL, "--name", "../x")
    assert "reserved" in complaint("model", "install", BUNDLED_MODEL, "--name", "bundled")
    assert "the names are bundled" in complaint("model", "use", "../x")
    ink = write_ink(tmp_path / "ink.ndjson", [Drawing(house(), "house")])
    assert "for the daemon" in complaint("teach", ink, "--out", tmp_path / "m", "--vocabulary", "a")
    assert (client.status().pages, places.model.parent.exists()) == ([], False)


def test_each_page_is_read_by_the_model_that_it_names(daemon, places, other_model):
    sketchd("model", "install", other_model, "--name", "other", check=True)
    plain, named = daemon.client(), daemon.client(page="named")
    assert named.configure(model="bundled").model == "bundled"

    def readings():
        return [client.classify(shape("star")).label for client in (plain, named)]

    assert readings() == ["new star", "star"]
    sketchd("model", "use", "bundled", check=True)
    named.configure(model="other")
    named.stroke(*shape("star"))
    assert (readings(), named.snapshot().symbols[0].label) == (["star", "new star"], "new star")
    assert listed() == {"bundled": True, "other": False}
    shutil.rmtree(places.models / "other")
    assert "the page 'named' needs its model" in complaint("reload")
    assert readings() == ["star", "new star"]


def test_the_config_chooses_for_pens(start, places, other_model, tmp_path):
    install_model(other_model, "other", places)
    places.config.write_text('[page]\nmode = "gesture"\nmodel = "bundled"\nvocabularies = ["mine"]')
    (folder := places.taught / ".vocabularies/mine").mkdir(parents=True)
    write_ink(folder / "0000.ndjson", [Drawing(house(), "house")])
    two_houses = [*house(), *(Stroke(np.add(each.xy, (4, 0))) for each in house())]
    daemon = start("--replay", write_ink(tmp_path / "pen.ndjson", [house(), two_houses]), "--fast")
    *_, committed, rejected = until(daemon.listener("symbol.committed", "gesture."), "gesture.rejected")
    assert (committed.event.label, committed.event.gesture, committed.event.pen) == ("house", True, True)
    assert (rejected.page, rejected.seq) == ("pen:replay", None)
    places.config.write_text('[page]\nmodel = "absent"')
    assert "model in [page]: no model is installed as 'absent'" in complaint("reload")


def test_going_back_leaves_a_models_examples_behind_and_keeps_the_users(daemon, taught_model):
    client = daemon.client()
    client.teach("pigtail", ink=points(pigtail()))
    for model in BUNDLED_MODEL, taught_model, taught_model:
        sketchd("model", "install", model, check=True)
    assert listed() == {"bundled": False, "default": True, "default-1": False}
    assert client.status().taught == {"house": 1, "pigtail": 1}
    assert "model rollback" in complaint("forget", "house")

    assert "out of use: 1" in sketchd("model", "rollback").stdout
    assert (client.status().model.name, client.status().taught) == ("default-1", {"pigtail": 1})
    assert "house" not in labels(client, house())
    sketchd("model", "rollback", check=True)
    assert "no earlier model" in complaint("model", "rollback")
    sketchd("model", "use", "default", check=True)
    assert labels(client, house()) == ["house"]


def test_what_the_last_release_stored_stays_in_use(start, places, other_model):
    """Version 0.2.0 kept one model, with its examples, and one folder of the daemon's own."""
    shutil.copytree(other_model, places.model)
    for folder, label, strokes in (
        (places.model / "taught", "house", house()),
        (places.taught, "pig", pigtail()),
    ):
        folder.mkdir()
        write_ink(folder / "0003.ndjson", [Drawing(strokes, label)])
    client = start().client()
    assert (client.status().model.id, client.status().model.name) == (load_model(other_model).id, "default")
    assert labels(client, house()) + labels(client, pigtail()) == ["house", "pig"]
    assert [(each.id, each.label) for each in client.examples()] == [(3, "pig")]
    sketchd("model", "install", BUNDLED_MODEL, check=True)
    sketchd("model", "rollback", check=True)
    assert client.status().taught == {"house": 1, "pig": 1}
    shutil.rmtree(client.status().model.path)
    assert client.reload().model.name == "bundled"


KILLED_INSTALL = """
import os, sys
from pathlib import Path
from sketchd.places import own_places
from sketchd.service.models import install_model

rename = Path.rename
Path.rename = lambda path, to: os._exit(9) if path.name.startswith(sys.argv[2]) else rename(path, to)
install_model(Path(sys.argv[1]), "killed", own_places())
"""


@pytest.mark.parametrize("unfinished", [".sketchd-", ".installing"])
def test_what_a_killed_install_left_goes_at_the_next_change(places, taught_model, unfinished):
    assert subprocess.run([sys.executable, "-c", KILLED_INSTALL, taught_model, unfinished]).returncode == 9
    assert any(places.models.glob(f"{unfinished}*"))
    use_model("bundled", places)
    assert [path.name for path in places.models.iterdir()] == [".history"]

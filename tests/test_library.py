"""`import sketchd`, as an app uses it."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec
import numpy as np
import pytest

import sketchd
from service.harness import shape, topics
from sketchd.client import PageCopy
from sketchd.ink.drawing import Stroke
from sketchd.service.demo_recording import SHAPES
from sketching import hand_drawn, house, pigtail, write_ink

BOX = [[0, 0], [80, 1], [81, 50], [1, 51], [0, 2]]
DIAGRAM = [points for label in SHAPES for points in shape(label)]


def python(code, **options):
    return subprocess.check_output([sys.executable, "-c", code], text=True, **options)


def filled(**options):
    page = sketchd.Page(**options)
    for points in DIAGRAM:
        page.add(points)
    return page


@pytest.mark.parametrize(("name", "least"), [("library.md", 6), ("editing.md", 2)])
def test_the_manuals_examples_print_what_they_say(tmp_path, name, least):
    manual = (Path(__file__).parents[1] / "docs" / name).read_text()
    code = "\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    promised = re.findall(r"print\(.*  # (.*)", code)
    write_ink(tmp_path / "page.ndjson", [[Stroke.from_points(BOX)]])
    assert python(code, cwd=tmp_path).splitlines() == promised
    assert len(promised) >= least


def test_importing_loads_nothing_heavy_and_using_it_opens_no_socket():
    code = f"""
import os, sys
before, sockets = dict(os.environ), []
sys.addaudithook(lambda event, _: event.startswith("socket.") and sockets.append(event))
import sketchd
print(*{{"numpy", "onnxruntime", "msgspec"}} & sys.modules.keys())
page = sketchd.Page(sketchd.load_model())
page.add({BOX})
page.export("svg"), sketchd.classify([{BOX}]), sketchd.recognize([{BOX}])
print(*{{"evdev", "pyudev", "zmq", "sklearn"}} & sys.modules.keys(), *sockets)
print(*dict(os.environ.items() - before.items()))
"""
    assert (
        python(f"import os; os.environ.pop('ORT_DISABLE_TELEMETRY')\n{code}") == "\n\nORT_DISABLE_TELEMETRY\n"
    )


def test_every_public_name_is_there():
    assert [getattr(sketchd, name).__name__ for name in sketchd.__all__] == sketchd.__all__
    with pytest.raises(AttributeError, match="recognise"):
        _ = sketchd.recognise


@pytest.mark.parametrize(
    "form",
    [
        lambda points: tuple(map(tuple, points)),
        lambda points: np.array(points, np.uint8),
        lambda points: np.array(points, np.float16),
        lambda points: np.array(points, ">f4"),
        lambda points: np.array(points, object),
        lambda points: np.array(list(zip(*points, strict=True)), float).T,
        lambda points: np.array(points[::-1], float).repeat(2, axis=1)[::-1, ::2],
        lambda points: Stroke(np.asfortranarray(points, float)),
    ],
)
def test_any_layout_and_type_of_number_gives_the_same_symbols(form):
    assert sketchd.recognize([form(BOX)]) == sketchd.recognize([BOX]) != []
    assert sketchd.classify(iter([form(BOX)])) == sketchd.classify([BOX])


def test_a_page_keeps_its_own_copy_of_an_array():
    page, points = sketchd.Page(), np.array(BOX, float)
    page.add(points)
    points[:] = 0
    assert page.strokes[0].points == BOX


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([], r"shape \(0,\)"),
        (np.empty((0, 2)), "this has 0"),
        ([0, 0], r"shape \(2,\)"),
        (np.zeros((2, 40)), r"shape \(2, 40\)"),
        ([[0, 0], [1, 1, 1]], "differ in length"),
        ([[0, float("nan")]], "not a number"),
        ([[0, None]], "not a number"),
        ([[0, 1e300]], "between"),
        ([[0, 10**400]], "not a real number"),
        ([["1", "2"]], "not a real number"),
        ([[1j, 2]], "not a real number"),
        (None, "is a NoneType"),
    ],
)
def test_a_bad_stroke_is_one_kind_of_error_that_names_it(points, cause):
    for function in sketchd.recognize, sketchd.classify:
        with pytest.raises(sketchd.InkError, match=f"stroke 1: .*{cause}"):
            function([BOX, points])
    page = sketchd.Page()
    with pytest.raises(sketchd.InkError, match=cause):
        page.add(points)
    assert page.add(BOX) == 0


@pytest.mark.parametrize("ink", [None, 3, "page.ndjson", {"strokes": []}, BOX, [BOX] * 501])
def test_what_is_no_ink_for_one_symbol_is_refused(ink):
    with pytest.raises(sketchd.InkError):
        sketchd.classify(ink)


def test_no_ink_is_no_symbol():
    assert (sketchd.recognize([]), sketchd.classify([])) == ([], None)


def test_a_missing_model_or_file_is_named(tmp_path):
    with pytest.raises(sketchd.ModelError, match="absent"):
        sketchd.load_model(tmp_path / "absent")
    with pytest.raises(sketchd.InkError, match="absent"):
        list(sketchd.read(tmp_path / "absent"))


def test_the_events_add_up_to_the_page_and_come_once_the_edit_is_complete():
    copy = PageCopy()

    def receive(event):
        copy.apply(event)
        if event.topic == "stroke.added" and event.ref == "unwanted":
            page.erase([event.id])

    page = filled(on_event=receive)
    page.add(BOX, ref="unwanted")
    page.correct("star", strokes=np.array([0]))
    page.commit()
    assert list(copy.strokes.values()) == page.strokes
    assert list(copy.symbols.values()) == page.symbols
    assert len(page.strokes) == len(DIAGRAM)


def test_only_idle_lets_time_pass():
    events = []
    page = sketchd.Page(on_event=events.append, settle_ms=100, clear_ms=500)
    page.add(BOX)
    for idle_ms, expected in (99, []), (100, ["symbol.settled"]), (499, []), (500, ["page.cleared"]):
        events.clear()
        page.idle(idle_ms)
        assert topics(events) == expected


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda page: page.configure(mode="doodle"), "bad_request"),
        (lambda page: page.configure(setle_ms=5), "bad_request"),
        (lambda page: page.configure(labels=["teapot"]), "unknown_label"),
        (lambda page: page.add(BOX, ref=1.5), "bad_request"),
        (lambda page: page.erase([0, 99]), "unknown_stroke"),
        (lambda page: page.erase(0), "bad_request"),
        (lambda page: page.correct("star", strokes=[BOX]), "bad_request"),
        (lambda page: page.teach(7, strokes=[0]), "bad_request"),
        (lambda page: page.teach(None, ink=[BOX]), "bad_request"),
        (lambda page: page.correct("star"), "bad_request"),
        (lambda page: page.correct("star", symbol=99), "unknown_symbol"),
        (lambda page: page.correct("", strokes=[0]), "bad_request"),
        (lambda page: page.erase([0], symbols=[99]), "unknown_symbol"),
        (lambda page: page.move([0, 99], [1, 0, 0, 1, 5, 5]), "unknown_stroke"),
        (lambda page: page.move([0], [1, 0, 0, 1]), "bad_request"),
        (lambda page: page.move([0], [1, 2, 2, 4, 0, 0]), "bad_request"),
        (lambda page: page.move([0], [1e300, 0, 0, 1e300, 0, 0]), "bad_stroke"),
        (lambda page: page.move([0], [1, 0, 0, 1, float("nan"), 0]), "bad_stroke"),
        (lambda page: page.transcribe(0, "a box has no text"), "bad_request"),
        (lambda page: page.transcribe(99, "yes"), "unknown_symbol"),
        (lambda page: page.teach("text", strokes=[0]), "bad_request"),
        (lambda page: page.teach("dot", ink=[[[1, 1], [1, 1]]]), "bad_stroke"),
        (lambda page: page.export("pdf"), "bad_request"),
    ],
)
def test_a_refused_edit_changes_nothing(edit, code):
    page = sketchd.Page()
    page.add(BOX)
    before = page.snapshot(), page.settings, page.model
    with pytest.raises(sketchd.RefusedError) as refusal:
        edit(page)
    assert (refusal.value.code, page.snapshot(), page.settings, page.model) == (code, *before)


def test_a_teaching_warning_names_the_apps_own_line():
    with pytest.warns(sketchd.TeachingWarning) as heard:
        sketchd.teach("Star", house())
    with pytest.warns(sketchd.TeachingWarning) as heard_on_page:
        sketchd.Page().teach("Star", ink=house())
    assert {warning.filename for warning in (*heard, *heard_on_page)} == {__file__}


def test_a_snapshot_loads_as_it_is_and_from_json():
    page = filled()
    page.correct("hexagon", strokes=[0])
    page.commit()
    expected = sorted((each.label, each.strokes, each.state) for each in page.symbols)
    for saved in page.snapshot(), json.loads(msgspec.json.encode(page.snapshot())):
        copy = sketchd.Page.load(saved)
        assert copy.strokes == page.strokes
        assert sorted((each.label, each.strokes, each.state) for each in copy.symbols) == expected
    with pytest.raises(sketchd.InkError, match="not a snapshot"):
        sketchd.Page.load({"symbols": []})


@pytest.mark.filterwarnings("ignore::sketchd.TeachingWarning")
def test_teaching_gives_a_new_model_and_leaves_the_others_alone():
    taught, other = sketchd.teach("house", house()), hand_drawn(house(), seed=1)
    assert sketchd.classify(other, taught).label == "house"
    page = sketchd.Page(taught)
    page.teach("pigtail", strokes=[page.add(*pigtail())])
    assert [symbol.label for symbol in page.symbols] == ["pigtail"]
    known = [model.taught.labels for model in (sketchd.load_model(), taught, page.model)]
    assert list(map(set, known)) == [set(), {"house"}, {"house", "pigtail"}]


@pytest.mark.filterwarnings("ignore::sketchd.TeachingWarning")
def test_pages_in_several_threads_share_a_model():
    def draw(shift):
        strokes = [np.array(points) + shift for points in (*DIAGRAM, *(each.xy * 40 for each in house()))]
        return sketchd.recognize(strokes, model), sketchd.classify(strokes[:1], model)

    model, shifts = sketchd.teach("house", house()), range(0, 800, 100)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(draw, shifts)) == list(map(draw, shifts))

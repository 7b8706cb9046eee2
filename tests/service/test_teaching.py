"""Teaching and correcting through a real daemon and the commands."""

import json
import re
import resource
import signal
import stat
import subprocess

import numpy as np
import pytest

from service.harness import (
    NEVER_MS,
    SKETCHD,
    catch_up,
    code_of,
    complaint,
    labels,
    points,
    read,
    reading,
    shape,
    sketchd,
    topics,
    until,
)
from sketchd.errors import TeachingWarning
from sketchd.ink.drawing import Drawing, Stroke, TrueSymbol
from sketchd.pen.files import read_drawings
from sketchd_training.synthesis.curves import curve_of
from sketching import hand_drawn, house, pigtail, write_ink

pytestmark = pytest.mark.filterwarnings("ignore::sketchd.errors.TeachingWarning")


def test_an_example_is_found_at_once_on_an_open_page_and_can_be_forgotten(daemon, places):
    client, subscriber = daemon.client(), daemon.subscriber()
    client.stroke(*shape("ellipse", (300, 0)))
    example = client.teach("house", ink=points(house()))
    assert until(subscriber, "status", lambda message: message.event.taught)[-1].event.taught == {"house": 1}
    for stroke in points(hand_drawn(house(), seed=1)):
        client.stroke(stroke)
    assert reading(client) == [("ellipse", (0,)), ("house", (1, 2, 3))]
    assert "house" in client.status().model.labels
    assert [(each.id, each.ink) for each in client.examples("house")] == [(example, points(house()))]

    assert client.forget("house") == [example]
    assert client.examples() == [file for file in places.taught.iterdir() if file.read_bytes()] == []
    assert "house" not in labels(client, house())


def test_examples_are_private_ink_that_outlives_a_kill_and_a_change_of_model(start, places, other_model):
    first = start()
    first.client().teach("house", ink=points(house()))
    first.process.kill()
    first.process.wait()
    (file,) = places.taught.iterdir()
    assert [stat.S_IMODE(path.stat().st_mode) for path in (places.taught, file)] == [0o700, 0o600]
    assert [(each.word, len(each.strokes)) for each in read_drawings(places.taught)] == [("house", 3)]

    client = start("--model", other_model).client()
    assert labels(client, hand_drawn(house(), seed=2)) == ["house"]
    client.reload()
    assert labels(client, hand_drawn(house(), seed=2)) == ["house"]


def test_a_full_disk_refuses_the_example_and_loses_nothing(daemon, places):
    client = daemon.client()
    kept = client.teach("house", ink=points(house()))
    resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
    assert code_of(client.teach, "pigtail", ink=points(pigtail())) == "storage_failed"
    assert [each.id for each in client.examples()] == [kept]
    assert len(list(places.taught.iterdir())) == 1
    assert labels(client, house()) == ["house"]
    assert client.forget(examples=[kept]) == [kept]


def test_a_damaged_example_costs_only_itself_and_is_not_overwritten(start, places):
    client = start().client()
    client.teach("house", ink=points(house()))
    (places.taught / "0001.ndjson").write_text('{"word": "pig')
    assert client.reload().taught == {"house": 1}
    assert client.teach("pigtail", ink=points(pigtail())) == 2
    assert (places.taught / "0001.ndjson").read_text() == '{"word": "pig'


def test_damaged_examples_are_named_by_a_backup_and_can_be_forgotten(daemon, places):
    client = daemon.client()
    for _ in range(4):
        client.teach("house", ink=points(house()))
    files = sorted(places.taught.glob("*.ndjson"))
    files[0].write_bytes(files[0].read_bytes()[:50])  # its label is lost
    files[1].write_bytes(files[1].read_bytes()[50:])
    client.reload()
    files[2].write_bytes(b"\xff")
    backup = sketchd("examples", "--ink", check=True)
    assert [json.loads(line)["word"] for line in backup.stdout.splitlines()] == ["house"]
    assert re.findall(r"example (\d) is damaged", backup.stderr) == ["0", "1", "2"]

    forgetting = sketchd("forget", "house")
    assert (forgetting.stdout, "--id 0" in forgetting.stderr) == ("Forgot 3 examples.\n", True)
    assert client.forget(examples=[0]) == [0]
    assert not any(places.taught.glob("*.ndjson"))


def test_two_daemons_on_one_folder_forget_the_right_ink_and_all_of_it(start, places):
    first = start().client()
    endpoints = [f"--{name}=ipc://{places.sockets}/other-{name}" for name in ("publish", "control")]
    second = start(*endpoints).client(control=endpoints[1].partition("=")[2])
    old = first.teach("house", ink=points(house()))
    assert second.forget("house") == [old]
    kept = second.teach("pigtail", ink=points(pigtail()))
    assert code_of(first.forget, examples=[old]) == "unknown_example"
    assert first.status().taught == {"pigtail": 1}
    added = first.teach("pigtail", ink=points(pigtail()))
    assert second.forget("pigtail") == [kept, added]
    assert first.examples("pigtail") == []


def test_teaching_strokes_of_the_page_also_relabels_them(daemon):
    client = daemon.client()
    ids = [client.stroke(stroke) for stroke in points(house())]
    client.teach("house", strokes=ids)
    assert reading(client) == [("house", (0, 1, 2))]


def test_a_correction_holds_through_more_ink_and_a_load_and_stores_nothing(daemon, places):
    client, subscriber = daemon.client(), daemon.subscriber()
    client.configure(settle_ms=NEVER_MS)
    client.stroke(*shape("ellipse"))
    (old,) = client.snapshot().symbols
    catch_up(subscriber, client)
    new_id = client.correct("hexagon", symbol=old.id)
    withdrawn, *announced = catch_up(subscriber, client)
    assert (withdrawn.topic, withdrawn.event.id) == ("symbol.withdrawn", old.id)
    assert topics(announced) == ["symbol.provisional", "symbol.settled"]
    assert (announced[-1].event.id, announced[-1].event.corrected) == (new_id, True)

    client.stroke(*shape("ellipse", (100, 0)))
    assert reading(client) == [("ellipse", (1,)), ("hexagon", (0,))]
    client.load(client.snapshot())
    assert reading(client) == [("ellipse", (3,)), ("hexagon", (2,))]
    assert client.correct("none", strokes=[2]) is None
    assert reading(client) == [("ellipse", (3,))]
    assert not places.taught.exists()

    client.correct("blob", strokes=[3], teach=True)
    assert read(client, *shape("ellipse")) == [("blob", (4,))]


def test_bad_teaching_requests_change_nothing(daemon, places):
    client, dot = daemon.client(), [[0, 0]]
    client.stroke(*shape("ellipse"))
    client.commit()
    before = client.snapshot()
    refusals = [
        ("bad_request", "teach", {"label": "a"}),
        ("bad_request", "teach", {"label": "a", "ink": [dot], "strokes": [0]}),
        ("bad_request", "teach", {"label": " ", "ink": [dot]}),
        ("bad_request", "teach", {"label": "text", "ink": [dot]}),
        ("bad_stroke", "teach", {"label": "a", "ink": [dot, []]}),
        ("too_large", "teach", {"label": "a", "ink": [dot] * 33}),
        ("unknown_stroke", "teach", {"label": "a", "strokes": [0, 9]}),
        ("unknown_symbol", "correct", {"label": "line", "symbol": 9}),
        ("committed", "correct", {"label": "line", "symbol": 0, "teach": True}),
        ("unknown_label", "forget", {"label": "ellipse"}),
        ("unknown_example", "forget", {"examples": [0]}),
        ("bad_request", "forget", {}),
    ]
    assert [code_of(client.request, op, **keys) for _, op, keys in refusals] == [each[0] for each in refusals]
    assert client.snapshot() == before
    assert not places.taught.exists()


def test_a_label_that_the_config_needs_is_not_forgotten(daemon, places):
    client = daemon.client()
    client.teach("house", ink=points(house()))
    places.config.write_text('[page]\nlabels = ["house"]')
    client.reload()
    assert code_of(client.forget, "house") == "label_in_use"


def test_the_commands_teach_list_and_forget_in_the_daemon(daemon, tmp_path):
    awkward = "../\x1b[2J"
    ink = write_ink(tmp_path / "ink.ndjson", [Drawing(house(), "house"), Drawing(pigtail(), awkward)])
    assert "2 examples" in sketchd("teach", ink).stdout
    assert sketchd("examples").stdout == "   0  house  (3 strokes)\n   1  ../\\x1b[2J  (1 stroke)\n"
    assert sketchd("examples", "--ink").stdout == ink.read_text()
    assert sketchd("forget", "house").stdout == "Forgot 1 example.\n"
    assert "no example 0" in complaint("forget", "--id", 0)
    assert daemon.client().status().taught == {awkward: 1}


def test_teaching_a_page_passes_over_its_wires_and_can_be_repeated(start, altered_model, tmp_path):
    daemon = start("--model", altered_model(shapeless=("wire",)))
    page = Drawing(pigtail() + house(), symbols=[TrueSymbol("wire", (0,)), TrueSymbol("house", (1, 2, 3))])
    for _ in range(2):
        sketchd("teach", write_ink(tmp_path / "page.ndjson", [page]), check=True)
    assert daemon.client().status().taught == {"house": 1}


def test_a_label_that_is_no_text_is_refused():
    assert "UTF-8" in complaint("forget", "\udcff")


def test_teaching_warns_of_a_like_label_and_of_case_but_still_teaches(daemon, tmp_path):
    client = daemon.client()

    def warnings(label, strokes, **keys):
        return client.request("teach", label=label, ink=points(strokes), **keys)["warnings"]

    assert warnings("house", house()) == warnings("house", hand_drawn(house(), seed=1)) == []
    assert warnings("home", house(), vocabulary="other") == []
    [alike] = warnings("home", house())
    assert "much like 'house'" in alike
    assert "'house' only in case" in warnings("House", pigtail())[0]
    with pytest.warns(TeachingWarning, match="much like 'ellipse'"):
        client.teach("lamp", ink=shape("ellipse"))
    assert warnings("none", house()) == []
    assert client.status().taught == {"house": 2, "home": 1, "House": 1, "lamp": 1, "none": 1}

    twins = write_ink(tmp_path / "twins.ndjson", [Drawing(house(), "a"), Drawing(house(), "b")])
    for where in ("--vocabulary", "twins"), ("--out", tmp_path / "model"):
        [line] = sketchd("teach", twins, *where, check=True).stderr.splitlines()
        assert line.startswith("sketchd: warning: this example of 'b' is much like 'a'")


def test_a_tap_is_not_taught(daemon, places, tmp_path):
    client, skid = daemon.client(page="pen:a"), [[5, 5], [5.5, 5.2]]  # in millimetres, on a pen's page
    assert code_of(client.teach, "dot", ink=[[[5, 5], [5, 5]]]) == "bad_stroke"
    assert code_of(client.teach, "dot", strokes=[client.stroke(skid)]) == "bad_stroke"
    assert code_of(client.correct, "dot", strokes=[0], teach=True) == "bad_stroke"
    tap = write_ink(tmp_path / "tap.ndjson", [Drawing([Stroke.from_points([[5, 5]])], "dot")])
    assert "tap.ndjson:1: this is a mere tap" in complaint("teach", tap)
    assert not places.taught.exists()


def test_the_pen_teaches_its_next_drawings_which_set_off_no_gesture(start, places, tmp_path):
    places.config.write_text('[page]\nmode = "gesture"')
    drawings = [[Stroke(stroke.xy * 40) for stroke in hand_drawn(house(), seed)] for seed in range(3)]
    daemon = start("--replay", write_ink(tmp_path / "pen.ndjson", drawings), "--fast")
    client = daemon.client()
    client.teach_from_pen("house", 2)
    messages = until(daemon.listener("stroke.", "symbol.committed"), "symbol.committed")
    assert (messages[-1].event.label, messages[-1].event.strokes) == ("house", (0, 1, 2))
    assert client.status().lesson.state == "done"
    for example, drawing in zip(client.examples("house"), drawings[:2], strict=True):
        assert np.array(example.ink[0])[:, :2] @ (1, 1j) == pytest.approx(curve_of(drawing[0]))


def test_teach_pen_reports_each_example_and_its_warnings(start, tmp_path):
    start("--replay", write_ink(tmp_path / "pen.ndjson", [house(), house()]), "--fast")
    result = sketchd("teach", "--pen", "Star", "--count", 2, "--vocabulary", "mine", check=True)
    assert result.stdout == "Taught Star: 1 of 2.\nTaught Star: 2 of 2.\n"
    assert result.stderr.count("'star' only in case") == 1
    lines = sketchd("examples", "--ink", "--vocabulary", "mine").stdout.splitlines()
    assert json.loads(lines[1])["word"] == "Star"


def test_a_lesson_stops_when_its_terminal_goes(daemon):
    with subprocess.Popen(
        [*SKETCHD, "teach", "--pen", "house"], stderr=subprocess.PIPE, text=True
    ) as command:
        assert "Draw it 3 times" in command.stderr.readline()
        assert code_of(daemon.client().teach_from_pen, "other") == "busy"
        command.send_signal(signal.SIGHUP)
    assert daemon.client().status().lesson.state == "stopped"


def test_a_lesson_stops_when_its_command_fails(daemon):
    assert sketchd("teach", "--pen", "house", "--publish", "nonsense").returncode == 1
    assert daemon.client().status().lesson.state == "stopped"

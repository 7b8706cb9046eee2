"""Requests and messages, between a real daemon process and real sockets."""

import json
import random
import subprocess
from contextlib import suppress
from itertools import islice

import msgspec
import pytest
import zmq

from pen.pen_scripts import FRAME_MS, as_raw, frames, line
from service.harness import NEVER_MS, PATIENCE_S, catch_up, connect, shape, topics, until
from sketchd import protocol
from sketchd.client import PageCopy
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.ink.lines import format_line, read_lines
from sketchd.protocol import RefusedError
from sketchd.service.demo_recording import SHAPES, write_recording
from sketching import assert_same_reading, oval, polyline, recognized

[STAR], [RECTANGLE] = shape("star"), shape("rectangle")


def printed_symbols(path):
    return msgspec.convert(recognized(path), list[list[protocol.Symbol]])


def assert_daemon_agrees_with_recognize(daemon, drawings, tmp_path):
    (path := tmp_path / "ink.ndjson").write_text("".join(format_line(drawing) + "\n" for drawing in drawings))
    expected = printed_symbols(path)
    assert all(expected)
    subscriber, client = daemon.subscriber(), daemon.client()
    for drawing, symbols in zip(drawings, expected, strict=True):
        for stroke in drawing.strokes:
            client.stroke(stroke.points())
        catch_up(subscriber, client)
        assert_same_reading(subscriber.pages["default"].symbols.values(), symbols)
        client.close_page()


def test_the_daemon_and_recognize_agree_on_links_to_later_shapes(daemon, tmp_path):
    strokes = [polyline(1.2, 4.8), oval(), oval(centre=6)]
    assert_daemon_agrees_with_recognize(daemon, [Drawing(strokes)], tmp_path)
    [[line, left, right]] = recognized(tmp_path / "ink.ndjson")
    assert (line["source"], line["target"]) == (left["id"], right["id"])


def test_the_daemon_and_recognize_agree(daemon, tmp_path):
    strokes = [Stroke.from_points(points) for label in SHAPES for points in shape(label)]
    assert_daemon_agrees_with_recognize(daemon, [Drawing(strokes), Drawing(strokes[::-1])], tmp_path)


def test_the_daemon_and_recognize_agree_on_real_pages(daemon, data_dir, tmp_path):
    drawings = [
        drawing
        for name in ("notes", "flowcharts")
        for drawing in islice(read_lines(data_dir / name / "dev.ndjson.gz"), 3)
    ]
    assert_daemon_agrees_with_recognize(daemon, drawings, tmp_path)


@pytest.mark.parametrize("kind", ["recording", "ink in tiny units"])
def test_a_replay_and_recognize_agree(start, tmp_path, kind):
    write_recording(path := tmp_path / "pen.evemu")
    if kind != "recording":
        strokes = [
            Stroke(Stroke.from_points(points).xy / 1000) for label in SHAPES for points in shape(label)
        ]
        (path := tmp_path / "ink.ndjson").write_text(format_line(Drawing(strokes)))
    listener, copy = start("--replay", path, "--fast").listener("symbol."), PageCopy()
    for message in until(listener, "symbol.settled", lambda message: message.event.label == "star"):
        copy.apply(message.event)
    [expected] = printed_symbols(path)
    assert [symbol.label for symbol in expected] == list(SHAPES)
    assert_same_reading(copy.symbols.values(), expected)


def test_the_wire_format_as_a_plain_zeromq_program_sees_it(daemon, places):
    with connect(zmq.SUB, places.publish) as sub, connect(zmq.DEALER, places.control) as dealer:
        sub.subscribe("")
        topic, body = sub.recv_multipart()
        status = json.loads(body)
        assert (topic, status["v"], "page" in status) == (b"status", 1, False)
        dealer.send_json({"op": "stroke", "points": STAR, "ref": "mine"})
        assert dealer.recv_json() == {"ok": True, "stroke": 0}
        frames = [sub.recv_multipart() for _ in range(4)]
    assert [topic for topic, _ in frames] == [
        b"stroke.added",
        b"symbol.provisional",
        b"page.updated",
        b"symbol.settled",
    ]
    added, provisional, updated, settled = (json.loads(body) for _, body in frames)
    envelope = {"v": 1, "run": status["run"], "page": "default"}
    assert added == envelope | {"seq": status["seq"] + 1, "id": 0, "points": STAR, "ref": "mine"}
    assert updated == envelope | {"seq": status["seq"] + 3, "stroke": 0}
    assert provisional.keys() == {
        *envelope,
        "seq",
        "geometry",
        "id",
        "label",
        "confidence",
        "strokes",
        "bbox",
        "alternatives",
        "state",
    }
    assert settled == provisional | {"seq": status["seq"] + 4, "state": "settled"}


def test_each_subscriber_is_greeted(daemon):
    daemon.listener("symbol.")
    assert daemon.listener("symbol.").receive().topic == "status"


def test_the_live_pen_is_published_without_seq(start, tmp_path):
    write_recording(path := tmp_path / "pen.evemu")
    messages = until(start("--replay", path).listener("pen."), "pen.up")
    down, *moves, _ = (message for message in messages if message.topic != "status")
    assert (down.topic, down.page, down.seq) == ("pen.down", "pen:replay", None)
    assert (down.event.x, down.event.y) == pytest.approx((10, 20), abs=0.5)
    assert set(topics(moves)) == {"pen.moved"}


def test_pages_have_their_own_ink_and_settings(daemon):
    listener, gestures, notes = daemon.listener("symbol.committed"), daemon.client(page="g"), daemon.client()
    assert gestures.configure(mode="gesture", settle_ms=0, labels=["star"]).labels == ("star",)
    assert gestures.configure(labels=None) == protocol.PageSettings("gesture", 0)
    notes.stroke(RECTANGLE)
    gestures.stroke(STAR)
    commit = until(listener, "symbol.committed")[-1]
    assert (commit.page, commit.event.label) == ("g", "star")
    assert (len(gestures.snapshot().strokes), len(notes.snapshot().strokes)) == (0, 1)


def test_an_idle_page_is_cleared_if_asked(daemon):
    listener, client = daemon.listener("symbol.settled", "page.cleared"), daemon.client()
    with pytest.raises(RefusedError):
        client.configure(clear_ms=0)
    client.configure(settle_ms=NEVER_MS, clear_ms=20)
    client.stroke(RECTANGLE)
    assert topics(until(listener, "page.cleared"))[-2:] == ["symbol.settled", "page.cleared"]
    assert client.configure(clear_ms=None).clear_ms is None


def test_snapping_can_be_turned_off(daemon):
    client = daemon.client()
    for snap, rise in (True, 0), (False, 5):
        client.clear()
        assert client.configure(snap=snap).snap == snap
        client.stroke([[0, 0], [50, 2.5], [100, 5]])
        [line] = client.snapshot().symbols
        assert line.geometry.head[1] - line.geometry.tail[1] == pytest.approx(rise, abs=0.01)


def test_a_loaded_page_is_not_announced_as_new_nor_committed_twice(daemon):
    client = daemon.client()
    shaft, _ = shape("arrow")
    client.stroke(shaft, ref="shaft")
    client.commit()
    for points in (STAR, *shape("arrow", (0, 200))):
        client.stroke(points)
    client.commit()
    client.stroke(RECTANGLE, ref=7)
    client.flush()
    saved = client.snapshot()
    client.close_page()

    subscriber = daemon.subscriber()
    assert client.load(saved) == [0, 1, 2, 3, 4]
    loaded = client.snapshot()
    assert loaded.strokes == saved.strokes
    assert [(s.label, s.strokes, s.state) for s in loaded.symbols] == [
        (s.label, s.strokes, s.state) for s in saved.symbols
    ]
    client.commit()
    messages = [message for message in catch_up(subscriber, client) if message.page]
    assert topics(messages) == ["page.loaded", "symbol.committed"]
    assert messages[1].event.label == "rectangle"


def test_the_client_loads_a_page_that_is_too_large_for_one_request(daemon):
    client = daemon.client()
    strokes = [protocol.PageStroke(i, [[i * 50 + x / 7, x / 3] for x in range(80)]) for i in range(600)]
    assert len(msgspec.json.encode(strokes)) > protocol.MAX_REQUEST_BYTES
    client.load(protocol.Snapshot("", 0, strokes, []))
    assert client.snapshot().strokes == strokes


def test_a_committed_symbol_stays_whole_across_the_parts_of_a_load(daemon):
    client = daemon.client()
    dots = [[[i * 100, -900]] for i in range(protocol.MAX_REQUEST_STROKES - 1)]
    client.request("load", strokes=[{"points": points} for points in dots])
    client.commit()
    for points in shape("arrow"):
        client.stroke(points)
    client.commit()
    client.load(client.snapshot())
    shapes = [symbol for symbol in client.snapshot().symbols if symbol.label != "text"]
    assert [(s.label, len(s.strokes), s.state) for s in shapes] == [("arrow", 2, "committed")]


BAD_REQUESTS = [
    ("bad_request", b""),
    ("bad_request", b"\xff\xfe"),
    ("bad_request", b'{"op": "snapshot", "page": "\xff"}'),
    ("bad_request", b'{"op": "stroke", "points": [[NaN, 0]]}'),
    ("bad_request", b'{"x": ' + b"[" * 100_000),
    ("bad_request", [1, 2]),
    ("bad_request", {"points": STAR}),
    ("bad_request", {"op": "stroke"}),
    ("bad_request", {"op": "stroke", "points": [["1", "2"]]}),
    ("bad_request", {"op": "stroke", "points": STAR, "ref": "x" * 257}),
    ("bad_request", {"op": "clear", "paeg": "other"}),
    ("bad_request", {"op": "configure", "page": "", "mode": "gesture"}),
    ("bad_request", {"op": "configure", "mode": "gesture", "settle_ms": -1}),
    ("unknown_op", {"op": "dance"}),
    ("unknown_label", {"op": "configure", "page": "new", "mode": "gesture", "labels": ["unicorn"]}),
    ("unknown_stroke", {"op": "erase", "strokes": [0, 99]}),
    ("unknown_stroke", {"op": "erase", "page": "new", "strokes": [0]}),
    ("bad_stroke", {"op": "stroke", "page": "new", "points": []}),
    ("bad_stroke", {"op": "stroke", "points": [[0, 0], [1, 1, 1]]}),
    ("bad_stroke", {"op": "stroke", "points": [[1e13, 0]]}),
    ("bad_stroke", {"op": "load", "strokes": [{"points": STAR}, {"points": [[0]]}]}),
    ("too_large", {"op": "stroke", "points": [[0, 0]] * (protocol.MAX_REQUEST_POINTS + 1)}),
    ("too_large", {"op": "load", "strokes": [{"points": [[0, 0]]}] * (protocol.MAX_REQUEST_STROKES + 1)}),
    ("too_large", {"op": "erase", "strokes": [0] * (protocol.MAX_REQUEST_STROKES + 1)}),
    ("too_large", b'{"op": "clear"}' + b" " * protocol.MAX_REQUEST_BYTES),
]


def test_a_bad_request_gets_its_code_and_changes_nothing(daemon, places):
    client = daemon.client()
    settings = client.configure(settle_ms=NEVER_MS)
    client.stroke(STAR)
    before = client.snapshot()
    with connect(zmq.REQ, places.control) as socket:
        for code, request in BAD_REQUESTS:
            socket.send(request if isinstance(request, bytes) else json.dumps(request).encode())
            reply = socket.recv_json()
            assert (reply["ok"], reply["code"]) == (False, code), reply
    assert (client.snapshot(), client.configure(), client.status().pages) == (before, settings, ["default"])


def test_odd_ink_is_ordinary(daemon):
    client = daemon.client()
    for points in (
        [[5, 5]],
        [[5, 5, 0]] * 50,
        [[0, 0, 9], [9, 9, 0]],
        [[-1e12, 1e12], [1e12, -1e12]],
        [[0, 0], [5e-324, 1e-300]],
        [[0, 0, -1e18], [1, 1, 1e18]],
        [[x % 97, x % 89] for x in range(protocol.MAX_REQUEST_POINTS)],
    ):
        client.stroke(points)
    assert len(client.snapshot().strokes) == 7
    assert daemon.stop() == ""


def test_pages_are_limited_and_closing_one_frees_its_place(daemon):
    client = daemon.client()
    for number in range(protocol.MAX_PAGES):
        client.request("configure", page=str(number))
    assert client.snapshot().strokes == []
    with pytest.raises(RefusedError) as refusal:
        client.stroke(STAR)
    assert refusal.value.code == "too_many_pages"
    client.request("close", page="0")
    assert client.stroke(STAR) == 0


@pytest.mark.parametrize("seed", range(3))
def test_the_messages_add_up_to_the_snapshot(daemon, seed):
    """With short pauses, so that the daemon's own settling falls between the requests."""
    rng = random.Random(seed)
    listener, client = daemon.listener(""), daemon.client()
    snapshots = []
    for _ in range(400):
        client.page = rng.choice("ab")
        points = rng.choice(shape(rng.choice(list(SHAPES)), (rng.choice([0, 5, 300]), 0)))
        op, keys = rng.choice(
            [
                *[("stroke", {"points": points})] * 12,
                *((op, {}) for op in ("pen_down", "flush", "commit", "undo", "clear", "close")),
                ("erase", {"strokes": [rng.randrange(8)]}),
                ("load", {"strokes": [{"points": points}], "append": rng.random() < 0.5}),
                (
                    "configure",
                    {"mode": rng.choice(["diagram", "gesture"]), "settle_ms": rng.choice([0, 2, 5])},
                ),
            ]
        )
        with suppress(RefusedError):
            client.request(op, **keys)
        snapshots.append((client.page, client.snapshot()))

    copies, seq = {"a": PageCopy(), "b": PageCopy()}, 0
    for page, snapshot in snapshots:
        while seq < snapshot.seq:
            message = listener.receive(PATIENCE_S)
            if message.topic == "gesture.rejected":
                assert message.seq is None
                continue
            seq += 1
            assert message.seq == seq
            if message.page:
                copies[message.page].apply(message.event)
        assert list(copies[page].strokes.values()) == snapshot.strokes
        assert copies[page].symbols == {symbol.id: symbol for symbol in snapshot.symbols}


def test_a_client_that_stops_reading_is_refused_large_replies_until_it_has_caught_up(daemon, places):
    client, listener = daemon.client(), daemon.listener("stroke.")
    client.stroke([[x / 7, x / 3] for x in range(protocol.MAX_REQUEST_POINTS)])
    fitting = protocol.MAX_UNREAD_BYTES // len(msgspec.json.encode(client.snapshot()))
    with zmq.Context.instance().socket(zmq.DEALER) as dealer:
        dealer.rcvhwm, dealer.rcvtimeo, dealer.linger = 1, 1000 * PATIENCE_S, 0
        dealer.connect(places.control)
        for _ in range(2 * fitting):
            dealer.send_json({"op": "snapshot"})
        dealer.send_json({"op": "undo"})
        until(listener, "stroke.erased")
        assert client.snapshot().strokes == []  # others are not refused
        *codes, undone = (msgspec.json.decode(dealer.recv()).get("code") for _ in range(2 * fitting + 1))
        assert (set(codes[:fitting]), codes[-1], undone) == ({None}, "unread_replies", None)
        dealer.send_json({"op": "snapshot"})
        assert dealer.recv_json()["ok"]


def test_a_pen_that_was_never_lifted_leaves_a_page_that_can_be_loaded(start):
    daemon = start("--replay", "-", "--raw", "16", "--fast", stdin=subprocess.PIPE)
    listener, client = daemon.listener("stroke."), daemon.client(page="pen:replay")
    scribble = line(*((10_000 + step % 977, 10_000 + step % 991) for step in range(25_000)))
    daemon.process.stdin.buffer.write(as_raw(frames(*scribble), "<IIHHi"))
    daemon.process.stdin.flush()
    until(listener, "stroke.added", lambda message: message.event.points[-1][2] == 24_999 * FRAME_MS)
    client.load(client.snapshot())
    assert sum(len(stroke.points) for stroke in client.snapshot().strokes) == 25_000


def test_asking_for_settings_opens_no_page(daemon):
    client = daemon.client()
    assert (client.request("settings")["settings"], client.status().pages) == (None, [])
    client.configure(settle_ms=5)
    assert client.request("settings")["settings"]["settle_ms"] == 5
    assert "star" in client.request("settings")["known_labels"]

"""The daemon's memory, against a budget that leaves it little room."""

import json
import os
import re
import select
import subprocess
import tracemalloc
from contextlib import ExitStack
from pathlib import Path

import pytest
import zmq

from pen.pen_scripts import as_raw, frames, line
from service.harness import PEN, catch_up, code_of, connect, shape, stroke, until
from sketchd import protocol
from sketchd.model.disk import locked
from sketchd.page.page import LivePage
from sketchd.protocol import RefusedError
from sketchd.service.budget import FULL_PEN_PAGE_BYTES, MB, WORKING_BYTES
from sketchd.service.config import Config
from sketchd.service.request_socket import FEW_CLIENTS

[STAR] = shape("star")
LONG = [[step / 7, step % 97 / 3, step * 1.1] for step in range(17_000)]  # 0.8 MB of JSON
LOAD = {"op": "load", "strokes": [{"points": LONG}], "symbols": []}


def megabytes(daemon, key):
    return int(re.search(rf"{key}:\s*(\d+)", Path(f"/proc/{daemon.process.pid}/status").read_text())[1]) / 977


@pytest.fixture
def with_room(start, places):
    """Starts a daemon whose budget is so many MB more than it needs when idle."""

    def started(room_mb):
        daemon = start(*PEN, stdin=subprocess.PIPE)
        daemon.budget_mb = max(100, round(megabytes(daemon, "VmRSS") + WORKING_BYTES / MB + room_mb))
        places.config.write_text(f"memory_mb = {daemon.budget_mb}")
        daemon.client().reload()
        return daemon

    return started


def repeat(places, request, times):
    """Returns the last reply."""
    body = json.dumps(request).encode()
    with connect(zmq.REQ, places.control) as socket:
        for _ in range(times):
            socket.send(body)
            reply = socket.recv_json()
    return reply


def can_undo(client):
    return client.request("settings")["history"]["undo"] > 0


def test_the_unit_allows_more_than_the_default_budget():
    unit = (Path(__file__).parents[2] / "systemd/sketchd.service").read_text()
    assert Config().memory_mb < 256 < int(re.search(r"^MemoryMax=(\d+)M$", unit, re.MULTILINE)[1]) < 512


def test_the_daemon_takes_no_huge_pages(daemon):
    assert "THP_enabled:\t0" in Path(f"/proc/{daemon.process.pid}/status").read_text()


def test_history_goes_and_then_a_stalled_subscribers_backlog_and_it_recovers(with_room, places):
    daemon = with_room(12)
    client, stalled = daemon.client(page="edited"), daemon.subscriber()
    client.stroke(STAR)
    daemon.client().configure()
    repeat(places, {"op": "clear"}, 1100)  # its own ZeroMQ takes a thousand messages
    reading = daemon.listener("stroke.", "symbol.", "page.")
    repeat(places, LOAD, 4)
    assert can_undo(client)
    assert repeat(places, LOAD, 50)["ok"]
    assert not can_undo(client)
    assert megabytes(daemon, "VmHWM") < daemon.budget_mb

    # Nothing more is published, so it has to find out for itself.
    until(stalled, "page.loaded", lambda message: message.page == "default" and message.seq is None)
    catch_up(stalled, client)
    assert list(stalled.pages["default"].strokes.values()) == daemon.client().snapshot().strokes
    last = client.snapshot().seq
    seqs = [reading.receive().seq]
    while seqs[-1] < last:
        seqs.append(reading.receive().seq)
    assert seqs == list(range(seqs[0], last + 1))
    assert "hung up on subscribers" in daemon.stop()


def test_pages_are_refused_before_they_crowd_out_a_pen_or_a_snapshot(with_room, places):
    daemon = with_room(FULL_PEN_PAGE_BYTES / MB + 20)
    client, listener = daemon.client(page="0"), daemon.listener("stroke.")
    dots = {"op": "load", "strokes": [{"points": [[0, 0, 0]] * 20_000}] * 2, "symbols": [], "append": True}
    replies = [repeat(places, dots | {"page": str(number)}, 2) for number in range(12)]
    assert (replies[0]["ok"], replies[-1]["code"]) == (True, "out_of_memory")
    assert "memory_mb" in replies[-1]["error"]
    assert "11" not in client.status().pages

    daemon.draw((0, 0), (900, 0))
    assert until(listener, "stroke.added")[-1].page == "pen:replay"
    assert len(client.snapshot().strokes) == 4
    client.close_page()
    assert repeat(places, dots | {"page": "11"}, 1)["ok"]
    assert megabytes(daemon, "VmHWM") < daemon.budget_mb


def test_one_full_page_fits_the_least_budget_and_can_be_saved(with_room, places):
    client = with_room(0).client()
    part = {"op": "load", "strokes": [{"points": [[0, 0]] * 20_000}] * 5, "symbols": [], "append": True}
    assert repeat(places, part, protocol.MAX_PAGE_POINTS // 100_000)["ok"]
    assert code_of(client.stroke, STAR) == "page_full"
    with connect(zmq.REQ, places.control) as socket:
        socket.send_json({"op": "snapshot"})
        assert socket.recv().count(b"[0.0,0.0]") == protocol.MAX_PAGE_POINTS


def test_examples_that_do_not_fit_one_reply_come_one_by_one(with_room, places):
    places.taught.mkdir(parents=True)
    example = json.dumps({"word": "long", "drawing": [list(zip(*LONG, strict=True))]})
    for number in range(12):
        (places.taught / f"{number:04}.ndjson").write_text(example)
    client = with_room(0).client()
    assert code_of(client.request, "examples", label="long") == "out_of_memory"
    assert [(each.id, each.ink) for each in client.examples("long")] == [(n, [LONG]) for n in range(12)]


def test_clients_that_leave_replies_unread_share_the_budget(with_room, places):
    daemon = with_room(10)
    repeat(places, LOAD | {"append": True}, 4)
    client, listener = daemon.client(), daemon.listener("page.cleared")
    with ExitStack() as stack:
        dealers = [stack.enter_context(connect(zmq.DEALER, places.control, rcvhwm=1)) for _ in range(3)]
        for dealer in dealers:  # each stays under its own limit
            client.request("configure", page="marker")
            for _ in range(6):
                dealer.send_json({"op": "snapshot"})
            dealer.send_json({"op": "close", "page": "marker"})
            until(listener, "page.cleared")
            if client.status().counters.refused:
                break
        assert client.status().counters.refused
        assert megabytes(daemon, "VmHWM") < daemon.budget_mb
    assert len(client.snapshot().strokes) == 4


def test_requests_that_are_sent_ahead_take_little_memory(with_room, places):
    daemon = with_room(50)
    with (
        connect(zmq.DEALER, places.control) as dealer,
        dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED) as hang_ups,
    ):
        body = b" " * 60_000_000
        for _ in range(16):
            dealer.send(body, copy=False)
        for _ in range(16):
            assert hang_ups.poll(60_000)
            hang_ups.recv_multipart()
        dealer.disable_monitor()
    with pytest.raises(RefusedError, match="bytes in a request"):
        daemon.client().stroke(LONG * 4)

    for clients, ahead, codes in (1, 60, {None}), (FEW_CLIENTS + 4, 8, {None, "out_of_memory"}):
        with ExitStack() as stack:
            dealers = [stack.enter_context(connect(zmq.DEALER, places.control)) for _ in range(clients)]
            for dealer in dealers:
                dealer.send_json({"op": "status"})
                dealer.recv()
            for turn in range(ahead):
                body = (
                    json.dumps({"op": "configure", "settle_ms": turn})
                    .encode()
                    .ljust(protocol.MAX_REQUEST_BYTES)
                )
                for dealer in dealers:
                    dealer.send(body, copy=False)
            for dealer in dealers:
                replies = [dealer.recv_json() for _ in range(ahead)]
                assert {reply.get("code") for reply in replies} <= codes
                assert all(reply.get("settle_ms", turn) == turn for turn, reply in enumerate(replies))
    assert megabytes(daemon, "VmHWM") < daemon.budget_mb


def test_a_replay_is_not_read_far_ahead_of_a_busy_page(start, places):
    daemon = start(*PEN, stdin=subprocess.PIPE)
    client, pipe = daemon.client(page="pen:replay"), daemon.process.stdin.fileno()
    events = as_raw(frames(*line(*((x, x % 7) for x in range(10_000)))), "<IIHHi")
    taught = client.stroke(STAR)
    places.taught.mkdir(parents=True)
    with connect(zmq.DEALER, places.control) as dealer, locked(places.taught):
        dealer.send_json({"op": "teach", "page": client.page, "label": "mine", "strokes": [taught]})
        written = 0
        while select.select([], [pipe], [], 1)[1]:
            written += os.write(pipe, events[written % len(events) :][: select.PIPE_BUF])
            assert written < 20 * len(events)
        assert not dealer.poll(0)  # so the page was busy all along


def test_a_pages_estimate_is_near_what_it_takes(model):
    def drawn(count):
        page = LivePage(model, protocol.PageSettings(), lambda event: None)
        for number in range(count):
            page.add(stroke(("rectangle", "ellipse", "star")[number % 3], (100 * number, 0)), 0)
        return page

    drawn(6)  # so that what is made once is not counted
    tracemalloc.start()
    try:
        page = drawn(90)
        taken, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    # It is fitted to resident memory, which includes the holes between what is traced.
    assert 1 < (page.bytes_used + page.history.bytes) / taken < 2

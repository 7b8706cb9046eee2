"""Other pages are served during long work. Nothing is timed: the tests look only at what comes first."""

import os
import socket
import subprocess
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import pytest
import zmq

from service.harness import NEVER_MS, PATIENCE_S, PEN, catch_up, connect, shape, stroke, until
from sketchd.client import PageCopy
from sketchd.ink.drawing import Drawing
from sketchd.model.disk import locked
from sketchd.model.examples import MAX_EXAMPLE_STROKES, Example
from sketchd.model.taught import Taught
from sketchd.page.page import LivePage
from sketchd.protocol import PageSettings
from sketchd.service import slices as slices_module
from sketchd.service.queues import Queues
from sketchd.service.slices import Job, Length, Slices

[STAR] = shape("star")
STROKE, SHORT, LONG = Length


def rectangles(count):
    return [{"points": shape("rectangle", (100 * (n % 20), 100 * (n // 20)))[0][::3]} for n in range(count)]


def test_each_sender_keeps_its_order_and_only_shorter_jobs_for_other_pages_interrupt(monkeypatch):
    monkeypatch.setattr(slices_module, "SLICE_S", 0)
    jobs = {
        "a1": Job(LONG, "big"),
        "a2": Job(STROKE, "small"),  # behind its sender's long job
        "b1": Job(STROKE, "big"),  # for the busy page
        "c1": Job(LONG, "other"),
        "d1": Job(SHORT, "small"),
        "e1": Job(SHORT, "third"),  # not inside d1, which is no longer
        "f1": Job(STROKE, "fourth"),
    }
    log = []

    def do(name):
        log.append(f"({name}")
        for _ in range(5):
            slices.between()
        log.append(")")

    slices = Slices(lambda: queues.serve_one())
    queues = Queues(slices, jobs.get, do)
    for name in jobs:
        queues.add(name[0], name)
    while queues.serve_one():
        pass
    assert "".join(log) == "(a1(d1(f1))(e1))(b1(a2))(c1)"


def test_work_that_is_set_aside_raises_its_error_in_the_main_thread():
    slices = Slices()
    with slices.doing(Job(LONG)), pytest.raises(ZeroDivisionError):
        slices.aside(lambda: 1 / 0)
    assert slices.may_start(Job(LONG))


def test_strokes_for_other_pages_overtake_a_long_load_and_the_rest_wait_their_turn(start, places):
    daemon = start(*PEN, stdin=subprocess.PIPE)
    listener, busy, other = (
        daemon.listener("stroke.", "symbol.", "page."),
        daemon.client(),
        daemon.client(page="o"),
    )
    busy.configure(settle_ms=NEVER_MS)
    busy.stroke(STAR)
    with connect(zmq.DEALER, places.control) as dealer:
        dealer.send_json({"op": "load", "strokes": rectangles(200)})
        dealer.send_json({"op": "stroke", "page": "after", "points": STAR})
        messages = until(listener, "page.cleared")  # the load has begun
        other.stroke(STAR)
        assert other.undo() == 0
        daemon.draw((0, 0), (900, 0))
        snapshot = busy.snapshot()
        assert [set(dealer.recv_json()) for _ in range(2)] == [{"ok", "strokes"}, {"ok", "stroke"}]
    messages += until(listener, "page.updated", lambda message: message.page == "after")

    inked = [message.page for message in messages if message.topic in ("stroke.added", "page.loaded")]
    assert inked == ["default", "o", "pen:replay", "default", "after"]
    assert [message.seq for message in messages] == list(range(messages[0].seq, messages[-1].seq + 1))
    copy = PageCopy()
    for message in messages:
        if message.page == "default" and message.seq <= snapshot.seq:
            copy.apply(message.event)
    assert (len(snapshot.strokes), list(copy.strokes.values())) == (200, snapshot.strokes)


def test_a_pens_ink_for_a_busy_page_comes_after_the_edit(start, places):
    daemon = start(*PEN, stdin=subprocess.PIPE)
    subscriber, client = daemon.subscriber(), daemon.client(page="pen:replay")
    client.stroke(STAR)
    with connect(zmq.DEALER, places.control) as dealer:
        dealer.send_json({"op": "load", "page": client.page, "strokes": rectangles(100)})
        until(subscriber, "page.cleared")
        daemon.draw((0, 0), (900, 0))
        assert until(subscriber, "stroke.added")[-1].event.id == 1 + max(dealer.recv_json()["strokes"])
    catch_up(subscriber, client)
    assert list(subscriber.pages[client.page].strokes.values()) == client.snapshot().strokes


@pytest.fixture
def notices(places):
    """What systemd is told. A thread reads them, since a daemon waits if they are left unread."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(places.config.with_name("notify")))
        told = SimpleQueue()
        reader = Thread(target=lambda: [told.put(notice) for notice in iter(lambda: systemd.recv(99), b"")])
        reader.start()
        yield told
        systemd.shutdown(socket.SHUT_RDWR)
        reader.join()


def test_strokes_and_the_watchdog_are_served_while_the_disk_holds_up_a_request(notices, start, places):
    systemd = {"NOTIFY_SOCKET": str(places.config.with_name("notify")), "WATCHDOG_USEC": "100000"}
    client = start(env=os.environ | systemd).client()
    places.taught.mkdir(parents=True)

    def assert_served_during(**request):
        requests = client.status().counters.requests
        dealer.send_json(request)
        while client.status().counters.requests == (requests := requests + 1):
            pass  # until it has begun
        client.stroke(STAR)
        for _ in range(notices.qsize() + 3):
            assert notices.get(timeout=PATIENCE_S) in (b"READY=1", b"WATCHDOG=1")
        assert not dealer.poll(0)

    with connect(zmq.DEALER, places.control) as dealer:
        for request in {"op": "teach", "ink": [STAR]}, {"op": "forget"}:
            with locked(places.taught):
                assert_served_during(**request, label="mine")
            assert dealer.recv_json()["ok"]
        os.mkfifo(places.config)
        assert_served_during(op="reload")
        places.config.write_text("")
        assert dealer.recv_json()["ok"]


def test_every_large_edit_offers_slices_all_along(model):
    """At least one for each stroke that it touches."""
    count, offers = 200, []
    page = LivePage(model, PageSettings(), lambda event: None, between_slices=lambda: offers.append(1))
    for number in range(count):
        page.add(stroke("rectangle", (100 * (number % 20), 100 * (number // 20))), 0)
    ids = list(range(count))
    edits = {
        "move": lambda: page.move(ids, (1, 0, 0, 1, 5, 5), 0),
        "undo": lambda: page.undo(0),
        "redo": lambda: page.redo(0),
        "correct": lambda: page.correct(ids, "star", 0),
        "undo the correction": lambda: page.undo(0),
        "erase": lambda: page.erase(ids, 0),
        "undo the erasing": lambda: page.undo(0),
        "commit": page.commit,
        "clear": page.clear,
    }
    for name, edit in edits.items():
        offers.clear()
        edit()
        assert len(offers) >= count, name


def test_a_long_example_does_not_make_erasing_slow(model, monkeypatch):
    """Cost is counted in the strokes that are compared with examples."""
    row = [stroke(("rectangle", "ellipse", "star")[number % 3], (100 * number, 0)) for number in range(80)]
    page = LivePage(model, PageSettings(), lambda event: None)
    ids = [page.add(each, 0) for each in row]
    example = Example(Path(), Drawing(row[:MAX_EXAMPLE_STROKES][::-1], "long"))
    page.use(replace(model, taught=Taught().plus([example], "strokes")))
    compared, likeness = [], Taught.likeness
    monkeypatch.setattr(
        Taught, "likeness", lambda self, groups: compared.append(groups.sizes.sum()) or likeness(self, groups)
    )

    def cost(edit, what):
        compared.clear()
        edit(what, 0)
        return sum(compared)

    drawing = cost(page.add, stroke("star", (0, 500)))
    assert 0 < cost(page.erase, [40]) <= MAX_EXAMPLE_STROKES * drawing  # for the runs that span the gap
    scattered = ids[1::6]
    for each in scattered:  # so that erasing it leaves a stroke to be read again
        page.correct([each, each + 1], "pair", 0)
    assert 0 < cost(page.erase, scattered) <= drawing

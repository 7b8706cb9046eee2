"""Recovery from gaps and restarts, against a real daemon."""

import os
import select
import signal
import socket

import pytest

from service.harness import NEVER_MS, PATIENCE_S, catch_up, free_endpoints, shape, topics, until
from sketchd import places as places_module
from sketchd.client import Client, Subscriber, UnreachableError
from sketchd.places import Places, find_places, is_vacant
from sketchd.protocol import SUBSCRIBER_BACKLOG

[STAR], [RECTANGLE], [TRIANGLE] = shape("star"), shape("rectangle"), shape("triangle")


def overflow_every_backlog(client):
    """The daemon's, the subscriber's and the kernel's. A long name fills the last with few messages."""
    page = "x" * 500
    client.request("configure", page=page)
    for _ in range(2 * SUBSCRIBER_BACKLOG):
        client.request("clear", page=page)


def commits(messages):
    return [message.event.label for message in messages if message.topic == "symbol.committed"]


def assert_in_step(subscriber, client):
    snapshot, copy = client.snapshot(), subscriber.pages[client.page]
    assert (list(copy.strokes.values()), list(copy.symbols.values())) == (snapshot.strokes, snapshot.symbols)


def test_a_newcomer_gets_the_page_but_not_its_old_commits(daemon):
    client = daemon.client()
    client.stroke(STAR)
    client.commit()
    subscriber = daemon.subscriber()
    assert commits(catch_up(subscriber, client)) == []
    assert_in_step(subscriber, client)


def test_a_stalled_subscriber_holds_nobody_up_and_recovers_by_itself(daemon):
    stalled, client = daemon.subscriber(), daemon.client()
    client.stroke(STAR)
    client.commit()
    overflow_every_backlog(client)
    client.stroke(RECTANGLE)
    client.commit()
    # Nothing more is published, so the subscriber has to find out for itself.
    messages = until(stalled, "page.loaded", lambda message: message.page == "default")
    assert commits(messages + catch_up(stalled, client)) == ["star"]
    assert_in_step(stalled, client)


def test_a_stalled_subscriber_cannot_keep_the_daemon_from_stopping(daemon):
    daemon.listener("")
    overflow_every_backlog(daemon.client())
    daemon.stop()


def test_a_gesture_that_arrives_during_recovery_is_delivered_once(start):
    first = start()
    subscriber = first.subscriber()
    first.client().stroke(RECTANGLE)
    until(subscriber, "symbol.settled")
    first.process.kill()
    first.process.wait()

    client = start().client()
    subscriber._listener.wait_until_live(PATIENCE_S)  # it has reconnected, but has not read its greeting
    client.configure(mode="gesture", settle_ms=NEVER_MS)
    client.stroke(STAR)
    client.flush()
    client.stroke(TRIANGLE)
    messages = until(subscriber, "page.loaded", lambda message: message.event.strokes)
    assert commits(messages + catch_up(subscriber, client)) == ["star"]
    assert_in_step(subscriber, client)


def test_a_restart_empties_the_copy(start):
    first = start()
    subscriber = first.subscriber()
    first.client().stroke(STAR)
    run = until(subscriber, "page.updated")[-1].run
    first.stop()
    start()
    assert "page.cleared" in topics(until(subscriber, "status", lambda message: message.run != run))
    assert subscriber.pages == {}


def test_a_late_reply_is_not_taken_for_the_next(daemon):
    with Client(timeout=2) as client:
        client.status()
        daemon.process.send_signal(signal.SIGSTOP)
        os.waitpid(daemon.process.pid, os.WUNTRACED)
        with pytest.raises(UnreachableError):
            client.status()
        daemon.process.send_signal(signal.SIGCONT)
        assert client.snapshot().strokes == []


def test_with_no_daemon_the_client_says_so_and_keeps_nothing_for_later(start, places):
    with pytest.raises(UnreachableError, match="no daemon answers"):
        Subscriber(places.publish, places.control, timeout=0.05)
    with Client(places.control, timeout=0.05) as early:
        with pytest.raises(UnreachableError, match="no daemon answers"):
            early.stroke(STAR)
        assert start().listener("stroke.").receive(PATIENCE_S).event.counters.strokes == 0


def test_clients_prefer_the_users_own_daemon_to_the_system_service(start, places, tmp_path, monkeypatch):
    system = Places.under(tmp_path, tmp_path, tmp_path)
    monkeypatch.setattr(places_module, "SYSTEM", system)
    monkeypatch.setattr(places_module, "SYSTEM_UNIT", tmp_path / "sketchd.service")
    assert find_places() == places
    system.sockets.mkdir()
    assert find_places() == system
    daemon = start()
    assert find_places() == places
    daemon.process.kill()
    daemon.process.wait()
    assert find_places() == system


def test_clients_follow_endpoints_that_the_config_moves(start, places, tmp_path, monkeypatch):
    monkeypatch.setattr(places_module, "SYSTEM", Places.under(tmp_path, tmp_path, tmp_path))
    places_module.SYSTEM.sockets.mkdir()
    publish, control = f"ipc://{places.config.parent}/moved", free_endpoints()[0]
    places.config.write_text(f'publish = "{publish}"\ncontrol = "{control}"')
    assert find_places() == places_module.SYSTEM
    daemon = start()
    assert (daemon.listener().endpoint, daemon.client().endpoint) == (publish, control)
    assert daemon.subscriber().receive().topic == "status"


@pytest.mark.parametrize("config", ['control = "ipc:///elsewhere"', "control = 5", "control = "])
def test_an_edited_config_does_not_hide_a_running_daemon(places, config):
    places.sockets.mkdir(parents=True)
    places.config.write_text(config)
    with socket.create_server(str(places.sockets / "control"), family=socket.AF_UNIX):
        assert places.control == f"ipc://{places.sockets}/control"


def test_looking_for_a_daemon_does_not_wake_it(places):
    path = places.config.with_name("socket")
    with socket.create_server(str(path), family=socket.AF_UNIX) as server:
        assert not is_vacant(f"ipc://{path}")
        assert select.select([server], [], [], 0)[0] == []
    assert is_vacant(f"ipc://{path}")

"""The process, its guards and its daemon, with no browser."""

import asyncio
import base64
import json
import os
import signal
import socket
import stat
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import aiohttp
import psutil
import pytest

from service.harness import PATIENCE_S, Daemon, until
from sketchd.client import Listener
from sketchd.places import is_vacant, own_places
from sketchd.protocol import MAX_PAGES
from view.browsing import boards_folder, running_view, view_command
from view.using import eventually


def converse(link, *asks, protocol=None, headers=None):
    """The first news, and then the reply to each of `asks`. Or else the status of the refusal."""
    address, token = link.split("#")

    async def talk():
        options = {"protocols": [token] if protocol is None else protocol, "headers": headers}
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{address}socket", **options) as ws,
        ):
            heard = [await ws.receive_json()]
            for ask in asks:
                await ws.send_json(ask)
                while isinstance(reply := await ws.receive_json(), list):
                    pass
                heard.append(reply)
            return heard

    try:
        return asyncio.run(talk())
    except aiohttp.WSServerHandshakeError as refusal:
        return refusal.status


def dot(x, y):
    return {"ask": "draw", "stroke": {"ref": f"{x} {y}", "points": [[x, y]]}}


def points_on(client):
    return [stroke.points for stroke in client.snapshot().strokes]


def test_only_its_own_page_with_the_token_gets_in_and_sees_no_other_app(stack):
    daemon = Daemon(stack)
    daemon.client(page="diary").stroke([[1, 2]])
    view = stack.enter_context(
        running_view(command=[sys.executable, "-m", "sketchd", "view", "--no-browser"])
    )
    link = urlsplit(view.link)
    bound = [each.laddr for each in psutil.Process(view.pid).net_connections() if each.status == "LISTEN"]
    assert bound == [("127.0.0.1", link.port)]
    for protocol in [], ["wrong"], [link.fragment[:-1]]:
        assert converse(view.link, protocol=protocol) == 403
    for headers in (
        {"Host": f"site.invalid:{link.port}"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ):
        assert converse(view.link, headers=headers) == 403

    news, *refusals, accepted = converse(
        view.link,
        {"ask": "daemon", "op": "clear", "page": "diary"},
        {"ask": "daemon", "op": "clear", "keys": {"page": "diary"}},
        {"ask": "daemon", "op": "reload"},
        {"ask": "download", "page": "diary", "format": "svg"},
        {"ask": "collect", "writer": "", "label": "dot", "ink": [[]]},
        {"ask": "open_board", "name": "../collected.ndjson"},
        {"ask": "use_model", "name": "--help"},
        "nonsense",
        dot(0, 0),
    )
    assert "page.loaded" not in [message["topic"] for message in news]
    assert [reply["ok"] for reply in refusals] == [False] * 8
    assert accepted == {"ok": True}
    assert points_on(daemon.client(page="view")) == [[[0, 0]]]
    view.terminate()
    assert view.wait(PATIENCE_S) == 0
    assert link.fragment not in view.stderr.read()
    assert daemon.client().status().pages == ["diary"]  # a daemon that was there is left, without the board


def test_the_browser_gets_a_private_file_and_not_the_token(stack, tmp_path, monkeypatch):
    os.mkfifo(told := tmp_path / "told")
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$@" > {told}')
    browser.chmod(0o700)
    monkeypatch.setenv("BROWSER", str(browser))
    view = stack.enter_context(running_view(command=view_command()))
    doorway = Path(told.read_text().strip().removeprefix("file://"))
    assert view.link in doorway.read_text()
    assert stat.S_IMODE(doorway.parent.stat().st_mode) == 0o700
    view.send_signal(signal.SIGINT)
    assert view.wait(PATIENCE_S) == 0
    assert not doorway.exists()
    assert is_vacant(own_places().control)


def test_its_own_daemon_is_revived_and_ends_when_the_view_is_killed(stack):
    view = stack.enter_context(running_view())
    listener = stack.enter_context(Listener([]))
    first_run = listener.receive(PATIENCE_S).run
    psutil.Process(view.pid).children()[0].kill()
    until(listener, "status", lambda message: message.run != first_run)
    view.kill()
    view.communicate(timeout=PATIENCE_S)  # the daemon holds the other end of standard error
    assert is_vacant(own_places().control)


@pytest.mark.parametrize("cause", ["already in use", ".ndjson", "unknown key 'colour'"])
def test_a_bad_start_names_its_cause(stack, cause):
    port = stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
    own_places().config.write_text("colour = 1")
    arguments = {"already in use": ["--port", port], ".ndjson": ["--collect", "ink.gz"]}.get(cause, [])
    result = subprocess.run(view_command(*arguments), capture_output=True, text=True, timeout=PATIENCE_S)
    assert (result.returncode, result.stdout) == (1, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_it_finds_a_daemon_whose_config_moves_the_endpoints(stack):
    places = own_places()
    moved = {name: f"ipc://{places.sockets}/moved-{name}" for name in ("publish", "control")}
    places.config.write_text("".join(f'{name} = "{endpoint}"\n' for name, endpoint in moved.items()))
    client = Daemon(stack).client(control=moved["control"], page="view")
    command = [sys.executable, "-m", "sketchd", "view", "--no-browser"]
    view = stack.enter_context(running_view(command=command))
    converse(view.link, dot(0, 0))
    assert len(client.snapshot().strokes) == 1


def opening(name, text, **keys):
    return {"ask": "open_file", "name": name, "data": base64.b64encode(text.encode()).decode(), **keys}


def test_what_cannot_be_done_is_said_plainly_and_leaves_the_board(stack):
    client = Daemon(stack).client(page="view")
    view = stack.enter_context(running_view())
    client.stroke([[1, 2], [30, 40]])
    unsound = {"sketchd_board": 1, "strokes": [{"id": 0, "points": []}], "symbols": []}
    causes = {
        "../my notes.ndjson:1: ": opening("../my notes.ndjson", '{"drawing": [[[1], []]]}'),
        "photo.png is not an ink or note file": opening("photo.png", "\x89PNG\0"),
        "has no pen strokes": opening("empty.ndjson", ""),
        "more ink than a board holds": opening("a.ndjson", json.dumps({"drawing": [[[0], [0]]] * 10_001})),
        "from a later version": opening("a.json", '{"sketchd_board": 2}'),
        "one point or more": opening("a.json", json.dumps(unsound)),
        "empty or too long": {"ask": "daemon", "op": "teach", "keys": {"label": "", "strokes": [0]}},
        "no longer on the page": {"ask": "daemon", "op": "erase", "keys": {"strokes": [99]}},
    }
    _, *refusals, listed = converse(view.link, *causes.values(), {"ask": "boards"})
    for cause, refusal in zip(causes, refusals, strict=True):
        assert cause in refusal["error"]
    assert listed["boards"] == []
    assert points_on(client) == [[[1, 2], [30, 40]]]


def kept_points(name="open-1.json"):
    path = boards_folder() / name
    return [stroke["points"] for stroke in json.loads(path.read_text())["strokes"]] if path.exists() else []


def test_a_second_view_and_another_users_have_boards_of_their_own(stack, tmp_path, monkeypatch):
    daemon = Daemon(stack)
    first, second = (stack.enter_context(running_view()) for _ in range(2))
    with monkeypatch.context() as another_user:
        another_user.setenv("XDG_DATA_HOME", str(tmp_path))
        third = stack.enter_context(running_view())
    for view, x in (first, 1), (second, 2), (third, 3):
        converse(view.link, {"ask": "daemon", "op": "clear"}, dot(x, 0))
    eventually(lambda: (kept_points(), kept_points("open-2.json")), ([[[1, 0]]], [[[2, 0]]]))
    assert converse(first.link, {"ask": "boards"})[1]["boards"] == []
    second.terminate()
    assert second.wait(PATIENCE_S) == 0
    [left] = converse(first.link, {"ask": "boards"})[1]["boards"]
    assert (kept_points(), kept_points(left["name"])) == ([[[1, 0]]], [[[2, 0]]])
    assert daemon.client().status().pages == ["view", "view-3"]
    modes = {stat.S_IMODE(path.stat().st_mode) for path in boards_folder().iterdir()}
    assert (stat.S_IMODE(boards_folder().stat().st_mode), modes) == (0o700, {0o600})


@pytest.mark.parametrize("rest", [b'[{"id": 0, "poi', b'[{"id": 0, "points": []}], "symbols": []}'])
def test_a_damaged_board_is_set_aside(stack, rest):
    boards_folder().mkdir(parents=True)
    (boards_folder() / "open-1.json").write_bytes(damaged := b'{"sketchd_board": 1, "strokes": ' + rest)
    view = stack.enter_context(running_view())
    news, _ = converse(view.link, dot(1, 2))
    view.terminate()  # at once, so the stroke is saved only on the way out
    assert view.wait(PATIENCE_S) == 0
    [aside] = boards_folder().glob("damaged-*")
    assert (aside.read_bytes(), kept_points()) == (damaged, [[[1, 2]]])
    assert [str(aside) in each["problem"] for each in news if each["topic"] == "view.damage"] == [True]


def test_ink_that_no_daemon_has_taken_outlasts_the_view_and_is_added_once(stack):
    daemon, view = Daemon(stack), stack.enter_context(running_view())
    converse(view.link, dot(1, 0))
    eventually(kept_points, [[[1, 0]]])
    daemon.stop()
    eventually(lambda: {"topic": "view.daemon", "online": False} in converse(view.link)[0])
    undo, ink = {"ask": "daemon", "op": "undo"}, {"ask": "download", "page": "view", "format": "ndjson"}
    *_, downloaded = converse(view.link, dot(2, 0), dot(3, 0), undo, ink)
    assert json.loads(downloaded["document"])["drawing"] == [[[1], [0]], [[2], [0]]]
    converse(view.link, dot(1, 0))  # as if the daemon had taken it, but ended before it could answer
    view.terminate()
    assert view.wait(PATIENCE_S) == 0

    link = stack.enter_context(running_view()).link
    converse(link, dot(1e99, 0), dot(4, 0))  # one that can never be taken does not hold up the next
    eventually(kept_points, [[[1, 0]], [[2, 0]], [[4, 0]]])
    eventually(lambda: "waiting" not in (boards_folder() / "open-1.json").read_text())


def test_a_board_waits_for_a_daemon_that_has_no_room(stack):
    client = Daemon(stack).client()
    for number in range(MAX_PAGES):
        client.request("configure", page=f"app-{number}")
    boards_folder().mkdir(parents=True)
    kept = {"sketchd_board": 1, "strokes": [{"id": 0, "points": [[1, 2]]}], "symbols": []}
    (boards_folder() / "open-1.json").write_text(json.dumps(kept))
    [news] = converse(stack.enter_context(running_view()).link)
    assert any("comes back when one is closed" in each.get("problem", "") for each in news)
    client.request("close", page="app-0")
    eventually(lambda: [stroke.points for stroke in client.snapshot("view").strokes], [[[1, 2]]])

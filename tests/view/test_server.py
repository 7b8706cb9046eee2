"""The process, its guards and its daemon, with no browser."""

import asyncio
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
from view.browsing import running_view, view_command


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
        "nonsense",
        {"ask": "daemon", "op": "stroke", "keys": {"points": [[0, 0]]}},
    )
    assert "page.loaded" not in [message["topic"] for message in news]
    assert [reply["ok"] for reply in refusals] == [False] * 6
    assert accepted == {"ok": True, "stroke": 0}
    view.terminate()
    assert view.wait(PATIENCE_S) == 0
    assert link.fragment not in view.stderr.read()
    assert len(daemon.client(page="diary").snapshot().strokes) == 1  # and a daemon that was there is left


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
    converse(view.link, {"ask": "daemon", "op": "stroke", "keys": {"points": [[0, 0]]}})
    assert len(client.snapshot().strokes) == 1

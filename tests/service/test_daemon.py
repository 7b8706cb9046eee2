"""Starting, stopping and reloading."""

import os
import signal
import socket
import struct
import subprocess
import sys
from pathlib import Path

import pytest

from service.harness import NEVER_MS, PATIENCE_S, catch_up, complaint, shape, topics, until
from sketchd.pen import codes
from sketchd.protocol import RefusedError

[STAR] = shape("star")


def label_of_a_star(client):
    client.clear()
    client.stroke(STAR)
    return client.snapshot().symbols[0].label


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_stopping_settles_every_page_and_commits_nothing(daemon, places, number):
    listener = daemon.listener("symbol.")
    for mode in ("gesture", "diagram"):
        client = daemon.client(page=mode)
        client.configure(mode=mode, settle_ms=NEVER_MS)
        client.stroke(STAR)
    daemon.process.send_signal(number)
    messages = until(listener, "symbol.settled", lambda message: message.page == "diagram")
    assert [m.topic for m in messages if m.page == "gesture"] == ["symbol.provisional", "symbol.settled"]
    assert daemon.process.wait(PATIENCE_S) == 0
    assert not any(path.is_socket() for path in places.sockets.iterdir())


def test_sighup_swaps_the_model_and_config_and_keeps_the_pages(daemon, places, other_model):
    subscriber, client = daemon.subscriber(), daemon.client()
    client.configure(mode="gesture", settle_ms=NEVER_MS)
    client.stroke(STAR)
    daemon.client(page="pen:a").configure()
    places.config.write_text(f'model = "{other_model}"\n[page]\nsettle_ms = 123')
    daemon.process.send_signal(signal.SIGHUP)
    messages = until(subscriber, "status", lambda message: message.event.counters.reloads)
    assert "symbol.committed" not in topics(messages + catch_up(subscriber, client))
    assert [(symbol.label, symbol.state) for symbol in client.snapshot().symbols] == [("star", "provisional")]
    assert label_of_a_star(client) == "new star"
    assert (daemon.client(page="pen:a").configure().settle_ms, client.configure().settle_ms) == (
        123,
        NEVER_MS,
    )


def test_a_bad_reload_leaves_the_old_model_and_config(daemon, places, other_model, tmp_path):
    client = daemon.client(page="pen:a")
    for config, cause in [
        (f'model = "{other_model}"\nmodle = 1', "did you mean 'model'"),
        (f'model = "{tmp_path}"\n[page]\nsettle_ms = 1', "manifest.json"),
        (f'model = "{other_model}"\n[page]\nlabels = ["star"]', "no label 'star'"),
        (f'model = "{other_model}"\npublish = "ipc://{tmp_path}/p"', "needs a restart"),
    ]:
        places.config.write_text(config)
        daemon.process.send_signal(signal.SIGHUP)
        with pytest.raises(RefusedError, match=cause) as refusal:
            client.reload()
        assert refusal.value.code == "reload_failed"
        assert (label_of_a_star(client), client.configure().settle_ms) == ("star", 700)


def test_systemd_hears_ready_watchdog_and_stopping(start, places):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(path := str(places.config.with_name("notify")))
        systemd.settimeout(PATIENCE_S)
        daemon = start(env=os.environ | {"NOTIFY_SOCKET": path, "WATCHDOG_USEC": "100000"})
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        daemon.process.terminate()
        while systemd.recv(99) != b"STOPPING=1":
            pass


def test_raw_events_can_be_piped_in(start, places):
    places.config.write_text("[pen]\nunits_per_mm = [100, 100]")
    daemon = start("--replay", "-", "--raw", "16", stdin=subprocess.PIPE)
    listener = daemon.listener("symbol.")
    frames = [
        [
            (codes.EV_KEY, codes.BTN_TOUCH, 1),
            (codes.EV_ABS, codes.ABS_X, x * 100),
            (codes.EV_ABS, codes.ABS_Y, y * 100),
        ]
        for x, y in STAR
    ]
    for frame in [*frames, [(codes.EV_KEY, codes.BTN_TOUCH, 0)]]:
        for kind, code, value in [*frame, (codes.EV_SYN, codes.SYN_REPORT, 0)]:
            os.write(daemon.process.stdin.fileno(), struct.pack("<IIHHi", 1, 0, kind, code, round(value)))
    assert until(listener, "symbol.settled")[-1].event.label == "star"
    daemon.stop()  # with the pipe still open


def test_a_bad_start_gives_one_line(tmp_path):
    (bad := tmp_path / "bad.evemu").write_text("# EVEMU 1.3\nE: 0.0 0000 0000 0\nE: nonsense\n\n")
    assert "bad.evemu:3" in complaint("run", "--replay", bad)
    assert "absent.ndjson" in complaint("run", "--replay", tmp_path / "absent.ndjson")
    assert "absent.toml" in complaint("run", "--config", tmp_path / "absent.toml")
    assert "manifest.json" in complaint("run", "--model", tmp_path)


def test_a_name_that_no_status_could_carry_is_refused_at_the_start(tmp_path):
    assert "not UTF-8" in complaint("run", "--replay", tmp_path / os.fsdecode(b"caf\xe9.evemu"))


def test_the_log_holds_no_ink(daemon):
    client = daemon.client()
    client.stroke(STAR, ref="secret")
    client.commit()
    with pytest.raises(RefusedError):
        client.stroke([[1e99, 4242]])
    assert daemon.stop() == ""


def test_the_daemon_is_light(daemon):
    label_of_a_star(daemon.client())
    process = Path(f"/proc/{daemon.process.pid}")
    libraries = (process / "maps").read_text()
    assert [
        name for name in ("/scipy/", "/sklearn/", "/pydantic_core/", "/onnxruntime/") if name in libraries
    ] == ["/onnxruntime/"]
    [peak_kb] = [
        int(line.split()[1]) for line in (process / "status").read_text().splitlines() if "VmHWM" in line
    ]
    assert peak_kb <= 90 * 1024


def test_onnx_runtime_keeps_no_telemetry(start, tmp_path):
    """When it is on, it stores a device id in the user's home, to upload with its reports."""
    environment = {key: value for key, value in os.environ.items() if key.startswith("XDG_")}
    daemon = start(env=environment | {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)})
    label_of_a_star(daemon.client())
    daemon.stop()
    assert list(tmp_path.iterdir()) == []


def test_help_loads_none_of_the_heavy_libraries():
    code = "import sys, sketchd.cli; print(*{'numpy', 'zmq', 'onnxruntime', 'evdev'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "\n"


def test_the_daemon_starts_without_the_code_for_exports():
    code = "import sys, sketchd.service.__main__; print('sketchd.render' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_daemon_that_reads_no_device_loads_neither_evdev_nor_its_asyncio(daemon):
    loaded = Path(f"/proc/{daemon.process.pid}/maps").read_text()
    assert "onnxruntime" in loaded
    assert [name for name in ("evdev", "_asyncio", "_ssl") if name in loaded] == []

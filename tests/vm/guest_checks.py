"""The installed service on a real kernel and systemd. boot.sh runs this inside a throwaway virtual machine.

The checks share one installation and run in order, since every start of the daemon is slow there.
"""

import os
import re
import shutil
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
import zmq
from evdev import InputDevice
from evdev import ecodes as e
from virtual_devices import PEN_KEYS, SIZE_MM, TYPING_KEYS, Device, nodes_named

from sketchd.client import Client, Subscriber
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.protocol import RefusedError

PATIENCE_S = 150
CONFIG = Path("/etc/sketchd/config.toml")

if "systemd.unit=checks.service" not in Path("/proc/cmdline").read_text():
    pytest.skip(
        "these checks change the machine that they run on: use `make test-vm`", allow_module_level=True
    )


def sh(command, *, user=None, status=0):
    """The output of a shell command."""
    as_user = ["runuser", "-u", user, "--"] if user else []
    result = subprocess.run(
        [*as_user, "sh", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, cwd="/"
    )
    assert result.returncode == status, result.stdout
    return result.stdout


def service(name):
    return sh(f"systemctl show sketchd --value --property={name}").strip()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)
    return result


def until(subscriber, topic, condition=lambda message: True):
    """The messages up to the first that fits."""
    messages = []
    while not (messages and messages[-1].topic == topic and condition(messages[-1])):
        messages.append(subscriber.receive(PATIENCE_S))
        assert messages[-1], f"no {topic} after {[message.topic for message in messages[:-1]]}"
    return messages


def as_json(value):
    """Encoded once, for a request that is sent many times."""
    return msgspec.Raw(msgspec.json.encode(value))


def page_of(device, client):
    """Waits until the daemon has opened the device."""
    return wait_for(lambda: [pen.page for pen in client.status().devices if pen.name == device.name])[0]


def assert_recognised(device, shape, subscriber):
    device.draw(shape)
    message = until(subscriber, "symbol.settled")[-1]
    assert message.event.label == shape
    return message


@pytest.fixture
def plug(request):
    """Devices are named after the test, so that each has a fresh page."""

    def plug(suffix="", keys=PEN_KEYS, **options):
        device = Device(f"{request.node.name[5:45]} {suffix}".strip(), keys, **options)
        request.addfinalizer(device.unplug)
        return device

    return plug


@pytest.fixture
def client():
    with Client(timeout=PATIENCE_S) as client:
        yield client


@pytest.fixture
def subscriber():
    with Subscriber(timeout=PATIENCE_S) as subscriber:
        yield subscriber


@pytest.fixture
def pen(plug, client):
    pen = plug()
    pen.page = page_of(pen, client)
    return pen


def test_the_uinput_group_has_access_before_the_module_is_loaded():
    node = Path("/dev/uinput")
    assert not Path("/sys/module/uinput").exists()
    assert (node.group(), node.stat().st_mode & 0o777) == ("uinput", 0o660)


def test_install_starts_the_service_and_grants_a_pen_that_is_already_there(plug):
    early = plug()
    sh("umask 077; sketchd install-service")
    sh("useradd --create-home outsider && useradd --create-home --groups sketchd member")
    assert (service("ActiveState"), service("UnitFileState")) == ("active", "enabled")
    with Client(timeout=PATIENCE_S) as client:
        page_of(early, client)


def test_exposure_is_low():
    verdict = sh("systemd-analyze security --threshold=20 sketchd").splitlines()[-1]
    print(verdict)


def test_doctor_says_that_there_is_no_pen():
    assert re.search(r"^FAULT +no pen", sh("sketchd doctor", user="member", status=1), re.MULTILINE)


def test_a_pen_plugged_in_later_draws_in_millimetres(pen, client, subscriber):
    message = assert_recognised(pen, "rectangle", subscriber)
    assert message.page == pen.page
    assert message.event.bbox == pytest.approx((10, 20, 50, 45), abs=1.5)
    assert [device.size_mm for device in client.status().devices] == [pytest.approx(SIZE_MM, abs=0.1)]


def test_only_pens_are_granted(plug, pen, client):
    others = [
        plug("keyboard", TYPING_KEYS, axes=None),
        plug("pen with keyboard", PEN_KEYS + TYPING_KEYS),
        plug("pen with keypad", [*PEN_KEYS, e.KEY_1, e.KEY_2]),
        plug("pad", [e.BTN_0, e.BTN_1, e.BTN_STYLUS]),
        plug("finger", [e.BTN_TOOL_FINGER, e.BTN_TOUCH]),
    ]
    with_hot_keys = plug("hot keys", [*PEN_KEYS, e.KEY_PROG1])
    page_of(with_hot_keys, client)
    assert [device.name for device in others if device.path.owner() != "root"] == []
    assert {device.name for device in client.status().devices} == {pen.name, with_hot_keys.name}
    assert pen.path.group() == "input"
    assert [problem.code for problem in client.status().problems] == ["cannot_open"] * 2
    for device in others:
        device.unplug()
    assert client.status().problems == []


def test_two_pens_draw_at_once_on_their_own_pages(plug, pen, client, subscriber):
    other = plug("other")
    other_page = page_of(other, client)
    pen.land((10, 10))
    assert assert_recognised(other, "triangle", subscriber).page == other_page
    pen.move([(x, 10) for x in range(12, 60, 2)])
    pen.lift()
    message = until(subscriber, "symbol.settled")[-1]
    assert (message.page, message.event.label) == (pen.page, "line")


def test_unplugging_mid_stroke_loses_only_that_stroke(plug, pen, client):
    with Subscriber(live_pen=True, timeout=PATIENCE_S) as subscriber:
        pen.land((10, 80))
        pen.move([(20, 80), (30, 80)])
        until(subscriber, "pen.moved")
        pen.unplug()
        assert until(subscriber, "pen.up")[-1].event.cancelled
        wait_for(lambda: not client.status().devices)
        again = plug()
        assert page_of(again, client) == pen.page
        assert_recognised(again, "ellipse", subscriber)
    assert len(client.snapshot(pen.page).strokes) == 1
    assert service("NRestarts") == "0"


def test_an_overflow_never_joins_two_strokes(pen, client):
    daemon, drops = int(service("MainPID")), client.status().counters.drops
    with Subscriber(live_pen=True, timeout=PATIENCE_S) as subscriber:
        pen.land((10, 70))
        until(subscriber, "pen.down")
        os.kill(daemon, signal.SIGSTOP)
        wait_for(
            lambda: all(" T " in stat.read_text() for stat in Path(f"/proc/{daemon}/task").glob("*/stat"))
        )
        pen.lift()
        pen.land((10, 90))
        pen.move(
            [(10 + step / 10, 90) for step in range(1000)], wait_s=0
        )  # the lift is pushed out of the queue
        os.kill(daemon, signal.SIGCONT)
        assert until(subscriber, "pen.up")[-1].event.cancelled
        pen.move([(120, 90), (130, 90)])
        pen.lift()
        pen.draw("star")
        until(subscriber, "symbol.settled", lambda message: message.event.label == "star")
    assert client.status().counters.drops > drops
    for stroke in client.snapshot(pen.page).strokes:
        assert not {70, 90} <= {round(y) for _, y, _ in stroke.points}


def test_a_busy_client_causes_no_drops(pen, client):
    drops = client.status().counters.drops
    flood = (
        "from sketchd.client import Client\n"
        "client = Client(page='busy', timeout=150)\n"
        "for _ in range(5000):\n"
        "    client.stroke([[x, x % 7] for x in range(1000)]); print(flush=True)\n"
    )
    with subprocess.Popen(["/opt/sketchd/bin/python", "-c", flood], stdout=subprocess.PIPE) as busy:
        busy.stdout.readline()
        pen.draw("rectangle")
        assert busy.poll() is None
        busy.kill()
    wait_for(lambda: client.snapshot(pen.page).strokes)
    assert client.status().counters.drops == drops
    client.request("close", page="busy")


def test_the_eraser_erases(pen, subscriber):
    symbol = assert_recognised(pen, "rectangle", subscriber).event
    pen.stroke([(30, 15), (30, 25)], tool=e.BTN_TOOL_RUBBER)
    assert until(subscriber, "symbol.withdrawn")[-1].event.id == symbol.id
    assert pen.page not in subscriber.pages


def test_reload_takes_a_good_config_and_survives_a_bad_one(pen, client, subscriber):
    daemon = service("MainPID")
    CONFIG.write_text("[page]\nsetle_ms = 100\n")
    sh("systemctl reload sketchd", status=1)
    CONFIG.write_text('[buttons]\nstylus = "undo"\n')
    sh("systemctl reload sketchd")
    assert_recognised(pen, "triangle", subscriber)
    pen.click(e.BTN_STYLUS)
    until(subscriber, "stroke.erased")
    assert (service("MainPID"), client.status().counters.reloads) == (daemon, 1)
    assert "did you mean 'settle_ms'" in sh("journalctl --unit=sketchd")


def test_model_install_and_rollback_switch_the_service(client):
    sh(f"umask 077; sketchd model install {BUNDLED_MODEL}")
    assert client.status().model.path == "/var/lib/sketchd/model"
    sh("umask 077; sketchd model rollback")
    assert client.status().model.name == "bundled"


class TestMemory:
    """Emulation is slow, so the budget is lowered, and each case asks for somewhat more than it leaves."""

    BUDGET_MB = 160
    MARGIN_MB = 16  # for the error of the daemon's estimates: the default budget is this far under 256 MB
    POINTS = tuple((step / 7, step % 97 / 3, step * 1.1) for step in range(17_500))  # 0.8 MB of JSON

    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def lower_budget(cls):
        config = CONFIG.read_text()
        with Client(timeout=PATIENCE_S) as client:
            CONFIG.write_text(f"memory_mb = {cls.BUDGET_MB}\n")
            client.reload()
            yield
            for page in client.status().pages:
                client.request("close", page=page)
            CONFIG.write_text(config)
            client.reload()

    def test_a_suspended_listener_is_disconnected(self, client):
        half = as_json([{"points": self.POINTS}])
        with subprocess.Popen(["sketchd", "listen"], stdout=subprocess.PIPE) as listen:
            try:
                listen.stdout.readline()
                listen.send_signal(signal.SIGSTOP)
                for turn in range(80):
                    client.request("load", strokes=half, symbols=[], append=turn % 2 == 1)
            finally:
                listen.kill()
        wait_for(lambda: "hung up on subscribers" in sh("journalctl --unit=sketchd"))
        client.close_page()

    def test_sixteen_huge_requests_are_not_read(self, client):
        with (
            zmq.Context.instance().socket(zmq.DEALER) as dealer,
            dealer.get_monitor_socket(zmq.EVENT_DISCONNECTED) as hang_ups,
        ):
            dealer.linger = 0
            dealer.connect(client.endpoint)
            body = b" " * 60_000_000
            for _ in range(16):
                dealer.send(body, copy=False)
            for _ in range(16):
                assert hang_ups.poll(1000 * PATIENCE_S)
                hang_ups.recv_multipart()
            dealer.disable_monitor()

    def test_one_full_page_and_a_pen_fit_but_no_second_page(self, pen, client):
        tenth = as_json([{"points": [[0, 0, 0]] * 20_000}] * 5)

        def fill(page):
            for _ in range(10):
                client.request("load", page=page, strokes=tenth, symbols=[], append=True)

        fill("first")
        with pytest.raises(RefusedError, match="its pages fill"):
            fill("second")
        pen.draw("star")
        wait_for(lambda: [symbol.label for symbol in client.snapshot(pen.page).symbols] == ["star"])

    def test_too_many_long_examples_are_refused(self, client):
        line = msgspec.json.encode({"word": "long", "drawing": [list(zip(*self.POINTS, strict=True))]})
        for number in range(50):
            path = Path(f"/var/lib/sketchd/taught/{number}.ndjson")
            path.write_bytes(line)
            shutil.chown(path, "sketchd")
        with pytest.raises(RefusedError, match="does not fit"):
            client.request("examples", label="long")
        client.forget("long")

    def test_all_that_was_within_the_budget_and_under_the_units_limit(self):
        assert Path("/sys/fs/cgroup/system.slice/sketchd.service/memory.max").read_text() == f"{384 << 20}\n"
        assert service("NRestarts") == "0"
        [peak_kib] = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{service('MainPID')}/status").read_text())
        print(f"peak: {(peak_mb := int(peak_kib) * 1024 / 10**6):.0f} MB")
        assert peak_mb < self.BUDGET_MB + self.MARGIN_MB


def test_a_user_outside_the_group_gets_nothing(pen):
    connect = "python3 -c \"import socket; socket.socket(socket.AF_UNIX).connect('/run/sketchd/{}')\""
    for name in ("publish", "control"):
        sh(connect.format(name), user="member")
        assert "PermissionError" in sh(connect.format(name), user="outsider", status=1)
    sh(f"test -r {pen.path}", user="outsider", status=1)
    assert "no permission" in sh("sketchd listen", user="outsider", status=1)
    assert "usermod -aG sketchd" in sh("sketchd doctor", user="outsider", status=1)


def test_the_user_unit_presses_keys_and_runs_a_command_with_nobody_logged_in(plug):
    actions = (
        "min_confidence = 0\nmax_delay_ms = 30_000\n"
        '[keys]\nstar = ["ctrl+shift+f13", "f14"]\n[commands]\nstar = ["touch", "ran"]'
    )
    sh(f"mkdir -p ~/.config/sketchd && echo '{actions}' >~/.config/sketchd/actions.toml", user="member")
    assert "cannot press keys" in sh("sketchd act ~/.config/sketchd/actions.toml", user="member", status=1)
    sh("usermod -aG uinput member && loginctl enable-linger member")
    user_id = sh("id -u member").strip()
    wait_for(lambda: sh(f"systemctl show user@{user_id} --value --property=ActiveState").strip() == "active")
    systemctl = f"XDG_RUNTIME_DIR=/run/user/{user_id} systemctl --user"
    sh(f"{systemctl} enable --now sketchd-act", user="member")

    pen = plug()
    wait_for(lambda: "watching 'pen:the-user-unit" in sh("journalctl --identifier=sketchd-act"))
    [node] = nodes_named("sketchd act")
    assert "ID_INPUT_KEY=1" in sh(f"udevadm info {node}")  # which is what a desktop looks for
    with closing(InputDevice(node)) as keyboard:
        pen.draw("star")
        wait_for(Path("/home/member/.config/sketchd/ran").exists)  # keys come before the command
        changes = [(event.code, event.value) for event in keyboard.read() if event.type == e.EV_KEY]
        assert keyboard.active_keys() == []
    chord = [e.KEY_LEFTCTRL, e.KEY_LEFTSHIFT, e.KEY_F13]
    pressed, released = [(key, 1) for key in chord], [(key, 0) for key in reversed(chord)]
    assert changes == [*pressed, *released, (e.KEY_F14, 1), (e.KEY_F14, 0)]

    sh(f"{systemctl} disable --now sketchd-act", user="member")
    assert sh(f"{systemctl} show sketchd-act --value --property=Result", user="member").strip() == "success"
    assert nodes_named("sketchd act") == []
    sh("loginctl disable-linger member")
    print(sh("journalctl --identifier=sketchd-act --output=cat"))


@pytest.mark.filterwarnings("ignore:this example of 'mine' is much like")
@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def test_systemd_restarts_the_daemon_with_its_examples_and_a_subscriber_recovers(
    blow, pen, client, subscriber
):
    recognised = assert_recognised(pen, "star", subscriber)
    run, ink = recognised.run, [stroke.points for stroke in subscriber.pages[pen.page].strokes.values()]
    example = client.teach("mine", ink=ink)
    os.kill(int(service("MainPID")), blow)
    until(subscriber, "status", lambda message: message.run != run)
    assert subscriber.pages == {}
    sh("ls /var/lib/sketchd/taught", user="outsider", status=2)
    assert client.forget("mine") == [example]
    page_of(pen, client)
    assert_recognised(pen, "triangle", subscriber)
    assert sh("journalctl --unit=sketchd").count("Watchdog timeout") == (blow == signal.SIGSTOP)


def test_stopping_settles_the_page_and_commits_nothing(pen, client, subscriber):
    client.request("configure", page=pen.page, mode="gesture", settle_ms=3_600_000)
    pen.draw("ellipse")
    until(subscriber, "page.updated")
    sh("systemctl stop sketchd")
    assert until(subscriber, "symbol.settled")[-1].event.label == "ellipse"
    assert "symbol.committed" not in [message.topic for message in iter(lambda: subscriber.receive(1), None)]
    assert service("Result") == "success"


def test_a_touch_panel_is_read_once_it_is_named_and_doctors_fix_is_run(plug):
    panel = plug("'quoted'", [e.BTN_TOUCH])
    CONFIG.write_text(f'device = "{panel.path}"\n')
    sh("systemctl restart sketchd")
    [fix] = re.findall(r"no permission.*\n +fix: (.*)", sh("sketchd doctor", status=1))
    sh(fix.replace("sudo ", ""))
    with Client(timeout=PATIENCE_S) as client, Subscriber(timeout=PATIENCE_S) as subscriber:
        page_of(panel, client)
        assert_recognised(panel, "ellipse", subscriber)
    CONFIG.write_text("# edited\n")


def test_it_can_be_installed_again_from_a_private_home_and_then_undone(plug):
    pen = plug()
    sh("chmod 700 /home/member && cp -al /opt/sketchd '/home/member/my venv'")
    sh("'/home/member/my venv/bin/python' -m sketchd install-service")
    assert "my venv" in service("ExecStart")
    with Client(timeout=PATIENCE_S) as client:
        page_of(pen, client)
    sh("sketchd install-service --undo")
    assert (service("LoadState"), service("ActiveState")) == ("not-found", "inactive")
    assert (pen.path.owner(), plug("later").path.owner()) == ("root", "root")
    assert CONFIG.read_text() == "# edited\n"


def test_a_user_can_run_their_own_daemon_with_the_fix_that_doctor_gives(plug):
    pen = plug()
    as_outsider = ["runuser", "-u", "outsider", "--", "sketchd", "run"]
    with subprocess.Popen(as_outsider, stderr=subprocess.PIPE, text=True, cwd="/") as daemon:
        try:
            assert "ready" in daemon.stderr.readline()
            report = sh("sketchd doctor", user="outsider", status=1)
            assert "the daemon answers" in report
            [fix] = re.findall(r"no permission.*\n +fix: (.*)", report)
            sh(fix.replace("sudo ", ""))
            endpoints = [f"ipc:///home/outsider/.cache/sketchd/{name}" for name in ("publish", "control")]
            with (
                Client(endpoints[1], timeout=PATIENCE_S) as client,
                Subscriber(*endpoints, timeout=PATIENCE_S) as subscriber,
            ):
                page_of(pen, client)
                assert_recognised(pen, "rectangle", subscriber)
        finally:
            daemon.terminate()

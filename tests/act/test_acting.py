"""`sketchd act` against a real daemon. That something did not act is shown by what acts next."""

import os
import signal
import time

import pytest

from act.harness import Act, PipedPen
from service.harness import NEVER_MS, PATIENCE_S, Daemon, complaint, shape, until
from sketchd.service.demo_recording import trace

ECHOES = '[commands]\nstar = ["echo", "star"]\ntriangle = ["echo", "triangle"]\n'
PUNCTUAL = "min_confidence = 0\ncooldown_ms = 0\nmax_delay_ms = 2000\n"
PATIENT = PUNCTUAL.replace("2000", "60_000")  # so that a busy machine drops no gesture
PENS = "[page]\nsettle_ms = 50\n"
PAD = f'pages = ["pad"]\n[page]\nsettle_ms = {NEVER_MS}\n'
ZIGZAG = trace([0, 20 + 30j, 40, 60 + 30j, 80, 100 + 30j]).tolist()
STALL_S = 2.5  # longer than PUNCTUAL allows


def draw(client, *labels):
    for label in labels:
        for points in shape(label):
            client.stroke(points)
        client.flush()


@pytest.fixture
def start(stack, write):
    def start(text, *options):
        act = Act(stack, write(text), *options)
        act.until("ready")
        return act

    return start


@pytest.fixture
def daemon(stack):
    return Daemon(stack)


@pytest.fixture
def pad(daemon):
    return daemon.client(page="pad")


@pytest.fixture
def pen(stack):
    return PipedPen(stack)


@pytest.fixture
def pen_act(pen, start):
    """The pen is plugged in only once it runs."""
    act = start(PATIENT + PENS + ECHOES)
    act.until("there is no pen")
    pen.plug_in()
    act.until("watching 'pen:replay'")
    return act


def test_each_of_a_pens_gestures_acts_once_and_the_log_says_why_others_do_not(pen, pen_act):
    for label in "star", "star", "triangle":
        pen.draw(label)
        assert pen_act.output() == label
    pen.draw("rectangle")
    assert "the file has none for this label" in pen_act.until("no action for 'rectangle'")


def test_a_drawing_of_two_symbols_acts_only_as_a_sequence(pad, start):
    for setting, outcome in ("", "no action for a drawing"), ("sequences = true\n", "run 'echo'"):
        act = start(PATIENT + PAD + setting + ECHOES)
        pad.stroke(*shape("triangle"))
        draw(pad, "star")
        act.until(outcome)
        if setting:
            assert {act.output(), act.output()} == {"triangle", "star"}
        act.process.terminate()
        assert act.process.wait(PATIENCE_S) == 0


def test_a_misspelt_pen_is_pointed_out(pen, start):
    act = start('pages = ["pen:repaly"]\n' + ECHOES)
    pen.plug_in()
    assert "did you mean 'pen:replay'?" in act.until("names no pen")


def test_apps_are_not_obeyed_even_on_the_pens_page(pen, pen_act):
    draw(pen.daemon.client(page=pen.page), "star")
    assert "an app drew" in pen_act.until("no action for 'star'")
    other = pen.daemon.client(page="other\x1b[2J\n")
    other.configure(mode="gesture")
    draw(other, "star")
    assert "'other\\x1b[2J\\n': the page is not in the file's `pages`" in pen_act.until(
        "no action for 'star'"
    )
    pen.draw("triangle")
    assert pen_act.output() == "triangle"


def test_a_page_that_another_client_took_is_left_alone_until_it_is_closed(pen, pen_act):
    client = pen.daemon.client(page=pen.page)
    client.configure(mode="diagram")
    pen.draw("star")
    pen_act.until('another client set the page\'s mode to "diagram"')
    client.reload()
    client.commit()
    pen_act.until("it is part of a diagram")
    assert client.configure().mode == "diagram"
    client.close_page()
    pen_act.until("watching")
    pen.draw("triangle")
    assert pen_act.output() == "triangle"


def test_a_new_config_does_not_end_gesture_mode(pen, pen_act, places):
    places.config.write_text("[page]\nsnap = false")
    pen.daemon.client().reload()
    pen_act.until("watching")
    pen.draw("star")
    assert pen_act.output() == "star"


def test_a_gesture_is_dropped_if_the_daemon_was_stalled(pen, start):
    act = start(PUNCTUAL + PENS + ECHOES)
    pen.plug_in()
    act.until("watching")
    pen.daemon.process.send_signal(signal.SIGSTOP)
    pen.draw("star")
    act.until("waiting for the daemon")
    pen.daemon.process.send_signal(signal.SIGCONT)
    assert "late" in act.until("'star'")
    act.until("ready")
    pen.draw("triangle")
    assert act.output() == "triangle"


def test_gestures_are_dropped_if_act_was_stalled(pad, start):
    act = start(PUNCTUAL + PAD + ECHOES)
    act.process.send_signal(signal.SIGSTOP)
    draw(pad, "star", "star")
    time.sleep(STALL_S)
    act.process.send_signal(signal.SIGCONT)
    assert ["late" in act.until("'star'") for _ in range(2)] == [True, True]
    act.until("ready")
    draw(pad, "triangle")
    assert act.output() == "triangle"


def test_it_waits_for_the_daemon_and_outlives_it(stack, write):
    act = Act(stack, write(PUNCTUAL + PAD + ECHOES))
    for label in "star", "triangle":
        act.until("waiting for the daemon")
        daemon = Daemon(stack)
        act.until("ready")
        draw(daemon.client(page="pad"), label)
        assert act.output() == label
        daemon.process.kill()
        daemon.process.wait()


def test_a_gesture_counts_even_if_its_app_closes_the_page_at_once(pad, start):
    act = start(PATIENT + PAD + ECHOES)
    act.process.send_signal(signal.SIGSTOP)
    draw(pad, "star")
    pad.close_page()
    act.process.send_signal(signal.SIGCONT)
    assert act.output() == "star"


def test_a_command_has_no_shell_and_a_slow_or_bad_one_holds_up_no_other(pad, start, tmp_path):
    act = start(
        PATIENT + PAD + '[commands]\nstar = ["echo", "$HOME; *"]\nrectangle = ["./absent"]\n'
        'triangle = ["ls", "hunter2"]\nellipse = ["timeout", "60", "sh", "-c", "read line <pipe"]'
    )
    os.mkfifo(tmp_path / "pipe")
    draw(pad, "ellipse", "rectangle", "triangle", "star")
    assert act.output() == "$HOME; *"
    act.until(f"cannot run '{tmp_path}/absent'")
    assert "hunter2" not in act.until("run 'ls'")
    act.until("'ls' ended with status 2")
    (tmp_path / "pipe").write_text("\n")  # this blocks unless the slow one is still reading


def test_each_label_has_its_cooldown(pad, start):
    act = start(PATIENT.replace("cooldown_ms = 0", "cooldown_ms = 3_600_000") + PAD + ECHOES)
    draw(pad, "star", "star")
    assert act.output() == "star"
    assert "cooldown_ms" in act.until("no action for 'star'")
    draw(pad, "triangle")
    assert act.output() == "triangle"


def test_a_doubtful_gesture_does_nothing(daemon, pad, start):
    listener = daemon.listener("symbol.provisional")
    pad.stroke(*shape("rectangle"))
    confidence = until(listener, "symbol.provisional")[-1].event.confidence
    pad.close_page()
    act = start(f"min_confidence = {(1 + confidence) / 2}\n{PAD}[commands]\nrectangle = ['true']")
    draw(pad, "rectangle")
    assert "min_confidence" in act.until("'rectangle'")


def test_a_dry_run_only_logs_and_needs_no_keyboard_or_broker(pad, start, tmp_path):
    act = start(
        PATIENT + PAD + '[commands]\nstar = ["touch", "ran"]\n[keys]\nstar = "ctrl+z"\n'
        '[mqtt]\nstar = {topic = "lamp", payload = "ON"}\n[broker]\nport = 1',
        "--dry-run",
    )
    draw(pad, "star")
    said = [act.until("'star'").split(": ")[-1] for _ in range(3)]
    assert said == ["would press ctrl+z", "would publish on 'lamp'", "would run 'touch'"]
    act.process.terminate()
    assert act.process.wait(PATIENCE_S) == 0
    assert not (tmp_path / "ran").exists()
    assert "broker" not in "".join(act.log)


def test_a_second_copy_is_refused_even_after_an_editor_replaced_the_file(daemon, start, tmp_path):
    start(ECHOES)
    (tmp_path / "edited").write_text(ECHOES)
    (tmp_path / "edited").replace(tmp_path / "actions.toml")
    assert "another `sketchd act` is using it" in complaint("act", tmp_path / "actions.toml")


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ('[commands]\nTriangel = ["true"]', "unknown label 'Triangel': did you mean 'triangle'?"),
        ('[page]\nlabels = ["star", "triangle", "elipse"]\n' + ECHOES, "did you mean 'ellipse'?"),
        ('[page]\nlabels = ["star"]\n' + ECHOES, "'triangle' would never be committed"),
        ('[page]\nvocabularies = ["defualt"]\n' + ECHOES, "did you mean 'default'?"),
        ('[page]\nmodel = "bundeld"\n' + ECHOES, "bundled"),
        ('[commands]\ntext = ["true"]', "'text' would never be committed"),
    ],
)
def test_a_label_that_cannot_come_stops_it_before_it_touches_a_page(daemon, write, text, advice):
    assert advice in complaint("act", write('pages = ["pad"]\n' + text))
    assert daemon.client().status().pages == []


def test_a_taught_gesture_acts_once_the_file_names_its_vocabulary(pad, start, write):
    pad.request("teach", label="lamp", ink=[ZIGZAG], vocabulary="desk")
    lamp = '[commands]\nlamp = ["echo", "on"]'
    assert "it was taught in 'desk'" in complaint("act", write(lamp))
    act = start(PATIENT + PAD + 'vocabularies = ["desk"]\nmodel = "bundled"\n' + lamp)
    pad.stroke(ZIGZAG)
    pad.flush()
    assert act.output() == "on"


def test_a_label_that_is_forgotten_later_stops_no_other(pad, start):
    pad.teach("lamp", ink=[ZIGZAG])
    act = start(PATIENT + PAD + ECHOES + 'lamp = ["true"]')
    pad.forget("lamp")
    act.until("unknown label 'lamp'")
    draw(pad, "star")
    assert act.output() == "star"

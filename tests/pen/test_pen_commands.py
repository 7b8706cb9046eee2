import json
import select
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from pen.fake_kernel import wait_until
from pen.pen_scripts import DROP, as_evemu, as_raw, device, frames, line
from sketchd.cli import app
from sketchd.cli.pens import record
from sketchd.errors import SketchdError
from sketchd.pen.files import read_drawings
from sketchd.pen.recorder import private_output

STROKE = frames(*line((100, 200), (300, 200)))


def convert(*arguments, piped=b""):
    command = [sys.executable, "-m", "sketchd", "convert", *arguments]
    return subprocess.run(command, input=piped, capture_output=True, timeout=60)


@pytest.mark.parametrize(
    ("arguments", "piped", "xs_and_ys"),
    [
        ("- --rotation 180", as_evemu(STROKE).encode(), [[190, 170], [80, 80]]),
        ("- --raw 24 --units-per-mm 10 20", as_raw(STROKE, "<QQHHi"), [[10, 30], [10, 10]]),
        ("/dev/stdin", b'{"drawing": [[[1, 2], [3, 4], [0, 10]]]}', [[1, 2], [3, 4]]),
    ],
    ids=["evemu", "raw", "ink"],
)
def test_convert_prints_ink_lines(arguments, piped, xs_and_ys):
    result = convert(*arguments.split(), piped=piped)
    assert (result.returncode, result.stderr) == (0, b"")
    assert json.loads(result.stdout) == {"drawing": [[*xs_and_ys, [0, 10]]]}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [("- --rotation 45", b"rotation"), ("- --raw 20", b"16 or 24"), ("-", b"input:1: ")],
)
def test_convert_fails_in_one_line(arguments, cause):
    result = convert(*arguments.split(), piped=b"E: junk\n")
    assert (result.returncode, result.stdout, result.stderr.count(b"\n")) == (1, b"", 1)
    assert cause in result.stderr


def test_devices_says_what_each_node_is(kernel):
    kernel.plug(1, device("touch", "Panel"))
    kernel.plug(2).path.unlink()  # unreadable, even to root
    panel, pen = CliRunner().invoke(app, ["devices"]).stdout.split("event2")
    assert "not a pen: a touch surface" in panel
    assert "may not read" not in panel
    assert "id: test-pen-abcd-0002\n    you may not read it" in pen


def test_a_recording_is_private_and_replays_as_the_pen_drew(kernel, tmp_path):
    node, path = kernel.plug(1), tmp_path / "pen.evemu"
    node.send({"pen": 1, "x": 100, "y": 200})
    with ThreadPoolExecutor() as pool:
        recording = pool.submit(record, path, None)
        try:
            wait_until(lambda: path.exists() and "E:" in path.read_text())
            node.send({"touch": 1}, {"x": 300}, DROP, {"x": 500})
            wait_until(
                lambda: not select.select(node.files, [], [], 0)[0] and "014a 0002" in path.read_text()
            )
        finally:
            kernel.unplug(node)
        recording.result()
    (drawing,) = read_drawings(path)
    assert [stroke.xy.tolist() for stroke in drawing.strokes] == [[[10, 20], [30, 20]], [[50, 20]]]
    assert path.stat().st_mode & 0o777 == 0o600
    assert "I: 0003 abcd 0002 0001\n" in path.read_text()


def test_redirected_output_is_made_private_too(tmp_path, monkeypatch):
    with (path := tmp_path / "pen.evemu").open("w") as redirected:
        path.chmod(0o644)
        monkeypatch.setattr(sys, "stdout", redirected)
        with private_output(None):
            assert path.stat().st_mode & 0o777 == 0o600


def test_record_replaces_no_file(kernel, tmp_path):
    kernel.plug(1)
    (path := tmp_path / "precious").write_text("ink")
    with pytest.raises(SketchdError, match="File exists"):
        record(path, None)
    assert path.read_text() == "ink"


@pytest.mark.parametrize(("count", "cause"), [(0, "no pen"), (2, "choose a pen with --device")])
def test_record_does_not_guess_the_pen(kernel, count, cause):
    for number in range(count):
        kernel.plug(number)
    with pytest.raises(SketchdError, match=cause):
        record(None, None)

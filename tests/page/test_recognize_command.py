import sys
from select import select
from subprocess import PIPE, Popen

import pytest

from sketchd.cli import recognition
from sketchd.ink.drawing import MAX_SYMBOL_STROKES, Drawing, Stroke
from sketchd.ink.lines import format_line
from sketching import box, oval, recognized, refusal, sketchd, succeed, write_ink

TAP = Stroke.from_points([[1, 1]])


def labels(results):
    return [[symbol["label"] for symbol in symbols] for symbols in results]


def test_one_line_a_drawing_in_order(tmp_path):
    ink = write_ink(tmp_path / "ink.ndjson", [box(), [], [TAP], [oval(), *box(5)]])
    results = recognized(ink, ink)
    assert labels(results) == [["rectangle"], [], [], ["ellipse", "rectangle"]] * 2
    assert list(results[0][0]) == ["id", "label", "confidence", "strokes", "bbox", "alternatives", "geometry"]
    assert succeed("recognize", ink).splitlines()[1:3] == ["no symbol"] * 2


def test_isolated_drawings_are_one_symbol_or_rejected(tmp_path):
    ink = write_ink(tmp_path / "ink.ndjson", [box(), [], [TAP], [oval(), *box(5)]] * 40)
    assert labels(recognized("--isolated", ink)) == [["rectangle"], [], [], []] * 40
    assert list(map(len, recognized("--isolated", "--no-reject", ink))) == [1, 0, 1, 1] * 40


def test_the_drawings_before_a_bad_one_are_still_answered(tmp_path):
    ink = write_ink(tmp_path / "ink.ndjson", [box(), [TAP] * (MAX_SYMBOL_STROKES + 1)])
    result = sketchd("recognize", "--isolated", ink)
    assert result.stdout.startswith("rectangle")
    assert result.stderr == f"sketchd: {ink}:2: one symbol has at most 500 strokes, but this has 501\n"
    assert result.returncode == 1


@pytest.mark.parametrize("options", [[], ["--isolated"]])
def test_many_batches_keep_their_order_up_to_a_bad_line(tmp_path, options):
    ink = write_ink(tmp_path / "ink.ndjson", [box(), [oval()], [oval()]] * 40)
    assert ink.stat().st_size > 3 * recognition._BATCH_BYTES
    ink.write_text(ink.read_text() + '\n{"drawing": [[[1], [1, 2]]]}\n' + ink.read_text())
    result = sketchd("recognize", *options, ink)
    assert [line.split()[0] for line in result.stdout.splitlines()] == [
        "rectangle",
        "ellipse",
        "ellipse",
    ] * 40
    assert result.stderr == f"sketchd: {ink}:122: stroke 0: a stroke's lists differ in length: [1, 2]\n"
    assert result.returncode == 1


def test_a_page_from_a_pipe_is_answered_before_the_next_one_comes():
    command = [sys.executable, "-m", "sketchd", "recognize", "/dev/stdin"]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        for strokes, label in (box(), "rectangle"), ([oval()], "ellipse"):
            print(format_line(Drawing(strokes)), file=process.stdin, flush=True)
            assert select([process.stdout], [], [], 60)[0]
            assert process.stdout.readline().startswith(label)


def test_a_missing_file_is_one_line(tmp_path):
    assert "absent.ndjson: No such file" in refusal("recognize", tmp_path / "absent.ndjson")

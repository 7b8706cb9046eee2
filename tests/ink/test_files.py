import gzip
import json
import subprocess
import sys

import pytest
from numpy.testing import assert_allclose

from sketchd.errors import InkError
from sketchd.ink import streams
from sketchd.pen.events import PenUp
from sketchd.pen.files import read_drawings
from sketchd.pen.replay import replay_events
from sketchd.pen.settings import PenOptions

DOT = {"drawing": [[[1], [2]]], "word": "dot"}
FILES = {
    "a.ndjson": json.dumps(DOT),
    "b.inkml": '<ink><annotation type="truth">dot</annotation>\nA: a note\n<trace>1 2</trace></ink>',
    "c.xml": '<Gesture Name="dot01"><Point X="1" Y="2"/></Gesture>',
    "d.unp": '.COMMENT\n N: 1\n.SEGMENT S 0 OK "dot"\n.PEN_DOWN 1 -2',
    "e.csv": "x,y,label\n1,2,dot",
}


@pytest.fixture
def folder(tmp_path):
    (inner := tmp_path / "ink" / "inner").mkdir(parents=True)
    for name, text in FILES.items():
        (inner / name).write_text(text)
    return inner.parent


def convert(*arguments, **options):
    command = [sys.executable, "-m", "sketchd", "convert", *arguments]
    return subprocess.run(
        command, check=True, text=True, timeout=60, **{"stdout": subprocess.PIPE, **options}
    ).stdout


@pytest.mark.parametrize("name", FILES)
def test_a_format_is_known_packed_or_misnamed(read, name):
    assert read(f"{name}.GZ", gzip.compress(FILES[name].encode())) == [DOT]
    assert read("ink", f"\ufeff{FILES[name]}") == [DOT]
    assert read("ink.csv", FILES[name]) == [DOT]


def test_a_folder_is_read_in_order_without_what_is_not_ink(folder, caplog):
    others = {"LICENSE": "Dots", "a.png": "\x89PNG\0", "a.json": "{\n}", "notes.csv": "a,b", ".a.ndjson": "{"}
    others |= {"README.txt": "x,y\nare in mm", "a.html": "<p><br></p>", "a.yml": "a: 1"}
    others["a.svg"] = '<?xml version="1.0"?><svg>&nbsp;</svg>'
    for name, text in others.items():
        (folder / name).write_text(text)
    (folder / "inner" / "loop").symlink_to(folder)
    assert [each.origin.split("/")[-1].split(":")[0] for each in read_drawings(folder)] == list(FILES)
    assert ["notes.csv" in message for message in caplog.messages] == [True]


def test_a_damaged_file_or_no_ink_in_a_folder_is_an_error(tmp_path):
    with pytest.raises(InkError, match="no file in this folder holds ink"):
        list(read_drawings(tmp_path))
    (tmp_path / "cut.inkml").write_text("<ink>")
    with pytest.raises(InkError, match=r"cut\.inkml:1: .*cut short"):
        list(read_drawings(tmp_path))


def test_an_empty_file_is_mentioned(read, caplog):
    assert read("a.csv", "x,y\n") == []
    assert "a.csv: it holds no drawing" in caplog.text


def test_a_replay_takes_any_format(folder):
    events = replay_events(folder, "replay", PenOptions(), None, lambda: False)
    assert [event.stroke.points() for event in events if isinstance(event, PenUp)] == [[[1, 2]]] * 5


@pytest.mark.parametrize("start", [b"", b"<ink>", b"x,y\n", b".COMMENT\n"])
def test_a_gzip_bomb_is_refused(read, monkeypatch, start):
    monkeypatch.setattr(streams, "MAX_DENSE_BYTES", 100_000)
    with pytest.raises(InkError, match="gzip bomb"):
        read("bomb.gz", gzip.compress(start + b"\n" * 2_000_000))


def test_convert_goes_to_inkml_and_back_through_a_pipe(folder):
    lines = convert("/dev/stdin", input=convert(folder, "--to", "inkml"))
    assert list(map(json.loads, lines.splitlines())) == [DOT] * 5


def test_convert_labels_and_flips_and_does_not_read_its_own_output(folder):
    (folder / "bare.csv").write_text("x,y\n1,2")
    with (out := folder / "z.ndjson").open("w") as file:
        print(json.dumps(DOT), file=file, flush=True)
        convert(folder, "--label", "new", "--flip-y", stdout=file)
    flipped = [{"drawing": [[[1], [-2]]], "word": word} for word in ["new", *["dot"] * 5]]
    assert list(map(json.loads, out.read_text().splitlines())) == [DOT, *flipped]


def test_real_flowcharts_read_as_their_ink_lines_do(data_dir):
    pages = (read_drawings(data_dir / "flowcharts" / name) for name in ("dev-inkml", "dev.ndjson.gz"))
    for found, expected in zip(*pages, strict=True):
        assert found.symbols == expected.symbols
        for stroke, rounded in zip(found.strokes, expected.strokes, strict=True):
            assert_allclose(stroke.xy, rounded.xy, rtol=0, atol=0.01)


def test_real_files_of_other_owners(data_dir):
    gestures = list(read_drawings(data_dir / "formats/dollar1"))
    assert (len(gestures), len({gesture.word for gesture in gestures})) == (48, 16)
    (page,) = read_drawings(data_dir / "formats/flowchart-unbound-prefix.inkml")
    assert (len(page.strokes), page.writer) == (106, "writer1")
    assert {star.word for star in read_drawings(data_dir / "formats/quickdraw-raw-star.ndjson")} == {"star"}

import gzip
import json
import os
import tracemalloc

import pytest

import sketchd
from ink import note_files as files
from sketchd.errors import InkError
from sketchd.ink import drawing, markup, streams
from sketchd.ink.table import points

DOT = [[1, 2]]
CONTACT = "E: 0.1 0003 0000 5\nE: 0.1 0003 0001 5\nE: 0.1 0001 014a 1\nE: 0.1 0000 0000 0\n"
LIFT = "E: 0.1 0001 014a 0\nE: 0.1 0000 0000 0\n"
DOTS = {
    "a.ndjson": lambda n: json.dumps({"drawing": [[[1], [2]]] * n}),
    "cell.csv": lambda n: f'word,drawing\na,"{[[[1], [2]]] * n}"',
    "rows.csv": lambda n: "stroke,x,y\n" + "".join(f"{index},1,2\n" for index in range(n)),
    "a.inkml": lambda n: f"<ink>{'<trace>1 2</trace>' * n}</ink>",
    "a.xml": lambda n: "<Gesture>" + '<Stroke><Point X="1" Y="2"/></Stroke>' * n + "</Gesture>",
    "bare.unp": lambda n: ".PEN_DOWN 1 2\n" * n,
    "segments.unp": lambda n: f".SEGMENT A 0-{n - 1}\n.SEGMENT A 0\n" + ".PEN_DOWN 1 2\n" * n,
    "a.evemu": lambda n: "N: pen\nA: 00 0 99 0 0 1\nA: 01 0 99 0 0 1\n" + (CONTACT + LIFT) * n,
    "a.xopp": lambda n: files.xournal(files.xournal_page(files.xournal_stroke(DOT) * n)),
    "a.rnote": lambda n: files.rnote([files.rnote_stroke(DOT)] * n),
    "a.rm": lambda n: files.remarkable([files.remarkable_line(DOT)] * n),
    "a.excalidraw": lambda n: files.excalidraw([files.freedraw(DOT)] * n),
}


@pytest.mark.parametrize("name", DOTS)
def test_every_format_limits_the_strokes_in_a_drawing(read, monkeypatch, name):
    for module in drawing, markup, points:
        monkeypatch.setattr(module, "MAX_DRAWING_STROKES", 5)
    assert len(read(name, DOTS[name](5))[0]["drawing"]) == 5
    with pytest.raises(InkError, match=f"{name}.* at most 5 strokes"):
        read(name, DOTS[name](6))


def test_a_line_of_three_million_dots_is_refused_before_it_is_decoded(tmp_path):
    (path := tmp_path / "dots.ndjson").write_bytes(
        b'{"drawing":[' + b"[[1],[2]]," * 3_000_000 + b"[[1],[2]]]}"
    )
    tracemalloc.start()
    try:
        with pytest.raises(InkError, match="at most 100,000 strokes"):
            list(sketchd.read(path))
        assert tracemalloc.get_traced_memory()[1] < 4 * path.stat().st_size
    finally:
        tracemalloc.stop()


def test_a_gzip_bomb_in_a_pipe_is_refused(monkeypatch):
    monkeypatch.setattr(streams, "MAX_DENSE_BYTES", 100_000)
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as file:
        file.write(gzip.compress(b"\n" * 2_000_000))
    with os.fdopen(reading), pytest.raises(InkError, match="gzip bomb"):
        list(sketchd.read(f"/dev/fd/{reading}"))

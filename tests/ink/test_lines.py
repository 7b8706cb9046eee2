import gzip

import pytest

from sketchd.errors import InkError
from sketchd.ink import lines
from sketchd.ink.lines import format_line, read_lines

GOOD = (
    '{"drawing":[[[0.0,1.5],[2.0,3.0],[9.0,4.0]],[[7.0],[8.0]]],"word":"größe","writer":"007",'
    '"symbols":[{"label":"arrow","strokes":[0,1],"id":3}]}'
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.ndjson", f"{GOOD}\n{GOOD}\n".encode()),
        ("windows.ndjson", f"{GOOD}\r\n\r\n  \r\n{GOOD}".encode("utf-8-sig")),
        ("PACKED.NDJSON.GZ", gzip.compress(f"{GOOD}\n{GOOD}\n".encode())),
    ],
    ids=["clean", "windows", "packed"],  # gzip stores the time, and every worker must see the same ids
)
def test_files_as_people_save_them_read_alike_and_lose_nothing(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert [format_line(drawing) for drawing in read_lines(tmp_path / name)] == [GOOD, GOOD]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"drawing": [[[0, 1], [0', "truncated|malformed"),
        ('{"word": "a"}', "missing required field `drawing`"),
        ('{"drawing": [[[0, 1], [0]]]}', "stroke 0: .*differ in length"),
        ('{"drawing": [[[0], [0]], [[], []]]}', "stroke 1: .*this has 0"),
        ('{"drawing": [[[0, 1]]]}', "has 1 lists"),
        ('{"drawing": [[["0"], [0]]]}', "got `str`"),
        ('{"drawing": [[[NaN], [0]]]}', "malformed"),
        ('{"drawing": [[[1e300], [0]]]}', "coordinate"),
        ('{"drawing": [[[0], [0], [1e300]]]}', "time"),
        ('{"drawing": [[[0], [0]]], "symbols": [{"label": "a", "strokes": [1]}]}', "from 0 to 0"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(tmp_path, line, cause):
    (path := tmp_path / "ink.ndjson").write_text(f"{GOOD}\n\n{line}\n")
    with pytest.raises(InkError, match=f"ink.ndjson:3: .*({cause})"):
        list(read_lines(path))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wide.ndjson", GOOD.encode("utf-16"), "not UTF-8"),
        ("latin.ndjson", f"{GOOD}\n".encode() * 4 + GOOD.encode("latin-1"), ":5: not UTF-8"),
        ("packed.ndjson", gzip.compress(GOOD.encode()), "must end in .gz"),
        ("plain.gz", GOOD.encode(), "Not a gzipped file"),
        ("cut.gz", gzip.compress(GOOD.encode())[:-12], "ended before"),
    ],
    ids=["utf-16", "latin-1", "gzip unnamed", "not gzip", "cut short"],
)
def test_a_file_that_is_not_text_says_so(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InkError, match=cause):
        list(read_lines(tmp_path / name))


def test_an_endless_line_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 1000)
    (path := tmp_path / "bomb.gz").write_bytes(gzip.compress(b" " * 100_000))
    with pytest.raises(InkError, match="longer than 1,000"):
        list(read_lines(path))


def test_the_truth_keys_are_not_looked_at_unless_wanted(tmp_path):
    (path := tmp_path / "ink.ndjson").write_text('{"drawing": [[[0], [0]]], "word": [], "symbols": 3}')
    (drawing,) = read_lines(path, labels=False)
    assert (len(drawing.strokes), drawing.word, drawing.symbols) == (1, None, None)

from sketchd.ink.drawing import MAX_SYMBOL_STROKES, Stroke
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


def test_a_missing_file_is_one_line(tmp_path):
    assert "absent.ndjson: No such file" in refusal("recognize", tmp_path / "absent.ndjson")

"""No name or label can steer the terminal."""

import json
import sys

import sketchd as library
from sketchd.cli import app
from sketchd.printing import printable_json
from sketching import sketchd

STEERING = "\x1b[2J\x7f\x9b\u202e\u2028\U000e0001"


def test_json_keeps_its_meaning_with_any_character():
    text = "".join(chr(code) for code in range(0, sys.maxunicode, 7) if not 0xD800 <= code < 0xE000)
    printed = printable_json(json.dumps([text + STEERING, "é"], ensure_ascii=False))
    assert printed.isprintable()
    assert printed.endswith('"é"]')
    assert json.loads(printed) == [text + STEERING, "é"]


def test_a_files_name_is_spelt_out_in_warnings_and_errors(tmp_path):
    (empty := tmp_path / f"empty\n{STEERING}.ndjson").touch()
    result = sketchd("convert", empty, tmp_path / f"absent\n{STEERING}")
    spelt = ascii(f"\n{STEERING}")[1:-1]
    assert result.stderr.split("\n") == [
        f"sketchd: {tmp_path}/empty{spelt}.ndjson: it holds no drawing",
        f"sketchd: {tmp_path}/absent{spelt}: No such file or directory",
        "",
    ]


def test_convert_escapes_a_label(tmp_path):
    (path := tmp_path / "a.ndjson").write_text(json.dumps({"drawing": [], "word": STEERING}))
    printed = sketchd("convert", path).stdout
    assert printed.rstrip("\n").isprintable()
    assert json.loads(printed)["word"] == STEERING


def test_recognize_escapes_a_label(tmp_path, monkeypatch, capsys):
    ink = [[[0, 0], [40, 80], [45, 5], [90, 70], [20, 40], [70, 0]]]
    model = library.teach(label := "a\x9b\u202eb", ink)
    monkeypatch.setattr("sketchd.library.functions.load_model", lambda _: model)
    (path := tmp_path / "a.ndjson").write_text(json.dumps({"drawing": [list(zip(*ink[0], strict=True))]}))
    app(["recognize", "--json", "--isolated", str(path)], standalone_mode=False)
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert json.loads(printed)["symbols"][0]["label"] == label

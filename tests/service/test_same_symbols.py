"""The library, the command line and the daemon are one recogniser."""

import msgspec
import numpy as np
import pytest

import sketchd
from service.harness import shape
from sketchd.ink.drawing import Stroke
from sketchd.protocol import RefusedError
from sketchd.service.demo_recording import SHAPES
from sketching import assert_same_reading, hand_drawn, house, recognized, write_ink


def as_json(symbols):
    """In the order of drawing, and without the states that only a live page has."""
    found = msgspec.json.decode(msgspec.json.encode(sorted(symbols, key=lambda symbol: symbol.strokes)))
    return [{key: value for key, value in symbol.items() if key != "state"} for symbol in found]


def test_a_page_has_the_same_symbols_everywhere(daemon, tmp_path):
    shapes = [Stroke.from_points(points) for label in SHAPES for points in shape(label)]
    strokes = hand_drawn([*shapes, *(Stroke(each.xy * 9 + 200) for each in house())], seed=0)
    [drawing] = sketchd.read(path := write_ink(tmp_path / "page.ndjson", [strokes]))
    client, page = daemon.client(), sketchd.Page()
    for stroke in drawing.strokes:
        client.stroke(stroke.xy)
        page.add(stroke.xy)
    [expected] = recognized(path)
    assert any("source" in symbol for symbol in expected)
    assert as_json(sketchd.recognize(drawing)) == expected
    assert as_json(client.snapshot().symbols) == as_json(page.symbols)
    assert_same_reading(page.symbols, sketchd.recognize(drawing))


def test_one_symbol_is_the_same_everywhere_and_touches_no_page(daemon, tmp_path):
    client, ink = daemon.client(), shape("arrow")
    path = write_ink(tmp_path / "arrow.ndjson", [[*map(Stroke.from_points, ink)]])
    seq = client.snapshot().seq
    assert (
        as_json([client.classify(ink)])
        == as_json([sketchd.classify(ink)])
        == recognized("--isolated", path)[0]
    )
    assert client.classify([]) is None
    assert (client.status().pages, client.snapshot().seq) == ([], seq)
    for bad, code in ([[[0, 0], [1]]], "bad_stroke"), (np.zeros((501, 1, 2)), "too_large"):
        with pytest.raises(RefusedError) as refusal:
            client.classify(bad)
        assert refusal.value.code == code

"""A finished page is read in batches, to the same result as stroke by stroke. The ink is synthetic."""

import pytest

import sketchd
from sketchd.page import document
from sketchd.page.reading import reader
from sketchd_training.synthesis.diagrams import synthetic_pages
from sketching import assert_same_reading, box, hand_drawn, house


def drawn(strokes, model):
    page = sketchd.Page(model)
    for stroke in strokes:
        page.add(stroke)
    return page


@pytest.mark.parametrize("is_taught", [False, True])
def test_recognising_and_rereading_give_the_symbols_of_a_live_page(monkeypatch, bundled, is_taught):
    monkeypatch.setattr(document, "_ADDED_AT_ONCE", 50)
    model = sketchd.teach("house", house(), bundled) if is_taught else bundled
    found = set()
    for drawing in synthetic_pages(150, seed=1):
        page = drawn(strokes := [*drawing.strokes, *hand_drawn(house(), seed=0)], model)
        assert_same_reading(page.symbols, sketchd.recognize(strokes, model))
        assert_same_reading(page.symbols, sketchd.Page.load(page.snapshot(), model, reread=True).symbols)
        found |= {symbol.label for symbol in page.symbols}
    assert len(found) > 3
    assert ("house" in found) == is_taught


def test_a_symbol_is_whole_though_the_reading_restarts_within_it(monkeypatch, bundled):
    monkeypatch.setattr(document, "_ADDED_AT_ONCE", 14)
    monkeypatch.setattr(reader, "_MOST_AWAKE", 14)
    strokes = [stroke for place in range(8) for stroke in box(4 * place)]
    found = [(symbol.label, len(symbol.strokes)) for symbol in sketchd.recognize(strokes, bundled)]
    assert found == [("rectangle", 4)] * 8

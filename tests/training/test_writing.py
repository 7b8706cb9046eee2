import gzip
import json
import pickle
from dataclasses import replace
from string import ascii_letters, digits

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from sketchd_training.synthesis import glyphs, passages, phrases
from sketchd_training.synthesis.blocks import Block
from sketchd_training.synthesis.digitizer import Digitizer
from sketchd_training.synthesis.formulas import Formulas
from sketchd_training.synthesis.glyph_tables import SYMBOLS
from sketchd_training.synthesis.handwriting import Penmanship
from sketchd_training.synthesis.open_ink import SOURCES, OpenInk

ZIGZAG = [[[0, 60, 0, 60], [0, 30, 70, 100]]]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def read(folder, **rows):
    for source in SOURCES:
        with gzip.open(folder / f"{source}.ndjson.gz", "wt") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows.get(source, []))
    return OpenInk.read(folder)


@pytest.fixture(scope="module")
def zigzags(tmp_path_factory):
    """Open ink in which every glyph is the same zigzag."""
    words = {
        "uji": ascii_letters + digits,
        "pendigits": digits,
        "detexify": [word for word, *_ in SYMBOLS.values()],
        "omniglot": ["Latin/character01", "Korean/character01"],
    }
    rows = {source: [{"word": word, "drawing": ZIGZAG} for word in words[source]] for source in words}
    return read(tmp_path_factory.mktemp("open"), **rows)


def tidy(rng, **habits):
    plain = {"script": 0, "joins": 0, "scrawl": 0, "accents": 0, "slant": 0, "untidiness": 0, "angular": 0}
    return replace(Penmanship.random(rng), **plain | habits)


def test_open_ink_is_found_by_word_and_writer_without_lone_taps(tmp_path):
    rows = [
        {"word": "b", "writer": "one", "drawing": [[[0, 1], [2, 3], [0, 10]]]},
        {"word": "b", "writer": "two", "drawing": ZIGZAG},
        {"word": "a", "writer": "two", "drawing": [[[5, 5], [7, 7]]]},
    ]
    ink = pickle.loads(pickle.dumps(read(tmp_path, uji=rows)))
    assert ink.words("uji") == ["b"]
    assert len(ink.drawings("uji", "b")) == 2
    assert_array_equal(ink.drawings("uji", "b", "one"), [[[2j, 1 + 3j]]])


@pytest.mark.parametrize(
    ("letter", "top", "bottom"), [("a", -0.5, 0), ("b", -1, 0), ("p", -0.5, 0.7), ("B", -1, 0)]
)
def test_real_glyphs_take_the_writers_proportions(rng, zigzags, letter, top, bottom):
    penmanship = tidy(rng, ink=zigzags, x_height=0.5, descent=0.7)
    block = penmanship.word(letter, rng)
    assert_allclose((block.top, block.bottom), (top, bottom), atol=1e-9)
    assert np.count_nonzero(np.diff(np.sign(np.diff(block.strokes[0].real)))) == 2  # the zigzag's turns


def test_a_joined_up_word_is_one_stroke_and_then_its_dots(rng):
    body, *dots = tidy(rng, script=1, joins=1, flows=1, delays=1).word("mini", rng).strokes
    assert np.abs(np.diff(body)).max() < 3 * glyphs.STEP
    assert len(dots) == 2
    assert all(dot.imag.max() < body.imag.min() for dot in dots)


def test_a_fractions_bar_lies_between_its_parts(rng):
    for _ in range(20):
        parts = [Block.of([stroke]) for stroke in Formulas(tidy(rng), rng).fraction(3).strokes]
        bar = max(parts, key=lambda part: part.width)
        assert bar.height < 0.3 * bar.width
        assert any(part.bottom <= bar.top for part in parts)
        assert any(part.top >= bar.bottom for part in parts)


def test_coarse_sampling_keeps_each_strokes_ends():
    strokes = [np.linspace(0, 1 + 1j, 23), np.linspace(2, 3, 9)]
    recorded = Digitizer(step=0.25, jitter=0, grid=0, aspect=1).record(strokes, np.random.default_rng(0))
    assert [(each[0], each[-1]) for each in recorded] == [(0, 1 + 1j), (2, 3)]
    assert len(recorded[0]) < 9


def test_the_same_seed_gives_the_same_passage(zigzags):
    first, second = (
        np.concatenate(passages.passage(Penmanship.random(rng, zigzags), rng, 50))
        for rng in map(np.random.default_rng, (1, 1))
    )
    assert_array_equal(first, second)


def test_a_token_is_never_one_character_which_could_be_a_shape(rng):
    assert min(len(phrases.token(rng)) for _ in range(500)) == 2


def test_the_open_sets_have_every_symbol_in_the_table(data_dir):
    ink = OpenInk.read(data_dir / "open")
    assert min(len(glyphs.real(ink, character, 0)) for character in SYMBOLS) >= 10

"""Whatever ink a note app's file holds reads back, and whatever damage it has gives an `InkError`."""

import gzip
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import sketchd
from ink import note_files as files
from sketchd.errors import InkError
from sketchd.ink.notes.xournal.writing import Replacement, write_xopp

seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)
coordinates = st.floats(-1e5, 1e5, width=32, allow_subnormal=False)
inks = st.lists(st.lists(st.tuples(coordinates, coordinates), min_size=1, max_size=5), max_size=5)


def as_xournal(ink):
    return files.xournal(files.xournal_page("".join(map(files.xournal_stroke, ink))))


# By name: the file for some ink, and its unit of length as we read it.
FORMATS = {
    "plain.xoj": (as_xournal, 25.4 / 72),
    "gzip.xopp": (lambda ink: gzip.compress(as_xournal(ink), mtime=0), 25.4 / 72),
    "zip.xopp": (lambda ink: files.zipped(as_xournal(ink)), 25.4 / 72),
    "a.rnote": (lambda ink: files.rnote([*map(files.rnote_stroke, ink)]), 25.4 / 96),
    "a.rm": (lambda ink: files.remarkable([*map(files.remarkable_line, ink)], "typed"), 25.4 / 226),
    "a.excalidraw": (lambda ink: files.excalidraw([*map(files.freedraw, ink)]), 1),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("notes")


def assert_holds(path, ink, unit):
    (page,) = sketchd.read(path)
    assert len(page.styles) == len(ink)
    for stroke, points in zip(page.strokes, ink, strict=True):
        assert_allclose(stroke.xy, np.multiply(points, unit), rtol=1e-7)


@pytest.mark.parametrize("name", FORMATS)
@seeded
@given(ink=inks)
def test_any_ink_reads_back_in_order(folder, name, ink):
    write, unit = FORMATS[name]
    (folder / name).write_bytes(write(ink))
    assert_holds(folder / name, ink, unit)


@pytest.mark.parametrize("name", FORMATS)
def test_a_damaged_file_gives_sound_ink_or_an_ink_error(folder, name):
    rng, whole = np.random.default_rng(0), FORMATS[name][0]([[(1, 2), (3, 4)], [(5, 6), (7, 8)]])
    refused = 0
    for _ in range(300):
        damaged, at = bytearray(whole), rng.integers(len(whole))
        damaged[at : at + rng.choice([1, 1, 8, len(whole)])] = rng.bytes(rng.choice([0, 1, 1]))
        (folder / name).write_bytes(damaged)
        refused += 1
        with suppress(InkError):
            for page in sketchd.read(folder / name):
                assert all(np.isfinite(stroke.xy).all() for stroke in page.strokes)
                assert all(style.width > 0 for style in page.styles)
            refused -= 1
    assert 0 < refused < 300


@pytest.mark.parametrize("name", ["gzip.xopp", "zip.xopp"])
@seeded
@given(ink=inks, data=st.data())
def test_any_strokes_of_a_xopp_can_be_replaced(folder, name, ink, data):
    write, unit = FORMATS[name]
    (folder / name).write_bytes(write(ink))
    chosen = data.draw(st.permutations(range(len(ink))))[::2]
    new = {index: [[(index, 1), (2, 3), (index, 1)]] * data.draw(st.integers(1, 2)) for index in chosen}
    replacements = [Replacement([index], np.multiply(lines, unit)) for index, lines in new.items()]
    write_xopp(folder / name, folder / "out.xopp", [replacements])
    expected = [line for index, points in enumerate(ink) for line in new.get(index, [points])]
    assert_holds(folder / "out.xopp", expected, unit)

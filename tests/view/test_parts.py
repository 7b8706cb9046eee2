import errno
import json
import os
import stat

import pytest

from sketchd.client import PageCopy
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.protocol import Message, PageLoaded, PageStroke, PageSymbol, StrokeErased
from sketchd.view.board import EMPTY, Board
from sketchd.view.collection import Collection
from sketchd.view.errors import ViewError
from sketchd.view.mirror import BOARD_PAGE, MAX_FEED_BACKLOG, Mirror
from sketchd.view.tally import tally
from sketchd_training.examples.labels import check_spellings


def example(label, writer=None):
    return Drawing([Stroke.from_points([[0, 0], [5, 5]])], label, writer)


def test_a_collection_keeps_its_file_sound(tmp_path, monkeypatch):
    (path := tmp_path / "ink.ndjson").write_text('{"word": "a", "drawing": [[[0], [0]]]}')  # no line break
    collection = Collection(path)
    with pytest.raises(ViewError, match="nothing has been removed"):
        collection.put_back()
    for label in "A", "None":
        with pytest.raises(ViewError, match="only in case"):
            collection.add(example(label))
    with pytest.raises(ViewError, match="up to 256 characters"):
        collection.add(example("b" * 257))
    collection.add(example("b", "007"))
    counted = tally(collection, lambda *_: None, writer="007", with_shapes=True)
    assert [(each.label, each.count, each.by_writer) for each in counted.labels] == [("a", 1, 0), ("b", 1, 1)]

    def disk_is_full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(ViewError, match="No space left"):
        collection.add(example("b"))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_the_tally_is_sorted_and_names_no_line_of_the_file(tmp_path):
    collection = Collection(tmp_path / "ink.ndjson")
    for label in "Star", "Moon":
        collection.add(example(label))
    counted = tally(collection, lambda ink, _: check_spellings(ink, ["star"]), writer=None, with_shapes=True)
    assert [each.label for each in counted.labels] == ["Moon", "Star"]
    assert counted.obstacle.startswith("The labels 'star' and 'Star' differ")


def test_removals_are_undone_byte_for_byte(tmp_path):
    lines = [
        f'{{"word": "{word}", "note": {n}, "drawing": [[[0], [0]]]}}\n\n' for n, word in enumerate("abab")
    ]
    (real := tmp_path / "real").write_text("".join(lines))
    real.chmod(0o640)
    (path := tmp_path / "ink.ndjson").symlink_to(real)
    collection, other_view = Collection(path), Collection(path)
    second = collection.entries()[1].id
    collection.remove(label="a")
    collection.remove(example=second)
    assert real.read_text().split() == lines[3].split()
    with pytest.raises(ViewError, match="removed already"):
        other_view.remove(example=second)
    collection.put_back()
    collection.put_back()
    assert (real.read_text(), stat.S_IMODE(real.stat().st_mode)) == ("".join(lines), 0o640)


def board_of(*places):
    """A dot at each place, as a symbol that is linked to the first."""
    strokes = [PageStroke(n, [[place, 0]]) for n, place in enumerate(places)]
    symbols = [
        PageSymbol(n, "line", 1, (n,), (0, 0, 0, 0), (), source=0, state="settled")
        for n in range(len(places))
    ]
    return Board(strokes=strokes, symbols=symbols)


def test_a_kept_board_goes_under_ink_that_the_daemon_has_gained():
    kept, grown = board_of(10, 20), board_of(10, 20, 30)
    assert kept.under(grown) is grown
    assert kept.under(EMPTY) == kept.under(board_of(10)) == kept
    merged = kept.under(board_of(20, 40))
    assert [(each.id, each.points[0][0]) for each in merged.strokes] == [(0, 10), (1, 20), (3, 40)]
    assert [(each.id, each.strokes, each.source) for each in merged.symbols[1:]] == [
        (1, (1,), 0),
        (3, (3,), None),
    ]


def test_a_copy_that_is_halfway_through_an_erase_is_kept_whole():
    page, whole = PageCopy(), board_of(10, 20)
    for event in PageLoaded(whole.strokes, whole.symbols), StrokeErased(0):
        page.apply(event)
    assert [(each.strokes, each.links) for each in Board.of(page).symbols] == [((1,), {})]


def test_a_stalled_tab_starts_afresh_with_every_stroke():
    mirror = Mirror()
    with mirror.feed() as feed:
        for number in range(MAX_FEED_BACKLOG):
            mirror.apply([Message(PageStroke(number, [[0, 0]]), "run", BOARD_PAGE, number)])
        reset, loaded, _ = json.loads(feed.get_nowait())
        assert (reset["topic"], len(loaded["strokes"]), feed.qsize()) == ("view.reset", MAX_FEED_BACKLOG, 0)

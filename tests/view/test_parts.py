import errno
import json
import os

import pytest

from sketchd.ink.drawing import Drawing, Stroke
from sketchd.protocol import Message, PageStroke
from sketchd.view.collection import Collection
from sketchd.view.errors import ViewError
from sketchd.view.mirror import DRAWING_PAGE, MAX_FEED_BACKLOG, Mirror


def example(label, writer=None):
    return Drawing([Stroke.from_points([[0, 0], [5, 5]])], label, writer)


def test_a_collection_keeps_its_file_sound(tmp_path, monkeypatch):
    (path := tmp_path / "ink.ndjson").write_text('{"word": "a", "drawing": [[[0], [0]]]}')  # no line break
    collection = Collection(path)
    with pytest.raises(ViewError, match="left alone"):
        collection.take_back()
    for label in "A", "None":
        with pytest.raises(ViewError, match="only in case"):
            collection.add(example(label))
    collection.add(example("b", "007"))
    assert collection.tally("007").counts == [("a", 0), ("b", 1)]

    def disk_is_full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", disk_is_full)
    with pytest.raises(ViewError, match="No space left"):
        collection.add(example("b"))
    assert path.read_bytes() == before


def test_a_stalled_tab_starts_afresh_with_every_stroke():
    mirror = Mirror()
    with mirror.feed() as feed:
        for number in range(MAX_FEED_BACKLOG):
            mirror.apply([Message(PageStroke(number, [[0, 0]]), "run", DRAWING_PAGE, number)])
        reset, loaded, _ = json.loads(feed.get_nowait())
        assert (reset["topic"], len(loaded["strokes"]), feed.qsize()) == ("view.reset", MAX_FEED_BACKLOG, 0)

"""Edits over the socket. tests/page has the rules themselves."""

import msgspec
import pytest

import sketchd
from service.harness import NEVER_MS, catch_up, shape
from sketchd.client import PageCopy, parts
from sketchd.protocol import HistoryDepth, PageStroke, RefusedError, Snapshot
from sketching import without_ids

BOX, FAR_BOX = ([[x, 0], [x + 80, 1], [x + 81, 50], [x + 1, 51], [x, 2]] for x in (0, 162))
ARROW = [[83, 25], [160, 26]], [[148, 17], [160, 26], [148, 35]]


def contents(snapshot):
    return snapshot.strokes, snapshot.symbols


@pytest.fixture
def client(daemon):
    client = daemon.client()
    client.configure(settle_ms=NEVER_MS)
    return client


def test_every_edit_is_undone_and_redone_and_a_subscriber_follows(daemon, client):
    subscriber, states = daemon.subscriber(), [contents(client.snapshot())]
    for edit in (
        *(lambda points=points: client.stroke(points) for points in (BOX, *ARROW, FAR_BOX)),
        lambda: client.move([0], (1, 0, 0, 1, 0, 300)),
        lambda: client.correct("process", strokes=[0]),
        lambda: client.correct("none", strokes=[1]),
        lambda: client.transcribe(client.correct("text", strokes=[3]), "yes", 0.5),
        lambda: client.erase(symbols=[client.snapshot().symbols[0].id]),
        lambda: client.clear(undoable=True),
    ):
        edit()
        states.append(contents(client.snapshot()))
    for op, expected in ("undo", states[-2::-1]), ("redo", states[1:]):
        for state in expected:
            assert client.request(op)["done"]
            catch_up(subscriber, client)
            copy = subscriber.pages.get(client.page, PageCopy())
            assert contents(client.snapshot()) == state
            assert (
                tuple([each[key] for key in sorted(each)] for each in (copy.strokes, copy.symbols)) == state
            )
        assert not client.request(op)["done"]
    assert client.history() == HistoryDepth(undo=10, redo=0)


def test_a_closed_page_has_no_history(client):
    client.stroke(BOX)
    client.close_page()
    assert client.request("undo") == {
        "ok": True,
        "done": False,
        "stroke": None,
        "history": {"undo": 0, "redo": 0},
    }


@pytest.mark.parametrize("reread", [False, True])
def test_links_and_commits_reach_across_the_parts_of_a_load(client, monkeypatch, reread):
    page = sketchd.Page()
    for points in (*ARROW, BOX, FAR_BOX):  # so the arrow is saved before what it joins
        page.add(points)
    page.commit()
    page.erase([0, 2])
    page.correct("process", strokes=[page.add(shape("star", (0, 300))[0])])
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    client.load(page.snapshot(), reread=reread)
    assert without_ids(client.snapshot()) == without_ids(page.snapshot())
    assert len(page.symbols[0].links) == 2


def test_a_second_saved_page_can_be_appended(client):
    client.stroke(BOX)
    saved = msgspec.to_builtins(client.snapshot())
    for _ in range(2):
        client.request("load", strokes=saved["strokes"], symbols=saved["symbols"], append=True)
    assert [symbol.strokes for symbol in client.snapshot().symbols] == [(0,), (1,), (2,)]


def test_a_reread_finds_symbols_that_are_older_than_a_committed_one(client):
    committed = sketchd.Page()
    committed.add(FAR_BOX)
    committed.commit()
    client.stroke(BOX)
    client.request("load", strokes=committed.strokes, symbols=committed.symbols, append=True)
    client.load(client.snapshot(), reread=True)
    assert sorted((each.strokes, each.state) for each in client.snapshot().symbols) == [
        ((2,), "settled"),
        ((3,), "committed"),
    ]


def test_an_appended_page_with_no_ink_does_not_take_the_ink_of_the_last_load(client):
    page = sketchd.Page()
    page.add(BOX)
    client.load(page.snapshot())
    page.commit()
    page.erase([0])
    client.request("load", strokes=[], symbols=page.symbols, append=True)
    assert [symbol.strokes for symbol in client.snapshot().symbols] == [(0,), (1,)]


def test_strokes_are_loaded_in_the_order_of_their_ids_whatever_the_parts(client, monkeypatch):
    page = sketchd.Page()
    for points in BOX, *ARROW:
        page.add(points)
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    assert client.load(Snapshot("", 0, page.strokes[::-1], page.symbols)) == [2, 1, 0]
    assert without_ids(client.snapshot()) == without_ids(page.snapshot())


def test_a_load_that_is_refused_part_way_puts_the_page_back(client, monkeypatch):
    client.stroke(BOX)
    before = client.snapshot()
    monkeypatch.setattr(parts, "_PART_BYTES", 1)
    with pytest.raises(RefusedError, match="point"):
        client.load(Snapshot("", 0, [PageStroke(0, FAR_BOX), PageStroke(1, [])], []))
    assert without_ids(client.snapshot()) == without_ids(before)


def test_a_refused_load_changes_and_opens_no_page(client):
    client.stroke(BOX)
    before = client.snapshot()
    for page in client.page, "other":
        with pytest.raises(RefusedError) as refusal:
            client.request("load", page=page, strokes=[], symbols=before.symbols)
        assert refusal.value.code == "unknown_stroke"
    assert (client.snapshot(), client.history().undo, client.status().pages) == (before, 1, [client.page])


def test_a_page_is_exported(client):
    client.stroke(BOX)
    assert "mxGraphModel" in client.export("drawio")
    with pytest.raises(RefusedError, match="format"):
        client.export("pdf")

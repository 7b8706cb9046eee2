"""Links on a real page. The reader is scripted, so that no test depends on what a model makes of the ink."""

import random

import pytest

from sketchd.client import PageCopy
from sketchd.features.boxes import box_of
from sketchd.ink.drawing import Stroke
from sketchd.library.functions import as_model
from sketchd.page import editor
from sketchd.page.ink import Entry
from sketchd.page.links import linker as linker_module
from sketchd.page.links.symbol_index import SymbolIndex
from sketchd.page.page import LivePage
from sketchd.page.reading.change import Change
from sketchd.page.reading.reader import Reader
from sketchd.page.saved import SavedPage
from sketchd.page.slicing import carry_on
from sketchd.protocol import PageSettings, PageSymbol, Symbol
from sketching import oval, polyline


class ScriptedReader(Reader):
    """Each stroke is one symbol, with the label that it was given."""

    def __init__(self, model, ink, symbols):
        super().__init__(model, ink, symbols, 0, carry_on)
        self.labels, self.replaced = {}, []

    def add(self, stroke_id):
        withdrawn, self.replaced, stroke = self.erase(self.replaced).withdrawn, [], self._ink[stroke_id]
        symbol = Symbol(self._symbols.new_id(), self.labels[stroke], 1, (stroke_id,), box_of(stroke), ())
        return Change(withdrawn, [symbol])

    def erase(self, stroke_ids):
        return Change(self._symbols.revisable_holding(stroke_ids))


class Board:
    """A symbol's id is also its stroke's."""

    def __init__(self):
        self.events, self.copy, model = [], PageCopy(), as_model(None)
        self.page = LivePage(model, PageSettings(), self._receive)
        document = self.page._document
        self.reader = document.reader = ScriptedReader(model, document.ink, document.symbols)

    def _receive(self, event):
        if isinstance(event, PageSymbol) and (old := self.copy.symbols.get(event.id)):
            assert old.state != "committed"
            assert old != event
        self.events.append(event)
        self.copy.apply(event)

    def draw(self, label, stroke):
        self.reader.labels[stroke] = label
        self.events.clear()
        self.page.draw(stroke, 0)
        return max(self.copy.strokes)

    def box(self, corner, width=4, height=2):
        across, down = width, 1j * height
        return self.draw(
            "process", polyline(*(corner + step for step in (0, across, across + down, down, 0)))
        )

    def arrow(self, *shaft):
        tip, heading = shaft[-1], (shaft[-1] - shaft[-2]) / abs(shaft[-1] - shaft[-2])
        left, right = (tip - heading * (0.4 + side) for side in (0.25j, -0.25j))
        return self.draw("arrow", polyline(*shaft, left, tip, right, points=300))

    def text(self, centre):
        return self.draw("text", oval(0.6, 0.25, centre=centre))

    def ends(self, symbol_id):
        return self.copy.symbols[symbol_id].source, self.copy.symbols[symbol_id].target

    def parent(self, symbol_id):
        return self.copy.symbols[symbol_id].parent

    def sent(self):
        return [(event.id, event.state) for event in self.events if isinstance(event, PageSymbol)]


@pytest.fixture
def board():
    return Board()


def test_connectors_name_the_shapes_at_their_ends(board):
    left, right, _ = board.box(0), board.box(8), board.box(4 + 3j)
    assert board.ends(board.arrow(4.2 + 0.5j, 7.7 + 0.5j)) == (left, right)
    assert board.ends(board.arrow(10, 10 - 3j, 2 - 3j, 2)) == (right, left)
    assert board.ends(board.draw("line", polyline(10 + 1.3j, 2 + 1.3j))) == (right, left)
    assert board.ends(board.arrow(1j, -9 + 1j)) == (left, None)


def test_a_long_connector_finds_its_ends_however_much_it_passes(board):
    first, *_, last = (board.box(3j * row) for row in range(80))
    assert board.ends(board.draw("line", polyline(4.1 + 238j, 4.1 + 1j))) == (last, first)


def test_a_loop_names_one_shape_twice_but_a_stub_does_not(board):
    box = board.box(0)
    assert board.ends(board.arrow(1, 1 - 2j, 3 - 2j, 3)) == (box, box)
    assert board.ends(board.arrow(4 + 1j, 5.2 + 1j)) == (box, None)


def test_a_frame_around_a_connector_is_not_one_of_its_ends(board):
    board.box(0, 10, 10)
    inner = board.box(5 + 4j)
    assert board.ends(board.arrow(0.5 + 5j, 5 + 5j)) == (None, inner)


def test_a_link_follows_edits_under_the_same_id_and_state(board):
    arrow = board.arrow(4 + 1j, 8 + 1j)
    board.page.pause()
    box = board.box(8)
    assert (board.ends(arrow), board.sent()) == ((None, box), [(box, "provisional"), (arrow, "settled")])
    board.reader.replaced = [box]
    redrawn = board.box(8.1)
    assert (board.ends(arrow), board.sent()) == (
        (None, redrawn),
        [(redrawn, "provisional"), (arrow, "settled")],
    )
    further = board.box(8.5)
    assert board.sent() == [(further, "provisional")]
    board.page.erase([redrawn], 0)
    assert board.ends(arrow) == (None, further)
    board.page.undo(0)
    assert board.ends(arrow) == (None, redrawn)
    board.page.erase([redrawn, further], 0)
    assert board.ends(arrow) == (None, None)


def test_an_arrow_that_merges_into_another_shares_its_target(board):
    top, side = board.box(0), board.box(10 + 8j)
    merging = board.arrow(12 + 8j, 12 + 3j, 2.1 + 3j)
    assert board.ends(merging) == (side, top)
    trunk = board.arrow(2 + 2j, 2 + 14j)
    bottom = board.box(14j)
    assert board.ends(merging) == (side, bottom)
    board.page.erase([trunk], 0)
    assert board.ends(merging) == (side, top)


def test_text_belongs_to_the_smallest_shape_around_it_or_to_a_connector(board):
    inside, beside, alone = board.text(2 + 1j), board.text(6 + 0.4j), board.text(6 + 6j)
    box, arrow = board.box(0), board.arrow(4 + 1j, 8 + 1j)
    assert [board.parent(text) for text in (inside, beside, alone)] == [box, arrow, None]
    frame = board.box(-3 - 3j, 20, 20)
    assert [board.parent(text) for text in (inside, beside, alone)] == [box, arrow, frame]


def test_text_is_not_in_a_shape_whose_ink_does_not_surround_it(board):
    board.draw("decision", polyline(5, 10 + 5j, 5 + 10j, 5j, 5))
    board.draw("wire", polyline(20, 30, 30 + 10j))
    assert [board.parent(board.text(centre)) for centre in (1 + 1j, 28 + 2j)] == [None, None]


def test_an_arrow_joins_bare_words_but_not_its_own_label(board):
    first, label, arrow = board.text(0), board.text(4.6 - 0.6j), board.arrow(1, 5)
    assert (board.ends(arrow), board.parent(first), board.parent(label)) == ((first, None), None, arrow)
    second = board.text(6)
    assert (board.ends(arrow), board.parent(second)) == ((first, second), None)
    frame = board.box(-4 - 5j, 14, 10)
    assert board.ends(arrow) == (first, second)
    assert [board.parent(text) for text in (first, label, second)] == [frame, arrow, frame]


def test_a_link_follows_a_word_as_it_grows(board):
    arrow, word = board.arrow(1, 5), board.text(6)
    board.reader.replaced = [word]
    grown = board.draw("text", oval(1.2, 0.25, centre=6.6))
    assert (board.ends(arrow), [sent for sent, _ in board.sent()]) == ((None, grown), [grown, arrow])
    board.page.erase([grown], 0)
    assert board.ends(arrow) == (None, None)


def test_a_shape_around_a_word_takes_its_place(board):
    arrow, word = board.arrow(1, 5), board.text(6)
    box = board.box(5.1 - 1j)
    assert (board.ends(arrow), board.parent(word)) == ((None, box), box)
    board.page.erase([box], 0)
    assert (board.ends(arrow), board.parent(word)) == ((None, word), None)


def test_a_word_labels_a_connector_only_while_none_ends_at_it(board):
    word, passing = board.text(6), board.arrow(3 + 0.6j, 9 + 0.6j)
    pointing = board.arrow(6 - 4j, 6 - 0.5j)
    assert (board.ends(pointing), board.parent(word)) == ((None, word), None)
    board.page.erase([pointing], 0)
    assert board.parent(word) == passing


def test_an_underline_joins_no_words(board):
    _, word, _ = (board.text(centre) for centre in (0, 1.5, 3))
    underline = board.draw("line", polyline(0.9 + 0.3j, 2.1 + 0.3j))
    assert (board.ends(underline), board.parent(word)) == ((None, None), underline)


def test_a_committed_word_can_still_be_named(board):
    word = board.text(6)
    board.page.commit()
    assert board.ends(board.arrow(1, 5)) == (None, word)


def test_a_committed_symbol_keeps_its_links_and_can_still_be_named(board):
    box, arrow = board.box(0), board.arrow(4 + 1j, 8 + 1j)
    board.page.commit()
    board.page.erase([box], 0)
    late = board.box(8)
    assert board.ends(arrow) == (box, None)
    assert board.ends(board.arrow(10 + 2j, 10 + 5j, 2 + 5j, 2 + 2j)) == (late, box)


def test_a_link_to_a_trimmed_symbol_is_dropped(board, monkeypatch):
    monkeypatch.setattr(editor, "MAX_PEN_PAGE_STROKES", 2)
    board.box(0)
    arrow = board.arrow(4 + 1j, 8 + 1j)
    board.box(50)
    assert board.ends(arrow) == (None, None)


def test_loading_links_the_new_ink_with_the_old(board):
    arrow, stroke = board.arrow(4 + 1j, 8 + 1j), oval(centre=9 + 1j)
    board.reader.labels[stroke] = "ellipse"
    [ellipse] = board.page.load(SavedPage({0: Entry(stroke)}), 0, append=True)
    assert board.ends(arrow) == (None, ellipse)
    assert board.copy.symbols[ellipse].geometry.centre == pytest.approx((9, 1), abs=0.01)


def test_dots_may_have_any_label(board):
    dots = [board.draw(label, Stroke.from_points([[1, 1]])) for label in ("process", "arrow", "text")]
    assert [board.ends(dot) for dot in dots] == [(None, None)] * 3


def scribble(board, rng):
    def place():
        return complex(rng.uniform(0, 14), rng.uniform(0, 14))

    rng.choice(
        [
            lambda: board.box(place(), rng.uniform(3, 5)),
            lambda: board.arrow(place(), place()),
            lambda: board.text(place()),
        ]
    )()


@pytest.mark.parametrize("seed", range(8))
def test_links_depend_on_what_is_there_and_not_on_how_it_came(board, seed):
    rng = random.Random(seed)
    for _ in range(40):
        scribble(board, rng)
        if rng.random() < 0.4:
            board.page.erase([rng.choice(list(board.copy.strokes))], 0)
    kept = [
        (i, s, label) for i, (s, label) in enumerate(board.reader.labels.items()) if i in board.copy.strokes
    ]
    rng.shuffle(kept)
    fresh = Board()
    old_id = {fresh.draw(label, stroke): i for i, stroke, label in kept}
    links = {i: (*board.ends(i), board.parent(i)) for i in old_id.values()}
    assert links == {old_id[i]: tuple(map(old_id.get, (*fresh.ends(i), fresh.parent(i)))) for i in old_id}
    assert any(link != (None, None, None) for link in links.values())


@pytest.mark.parametrize("seed", range(4))
def test_messages_add_up_and_no_open_link_dangles(board, monkeypatch, seed):
    monkeypatch.setattr(editor, "MAX_PEN_PAGE_STROKES", 15)
    rng, page = random.Random(seed), board.page
    edits = [*[lambda: scribble(board, rng)] * 12, page.pause, page.commit, *[lambda: page.undo(0)] * 2]
    for _ in range(200):
        rng.choice(edits)()
        assert board.copy.symbols == {symbol.id: symbol for symbol in page.symbols()}
        for symbol in page.symbols():
            if symbol.state != "committed":
                assert {symbol.source, symbol.target, symbol.parent} <= {None, *board.copy.symbols}


def test_the_work_for_a_stroke_is_bounded_even_on_one_spot(board, monkeypatch):
    looked_at = []
    monkeypatch.setattr(linker_module, "parent_of", lambda text, nearby: looked_at.extend(nearby))
    work = []
    for _ in range(2):
        for _ in range(40):
            board.text(2 + 1j)
            looked_at.clear()
            board.box(0)
        work.append(len(looked_at))
    assert work[0] == work[1] > 0


def test_symbols_are_found_by_id_as_the_indexs_entries_are_used_again():
    index = SymbolIndex()
    for symbol_id in range(1000):
        index.add(symbol_id, (symbol_id, 0, symbol_id + 1, 1))
        index.discard(symbol_id - 100)
    assert index.touching((898.5, 0, 902.5, 1)) == [900, 901, 902]

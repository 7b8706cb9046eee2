import numpy as np

from sketchd.ink.drawing import Stroke
from sketchd.page.history import History, Patch
from sketchd.page.ink import Entry
from sketchd.protocol import MAX_HISTORY_EDITS


def test_the_size_of_a_history_is_that_of_its_patches_whatever_is_done_to_it():
    rng, history = np.random.default_rng(0), History()

    def patch():
        return Patch({int(rng.integers(9)): Entry(Stroke(np.zeros((rng.integers(1, 50), 2))))})

    actions = (
        lambda: history.record(patch()),
        lambda: history.note(patch()),
        lambda: history.step(lambda _: patch(), is_undo=True),
        lambda: history.step(lambda _: patch(), is_undo=False),
        lambda: history.shrink_to(history.bytes * 9 // 10),
    )
    for _ in range(MAX_HISTORY_EDITS + 5):
        history.record(patch())
    assert history.depth.undo == MAX_HISTORY_EDITS
    for action in (*rng.choice(actions, 200), history.end):
        action()
        assert history.bytes == sum(each.bytes for each in (*history.undoable, *history.redoable))

import math

import pytest

from sketchd.act.freshness import Freshness


def answered(*answers, run="a", freshness=None):
    """Each answer is a time and a seq, and comes at once."""
    freshness = freshness or Freshness(max_delay_s=2)
    for seconds, seq in answers:
        freshness.note_answer(run, seq, seconds, seconds)
    return freshness


@pytest.mark.parametrize(("commit_seq", "deadline_s"), [(12, 2), (20, 2), (21, 2.5), (31, 3)])
def test_a_commit_is_as_old_as_the_last_answer_that_came_before_it(commit_seq, deadline_s):
    assert answered((0, 10), (0.5, 20), (1, 30)).deadline_s("a", 11, commit_seq) == deadline_s


def test_a_commit_deep_in_a_backlog_is_late():
    freshness = answered(*((seconds, 100 * seconds) for seconds in range(10)))
    assert freshness.deadline_s("a", 150, 160) == -math.inf
    assert freshness.deadline_s("a", 150, 860) == 10  # an app may flush long after its last stroke


def test_a_slow_answer_counts_from_when_it_was_asked_for():
    freshness = answered((0, 10))
    freshness.note_answer("a", 10, asked_s=0.5, now_s=1.9)
    assert freshness.deadline_s("a", 11, 12) == 2.5


def test_after_a_break_only_new_ink_counts():
    freshness = answered((0, 10), (60, 12), (60.1, 14))
    assert freshness.is_recovering
    assert freshness.deadline_s("a", 15, 16) == -math.inf  # the daemon may still be catching up
    answered((60.6, 17), freshness=freshness)
    assert not freshness.is_recovering
    assert freshness.deadline_s("a", 15, 18) == -math.inf  # a new commit of old ink
    assert freshness.deadline_s("a", 18, 19) == 62.6


def test_a_new_daemon_counts_at_once_and_the_old_one_no_longer():
    freshness = answered((60, 1), run="b", freshness=answered((0, 10)))
    assert freshness.deadline_s("b", 2, 3) == 62
    assert freshness.deadline_s("a", 11, 12) == -math.inf

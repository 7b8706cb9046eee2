"""How late a gesture is. Time is an argument.

Messages carry no time, and may have waited in the daemon, in ZeroMQ or in a suspended machine. So we keep
asking the daemon for its `seq`: any message with a higher one was published after we asked. That bounds a
message's age from above, on our own clock, wherever it waited.

A daemon that was itself stalled publishes old ink as if it were new. Its answers stop meanwhile, so after
a break in them only ink that is published later counts.
"""

import math
from collections import deque
from dataclasses import dataclass

RECOVERY_S = 0.5  # for a daemon that was stalled to publish the ink that had piled up


@dataclass(frozen=True, slots=True)
class _Answer:
    asked_s: float
    seq: int


class Freshness:
    def __init__(self, max_delay_s: float) -> None:
        self._max_delay_s = max_delay_s
        self._run = ""
        self._answers: deque[_Answer] = deque()  # those of the last `max_delay_s`, oldest first
        self._break_ended_s = -math.inf
        self._old_ink_until = math.inf  # a seq; infinite while recovering from a break

    @property
    def is_recovering(self) -> bool:
        return self._old_ink_until == math.inf

    def note_answer(self, run: str, seq: int, asked_s: float, now_s: float) -> None:
        while self._answers and now_s - self._answers[0].asked_s > self._max_delay_s:
            self._answers.popleft()
        if run != self._run:
            self._run, self._old_ink_until = run, seq
            self._answers.clear()
        elif not self._answers:
            self._break_ended_s, self._old_ink_until = now_s, math.inf
        elif self.is_recovering and asked_s >= self._break_ended_s + RECOVERY_S:
            self._old_ink_until = seq
        self._answers.append(_Answer(asked_s, seq))

    def deadline_s(self, run: str, ink_seq: int, commit_seq: int) -> float:
        """When it becomes too late to act on a commit, whose last stroke was published as `ink_seq`."""
        if run != self._run or ink_seq <= self._old_ink_until:
            return -math.inf
        earlier = (answer.asked_s for answer in self._answers if answer.seq < commit_seq)
        return max(earlier, default=-math.inf) + self._max_delay_s

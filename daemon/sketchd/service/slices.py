"""Long work in slices, between which the main loop serves other pages.

A page calls `between` all through a long edit. Work that changes no page goes `aside`, to a thread. Either
way the loop runs again inside the work, and starts only what cannot disturb it: see `may_start`.
"""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from enum import IntEnum
from typing import NamedTuple, TypeVar

SLICE_S = 0.005  # a few strokes' time, so that an ordinary stroke is never interrupted
_MOST_NESTED = 8  # jobs; on a slow machine, strokes on many pages could otherwise fill Python's stack

_Result = TypeVar("_Result")


class Length(IntEnum):
    """How long a job may take."""

    STROKE = 0  # about as long as a stroke
    SHORT = 1  # it is small, and needs only one small page
    LONG = 2  # any other, and all that change the models or the examples


class Job(NamedTuple):
    length: Length
    page: str | None = None  # that it needs for itself


class Slices:
    def __init__(self, serve_others: Callable[[], bool] = lambda: False) -> None:
        """`serve_others` takes one turn of the main loop without waiting, and says if it found work."""
        self._serve_others = serve_others
        self._jobs: list[Job] = []  # each was started between two slices of the one before
        self._interrupted = 0  # so many of them are between two slices now
        self._slice_ends = self._first_began = 0.0

    @property
    def busy_for_s(self) -> float:
        return time.monotonic() - self._first_began if self._jobs else 0.0

    def is_busy(self, page: str | None) -> bool:
        """Whether the page may be halfway through an edit."""
        return page is not None and any(job.page == page for job in self._jobs[: self._interrupted])

    def may_start(self, job: Job) -> bool:
        """A job holds up the one that it interrupts, so it must be a stroke or the shorter of the two."""
        if not self._jobs:
            return True
        is_shorter = job.length == Length.STROKE or job.length < self._jobs[-1].length
        return is_shorter and not self.is_busy(job.page)

    @contextmanager
    def doing(self, job: Job) -> Iterator[None]:
        now = time.monotonic()
        if not self._jobs:
            self._first_began = now
        if len(self._jobs) == self._interrupted:  # or it is a part of the job under way
            self._slice_ends = now + SLICE_S
        self._jobs.append(job)
        try:
            yield
        finally:
            self._jobs.pop()

    def between(self) -> None:
        """Serve others if this slice is over. It costs next to nothing otherwise."""
        if self._jobs and time.monotonic() >= self._slice_ends and len(self._jobs) < _MOST_NESTED:
            their_turn_ends = time.monotonic() + SLICE_S
            earlier, self._interrupted = self._interrupted, len(self._jobs)
            try:
                while self._serve_others() and time.monotonic() < their_turn_ends:
                    pass
            finally:
                self._interrupted = earlier
            self._slice_ends = time.monotonic() + SLICE_S

    def aside(self, work: Callable[[], _Result]) -> _Result:
        """Do `work` in a thread while others are served. It must change nothing that they use."""
        if not self._jobs or threading.current_thread() is not threading.main_thread():
            return work()
        with ThreadPoolExecutor(1) as worker:
            result = worker.submit(work)
            while not wait([result], SLICE_S).done:
                self.between()
        return result.result()

    def wait_until(self, condition: Callable[[], bool], patience_s: float) -> bool:
        """Serve others until `condition` holds or patience runs out. Returns which."""
        deadline = time.monotonic() + patience_s
        while not (is_met := condition()) and time.monotonic() < deadline:
            time.sleep(SLICE_S)
            self.between()
        return is_met


UNSLICED = Slices()  # for where there is no main loop

"""Work that waits its turn: in order for each client or pen, and in rotation among them."""

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, TypeVar

from sketchd.service.slices import Job, Slices

_Item = TypeVar("_Item")


class Queues(Generic[_Item]):
    def __init__(self, slices: Slices, job_of: Callable[[_Item], Job], do: Callable[[_Item], None]) -> None:
        self._slices, self._job_of, self._do = slices, job_of, do
        self._queues: dict[Hashable, deque[_Item]] = {}  # the one that was served longest ago is first
        self._being_served: set[Hashable] = set()
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def add(self, sender: Hashable, item: _Item) -> None:
        self._queues.setdefault(sender, deque()).append(item)
        self._count += 1

    def next_jobs(self) -> Iterator[Job]:
        """Each sender's."""
        return (self._job_of(queue[0]) for queue in self._queues.values())

    def serve_one(self) -> bool:
        """Returns whether there was one that could start."""
        for sender, queue in self._queues.items():
            if sender not in self._being_served and self._slices.may_start(job := self._job_of(queue[0])):
                self._serve(sender, job)
                return True
        return False

    def _serve(self, sender: Hashable, job: Job) -> None:
        queue = self._queues.pop(sender)
        item = queue.popleft()
        self._count -= 1
        if queue:
            self._queues[sender] = queue
        self._being_served.add(sender)
        try:
            with self._slices.doing(job):
                self._do(item)
        finally:
            self._being_served.remove(sender)

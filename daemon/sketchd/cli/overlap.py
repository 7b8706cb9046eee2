"""Work on one batch while the next is being read. NumPy lets go of the GIL for long enough to gain by it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from sketchd.errors import SketchdError

_THREADS = 2  # more would only wait for the GIL

Item = TypeVar("Item")
Result = TypeVar("Result")


def overlapped(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """As `map`. `Executor.map` would read all the items first, and lose the results before a bad one."""
    waiting: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(_THREADS) as threads:
        try:
            for item in items:
                waiting.append(threads.submit(work, item))
                if len(waiting) > _THREADS:
                    yield waiting.popleft().result()
        except SketchdError:
            yield from map(Future.result, waiting)
            raise
        yield from map(Future.result, waiting)

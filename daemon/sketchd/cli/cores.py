"""Work through batches on every core, in copies of this process.

A copy has the modules and the model already, so it starts at once. Only a command may do this: the library
must not copy an app's process.
"""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any, Generic, NamedTuple, TypeVar

from sketchd.errors import SketchdError

_MOST_WORKERS = 8  # one process reads for all of them, and could not keep more busy
_AHEAD = 4  # batches for each worker, so that a slow one does not leave the others idle
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # more than a batch makes
_M_TOP_PAD, _SPARE_BYTES = -2, 32 << 20  # from <malloc.h>: how much free heap is kept

Item = TypeVar("Item")
Result = TypeVar("Result")

_work: Callable[[Any], Iterable[Any]]  # set in each worker


class _Outcome(NamedTuple, Generic[Result]):
    """What an iterable gave, and the error that ended it, if any."""

    results: list[Result]
    error: SketchdError | None

    def replayed(self) -> Iterator[Result]:
        yield from self.results
        if self.error:
            raise self.error


def on_every_core(work: Callable[[Item], Iterable[Result]], batches: Iterator[Item]) -> Iterator[Result]:
    """The results of each batch in turn. Those before an error in the input or the work are still given."""
    first = _outcome_of(islice(batches, min(len(os.sched_getaffinity(0)), _MOST_WORKERS)))
    batches = chain(first.replayed(), batches)
    if len(first.results) < 2:
        return chain.from_iterable(map(work, batches))
    return _in_workers(work, batches, len(first.results))


def _in_workers(
    work: Callable[[Item], Iterable[Result]], batches: Iterator[Item], count: int
) -> Iterator[Result]:
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    gc.freeze()  # or each worker's collector would visit, and so copy, every object that exists by now
    pool = ProcessPoolExecutor(count, get_context("fork"), _become_worker, (work,))
    try:
        # `pool.map` would read all the input first.
        started = (pool.submit(_run, batch) for batch in batches)
        futures, error = _outcome_of(islice(started, _AHEAD * count))
        waiting = deque(futures)
        while waiting:
            yield from waiting.popleft().result().replayed()
            if not error:
                futures, error = _outcome_of(islice(started, 1))
                waiting += futures
    except BrokenProcessPool:
        raise SketchdError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)
    if error:
        raise error


def _become_worker(work: Callable[[Any], Iterable[Any]]) -> None:
    from threading import Thread

    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # on Ctrl-C it ends with no traceback
    Thread(target=_end_with_parent, daemon=True).start()
    _keep_memory_between_batches()


def _keep_memory_between_batches() -> None:
    """Each batch needs what the last one freed, and giving that back costs up to a tenth of the time."""
    from ctypes import CDLL

    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if mallopt := getattr(CDLL(None), "mallopt", None):  # only glibc has it
        mallopt(_M_TOP_PAD, _SPARE_BYTES)


def _end_with_parent() -> None:
    """A worker whose parent is killed would otherwise wait for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(batch: object) -> _Outcome[Any]:
    return _outcome_of(_work(batch))


def _outcome_of(items: Iterable[Result]) -> _Outcome[Result]:
    results: list[Result] = []
    try:
        results.extend(items)
    except SketchdError as error:
        return _Outcome(results, error)
    return _Outcome(results, None)

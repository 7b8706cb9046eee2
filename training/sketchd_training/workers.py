"""Run work on every core."""

import signal
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any, TypeVar

from joblib import Parallel, cpu_count, delayed

OnProgress = Callable[[str, int, int], None]  # the task in hand, and how many of how many fits are done
Result = TypeVar("Result")


def in_parallel(
    work: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
) -> Generator[Result, None, None]:
    """Begins at once, and gives the results in order. Workers share large arrays, and may only read them."""
    # On Ctrl-C joblib stops the workers. Left to hear it themselves, each would print a traceback.
    ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    tasks = (delayed(work)(*arguments) for arguments in calls)
    results: Generator[Result, None, None] = Parallel(
        -1, return_as="generator", batch_size=1, **ignore_ctrl_c
    )(tasks)
    return results


@contextmanager
def in_background(
    work: Callable[..., Result], calls: Iterable[tuple[Any, ...]]
) -> Iterator[Iterator[Result]]:
    """The same, for a caller with other things to do meanwhile. Work not done on leaving is cancelled."""
    results = in_parallel(work, calls)
    try:
        yield results
    finally:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # joblib's advice on wasted work
            results.close()


@contextmanager
def workers_importing(module: str) -> Iterator[None]:
    """Starts the workers while the caller is busy, so that their first task need not wait."""
    with in_background(_import, [(module,)] * cpu_count()) as imports:
        yield
        list(imports)


def _import(module: str) -> None:
    import_module(module)

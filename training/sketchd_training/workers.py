"""Run fits on every core."""

import signal
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from joblib import Parallel, delayed

NO_FOLD = -1  # leaving it out gives the model that is kept

OnProgress = Callable[[str, int, int], None]  # the task in hand, and how many of how many fits are done
Result = TypeVar("Result")


def in_parallel(work: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
    # On Ctrl-C joblib stops the workers. Left to hear it themselves, each would print a traceback.
    ignore_ctrl_c = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    tasks = (delayed(work)(*arguments) for arguments in calls)
    yield from Parallel(n_jobs=-1, return_as="generator", **ignore_ctrl_c)(tasks)

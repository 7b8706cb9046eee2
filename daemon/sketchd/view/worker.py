import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

Result = TypeVar("Result")


class Worker:
    """Owns a blocking client, and uses it on one thread, a call at a time, as ZeroMQ requires."""

    def __init__(self, close: Callable[[], None]) -> None:
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._close = close

    async def _call(self, work: Callable[[], Result]) -> Result:
        return await asyncio.wrap_future(self._thread.submit(work))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)
        self._close()

"""From collected examples to a model in use, and back, by the commands that a user would type."""

import asyncio
import os
import re
import shlex
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from sketchd.errors import SketchdError
from sketchd.places import SYSTEM, find_places
from sketchd.printing import printable
from sketchd.view.children import SKETCHD, ending_with_us
from sketchd.view.errors import ViewError
from sketchd.view.mirror import Mirror
from sketchd.view.requesting import Requester
from sketchd.view.wording import sentence

_NAME = "collected"  # of the installed model
_PROGRESS = re.compile(r"\[(\d+)/(\d+)\] ")  # as `sketchd train` logs each task


class Models:
    def __init__(self, examples: Path, out: Path, mirror: Mirror, requester: Requester) -> None:
        self._train = "train", str(examples), "--out", str(out)
        self._install = "model", "install", str(out), "--name", _NAME
        self._mirror = mirror
        self._requester = requester
        self._training: asyncio.Task[None] | None = None
        self._report("idle")

    def command(self, with_shapes: bool) -> str:
        """What `train` does, for a shell."""
        train, install = (shlex.join(map(printable, each)) for each in self._steps(with_shapes))
        return f"sketchd {train} && {'sudo ' * _needs_root()}sketchd {install}"

    def train(self, with_shapes: bool) -> None:
        """Tabs hear how it goes in `view.training`."""
        if not self._training or self._training.done():
            self._report("running", done=0, total=0)
            self._training = asyncio.create_task(self._train_and_use(with_shapes))

    def stop_training(self) -> None:
        if self._training and self._training.cancel():
            self._report("idle")

    async def installed(self) -> list[dict[str, Any]]:
        return [msgspec.json.decode(line) for line in await _run("model", "list", "--json")]

    async def use(self, name: str | None) -> None:
        """With no name, the one that was in use before."""
        await self._switch("model", *(("use", "--", name) if name else ("rollback",)))
        if not self._training or self._training.done():
            self._report("idle")

    def _steps(self, with_shapes: bool) -> tuple[tuple[str, ...], tuple[str, ...]]:
        return self._train + ("--with-shapes",) * with_shapes, self._install

    async def _train_and_use(self, with_shapes: bool) -> None:
        def report_progress(line: str) -> None:
            if progress := _PROGRESS.match(line):
                self._report("running", done=int(progress[1]), total=int(progress[2]))

        train, install = self._steps(with_shapes)
        try:
            _wrote, *summary = await _run(*train, on_log=report_progress)
            await self._switch(*install)
        except SketchdError as error:
            self._report("failed", lines=[sentence(error)])
        else:
            self._report("done", lines=summary)

    async def _switch(self, *arguments: str) -> None:
        if _needs_root():
            command = shlex.join(["sudo", "sketchd", *map(printable, arguments)])
            raise ViewError(f"only root can change the system service's model. Run “{command}”")
        await _run(*arguments)
        if self._mirror.is_online:  # the command tells only a daemon that is at the usual endpoints
            await self._requester.request("reload", {})

    def _report(self, state: str, **keys: object) -> None:
        self._mirror.set_state("view.training", state=state, **keys)


def _needs_root() -> bool:
    return find_places() == SYSTEM and os.geteuid() != 0


async def _run(*arguments: str, on_log: Callable[[str], None] = lambda _: None) -> list[str]:
    """Returns the lines that the command printed."""
    pipe, stop = asyncio.subprocess.PIPE, signal.SIGINT  # on which `train` stops its workers
    process = await asyncio.create_subprocess_exec(
        *SKETCHD,
        *arguments,
        stdin=asyncio.subprocess.DEVNULL,
        stdout=pipe,
        stderr=pipe,
        preexec_fn=ending_with_us(stop),
    )
    assert process.stdout
    assert process.stderr
    printed, last = asyncio.create_task(process.stdout.read()), ""
    try:
        async for line in process.stderr:
            on_log(last := line.decode(errors="replace").strip())
        if await process.wait():
            is_explained = last.startswith("sketchd: ")
            cause = f"“sketchd {arguments[0]}” ended early, perhaps for lack of memory"
            raise ViewError(last.removeprefix("sketchd: ") if is_explained else cause)
        return (await printed).decode(errors="replace").splitlines()
    finally:
        with suppress(ProcessLookupError):
            process.send_signal(stop)

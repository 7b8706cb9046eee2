"""The installed models by name, and which of them is in use.

Each has a folder of its own, with the examples that came with it. A file lists the names that have been in
use, so a rollback only shortens that list. Nothing here deletes a model.
"""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from itertools import count, groupby
from pathlib import Path

from sketchd.errors import ModelError
from sketchd.model.disk import explained, locked, remove_abandoned_staging, sync
from sketchd.model.folder import BUNDLED_MODEL
from sketchd.places import Places
from sketchd.protocol import BUNDLED, DEFAULT_MODEL, MAX_NAME_CHARACTERS, NAME_PATTERN

_HISTORY = ".history"
_STAGING = ".installing"
_MOST_HISTORY = 100  # names; nobody rolls back further


@dataclass(frozen=True, slots=True)
class InstalledModels:
    places: Places

    def names(self) -> list[str]:
        with self._explained():
            found = [path.name for path in self.places.models.glob("*")]
            candidates = dict.fromkeys((BUNDLED, DEFAULT_MODEL, *sorted(found)))
            return [
                name for name in candidates if re.search(NAME_PATTERN, name) and self._path(name).exists()
            ]

    def folder(self, name: str) -> Path:
        if name not in (names := self.names()):
            raise ModelError(f"no model is installed as {name!r}: the names are {', '.join(names)}")
        return self._path(name)

    def name_of(self, folder: Path) -> str | None:
        return next((name for name in self.names() if self._path(name) == folder), None)

    def history(self) -> list[str]:
        """The models that have been in use and are still there, ending with the present one."""
        with self._explained():
            file = self.places.models / _HISTORY
            used = file.read_text(errors="replace").split() if file.exists() else [DEFAULT_MODEL]
        names = self.names()
        return [name for name, _ in groupby(name for name in (BUNDLED, *used) if name in names)]

    def use(self, name: str) -> None:
        with self._changing():
            self._record([*self.history(), name])

    def roll_back(self) -> None:
        with self._changing():
            self._record(self.history()[:-1])

    def add(self, name: str, write: Callable[[Path], None]) -> str | None:
        """Use the new folder that `write` fills. Returns the new name of any model that had this name."""
        with self._changing():
            staging, folder = self.places.models / _STAGING, self._path(name)
            write(staging)
            displaced = self._free_name(name) if folder.exists() else None
            # In this order, a crash at any point leaves a whole model in use.
            renamed = {name: displaced} if displaced else {}
            self._record([*(renamed.get(used, used) for used in self.history()), name])
            if displaced:
                folder.rename(self._path(displaced))
            staging.rename(folder)
            sync(folder.parent)
        return displaced

    def _path(self, name: str) -> Path:
        return {BUNDLED: BUNDLED_MODEL, DEFAULT_MODEL: self.places.model}.get(name, self.places.models / name)

    def _free_name(self, name: str) -> str:
        numbered = (name[: MAX_NAME_CHARACTERS - len(f"-{n}")] + f"-{n}" for n in count(1))
        return next(each for each in numbered if not self._path(each).exists())

    def _record(self, history: list[str]) -> None:
        unfinished = self.places.models / f"{_HISTORY}.new"
        unfinished.write_text("".join(f"{name}\n" for name in history[-_MOST_HISTORY:]))
        sync(unfinished)
        unfinished.rename(self.places.models / _HISTORY)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._explained():
            self.places.models.mkdir(parents=True, exist_ok=True)
            with locked(self.places.models):
                self._remove_unfinished()  # of an install that was killed
                try:
                    yield
                finally:
                    self._remove_unfinished()

    def _remove_unfinished(self) -> None:
        shutil.rmtree(self.places.models / _STAGING, ignore_errors=True)
        remove_abandoned_staging(self.places.models)

    def _explained(self) -> AbstractContextManager[None]:
        return explained(f"cannot use the installed models in {self.places.models.parent}")

"""The daemon's taught examples. Each vocabulary is a folder of them, which pages choose by its name."""

import re
from pathlib import Path

from sketchd.features.pieces import UnitKind
from sketchd.model.disk import explained
from sketchd.model.examples import ExampleFolder, read_examples
from sketchd.model.taught import Taught
from sketchd.protocol import DEFAULT_VOCABULARY, NAME_PATTERN
from sketchd.service.slices import Slices

# Inside the default vocabulary's folder, since the system service may write nowhere else. It is hidden so
# that `train` on that folder takes the one vocabulary.
_OTHERS = ".vocabularies"


class Vocabulary:
    def __init__(self, folder: ExampleFolder, kind: UnitKind, slices: Slices) -> None:
        """It is empty until `refresh`. The examples are measured in units of this `kind` from the start."""
        self.folder = folder
        self._kind, self._slices = kind, slices
        self._by_kind = {kind: Taught()}
        self._listed: set[Path] = set()  # with damaged files, so that they are not tried again and again

    @property
    def labels(self) -> dict[Path, str]:
        """Of each example's file, oldest first."""
        return {each.path: each.label for each in self._by_kind[self._kind].known}

    @property
    def damaged(self) -> set[Path]:
        return self._listed - self.labels.keys()

    def taught(self, kind: UnitKind) -> Taught:
        if kind not in self._by_kind:
            self._by_kind[kind] = self._with_files(Taught(), list(self.labels), kind)
        return self._by_kind[kind]

    def refresh(self) -> bool:
        """Follow the folder, which another daemon may share. Returns whether it had changed."""
        files = self._slices.aside(self.folder.files)
        new, gone = [file for file in files if file not in self._listed], self._listed.difference(files)
        self._listed = set(files)
        for kind, taught in list(self._by_kind.items()) if new or gone else ():
            self._by_kind[kind] = self._with_files(taught.minus(gone), new, kind)
        return bool(new or gone)

    def _with_files(self, taught: Taught, files: list[Path], kind: UnitKind) -> Taught:
        return self._slices.aside(lambda: taught.plus(read_examples(files), kind)) if files else taught


class Vocabularies:
    def __init__(self, root: Path, kind: UnitKind, slices: Slices) -> None:
        self._root, self._kind, self._slices = root, kind, slices
        self.by_name: dict[str, Vocabulary] = {}
        self.refresh()

    def __getitem__(self, name: str) -> Vocabulary:
        """One that nobody has taught is empty."""
        path = self._root if name == DEFAULT_VOCABULARY else self._root / _OTHERS / name
        return self.by_name.get(name) or Vocabulary(ExampleFolder(path), self._kind, self._slices)

    def refresh(self) -> set[str]:
        """Returns the names of those that had changed."""
        with explained(f"cannot read the examples in {self._root}"):
            found = sorted(path.name for path in (self._root / _OTHERS).glob("*/"))
        names = DEFAULT_VOCABULARY, *(name for name in found if re.search(NAME_PATTERN, name))
        self.by_name.update({name: self[name] for name in names})
        return {name for name, vocabulary in self.by_name.items() if vocabulary.refresh()}

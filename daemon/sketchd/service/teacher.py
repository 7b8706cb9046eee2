"""The daemon's own taught examples. Each change is on disk before any page is read with it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sketchd import protocol
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.model.examples import (
    ExampleFolder,
    id_of,
    read_example,
    read_examples,
)
from sketchd.model.taught import Known, Taught
from sketchd.model.teaching import check_ink, check_label, check_room, to_forget
from sketchd.protocol import RefusedError
from sketchd.service.config import Config
from sketchd.service.pages import Pages


class Teacher:
    def __init__(self, pages: Pages, config: Callable[[], Config], announce: Callable[[], None]) -> None:
        self._pages, self._config, self._announce = pages, config, announce
        self._listed: set[Path] = set()  # so that a damaged file is not tried again and again

    def counts(self) -> dict[str, int]:
        """With the examples that came in the model's folder."""
        return dict(Counter(each.label for each in self._pages.model.taught.known))

    def check(self, label: str) -> None:
        """Refuse what `teach` would, whatever the ink."""
        check_label(label, self._pages.model)
        check_room(len(self._own()) + 1)

    def teach(self, label: str, strokes: Sequence[Stroke]) -> int:
        self.check(label)
        check_ink(Drawing(strokes))
        with _storage():
            example = self._folder().add(Drawing(strokes, label))
        model = self._pages.model
        self._use(model.taught.plus([example], model.manifest.recipe.units))
        return example.id

    def examples(self, label: str | None) -> list[protocol.Example]:
        """One label's come with their ink."""
        own = self._own()
        if label is None:
            return [protocol.Example(id_of(each.path), each.label) for each in own]
        with _storage():
            stored = [read_example(each.path) for each in own if each.label == label]
        return [
            protocol.Example(each.id, label, [stroke.points() for stroke in each.drawing.strokes])
            for each in stored
        ]

    def forget(self, label: str | None, ids: Collection[int]) -> list[int]:
        doomed = {id_of(p): p for p in to_forget({each.path: each.label for each in self._own()}, label, ids)}
        rest = self._pages.model.taught.minus(set(doomed.values()))
        known = replace(self._pages.model, taught=rest).all_labels
        if needed := [name for name in self._config().page.labels or () if name not in known]:
            raise RefusedError(  # or the daemon would not start again
                "label_in_use", f"labels in the config's [page] names {needed[0]!r}: remove that and reload"
            )
        with _storage():
            self._folder().remove(list(doomed.values()))
        self._use(rest)
        return list(doomed)

    def _folder(self) -> ExampleFolder:
        return ExampleFolder(Path(self._config().taught))

    def _own(self) -> list[Known]:
        """As the folder is now: another daemon may share it, and its owner may delete files."""
        folder, model = self._folder(), self._pages.model
        with _storage():
            files = folder.files()
        known = {each.path for each in model.taught.known if each.path.parent == folder.path}
        new = list(read_examples(file for file in files if file not in known and file not in self._listed))
        self._listed = set(files)
        if (gone := known - self._listed) or new:
            self._use(model.taught.minus(gone).plus(new, model.manifest.recipe.units))
        return [each for each in self._pages.model.taught.known if each.path in self._listed]

    def _use(self, taught: Taught) -> None:
        self._pages.use(replace(self._pages.model, taught=taught))
        self._announce()


@contextmanager
def _storage() -> Iterator[None]:
    try:
        yield
    except SketchdError as error:
        raise RefusedError("storage_failed", str(error)) from None

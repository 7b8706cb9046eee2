"""Teaching and forgetting in the daemon. Each change is on disk before any page is read with it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sketchd import protocol
from sketchd.errors import SketchdError
from sketchd.ink.drawing import Drawing
from sketchd.model.examples import id_of, read_examples
from sketchd.model.teaching import check_ink, check_label, check_room, to_forget
from sketchd.page.advice import teaching_warnings
from sketchd.protocol import PageSettings, RefusedError
from sketchd.service.pages import Pages
from sketchd.service.slices import Slices
from sketchd.service.vocabularies import Vocabulary


class Receipt(NamedTuple):
    example: int
    warnings: list[str]


class Teacher:
    def __init__(self, pages: Pages, announce: Callable[[], None], slices: Slices) -> None:
        self._pages, self._announce, self._aside = pages, announce, slices.aside

    def counts(self) -> dict[str, dict[str, int]]:
        """For each vocabulary that has examples, how many each label has."""
        vocabularies = self._pages.catalogue.vocabularies.by_name.items()
        return {name: dict(Counter(each.labels.values())) for name, each in vocabularies if each.labels}

    def check(self, label: str, model: str | None) -> None:
        """Refuse what `teach` would, whatever the ink."""
        check_label(label, self._pages.catalogue.bare(model))
        self._refresh()
        check_room(sum(sum(counts.values()) for counts in self.counts().values()) + 1)

    def teach(self, example: Drawing, vocabulary: str, model: str | None) -> Receipt:
        """The warnings are of labels in that vocabulary and that model."""
        self.check(str(example.word), model)
        check_ink(example)
        catalogue = self._pages.catalogue
        before = catalogue.model_for(PageSettings(model=model, vocabularies=(vocabulary,)))
        warnings = self._aside(lambda: teaching_warnings(example, before))
        folder = catalogue.vocabularies[vocabulary].folder
        with _storage():
            stored = self._aside(lambda: folder.add(example))
        self._refresh()
        return Receipt(stored.id, warnings)

    def examples(
        self, label: str | None, vocabulary: str, ids: Collection[int] = ()
    ) -> Iterator[protocol.Example]:
        """Those of one label, or with these ids, come with their ink, which is read as they are taken."""
        labels = self._fresh(vocabulary).labels
        if label is None and not ids:
            return (protocol.Example(id_of(path), its_label) for path, its_label in labels.items())
        wanted = set(ids)
        files = [path for path, its_label in labels.items() if its_label == label or id_of(path) in wanted]
        return (
            protocol.Example(each.id, each.label, [stroke.points() for stroke in each.drawing.strokes])
            for each in read_examples(files)
        )

    def damaged(self, vocabulary: str) -> list[int]:
        """The ids of the files that were passed over."""
        return sorted(map(id_of, self._pages.catalogue.vocabularies[vocabulary].damaged))

    def forget(self, label: str | None, ids: Collection[int], vocabulary: str) -> list[int]:
        chosen = self._fresh(vocabulary)
        with _storage():
            labels = chosen.folder.with_damaged(chosen.labels)
        if label and label not in labels.values() and (place := self._other_place_of(label)):
            raise RefusedError("unknown_label", f"the examples of {label!r} are in {place}")
        files = to_forget(labels, label, ids)
        self._require_configs_labels(set(files))
        with _storage():
            self._aside(lambda: chosen.folder.remove(files))
        self._refresh()
        return list(map(id_of, files))

    def _other_place_of(self, label: str) -> str | None:
        for name, counts in self.counts().items():
            if label in counts:
                return f"the vocabulary {name!r}, so name that one"
        if label in self._pages.catalogue.bare(None).taught.labels:
            return "the model's folder: `sketchd model rollback` or `sketchd model use` leaves them behind"
        return None

    def _require_configs_labels(self, forgotten: set[Path]) -> None:
        """Without them, the daemon would not start again."""
        settings = self._pages.pen_settings
        model = self._pages.catalogue.model_for(settings)
        left = replace(model, taught=model.taught.minus(forgotten)).all_labels
        if needed := [name for name in settings.labels or () if name not in left]:
            raise RefusedError(
                "label_in_use", f"labels in the config's [page] names {needed[0]!r}: remove that and reload"
            )

    def _fresh(self, vocabulary: str) -> Vocabulary:
        self._refresh()
        return self._pages.catalogue.vocabularies[vocabulary]

    def _refresh(self) -> None:
        with _storage():
            has_changed = self._pages.catalogue.refresh()
        if has_changed:
            self._pages.follow_catalogue()
            self._announce()


@contextmanager
def _storage() -> Iterator[None]:
    try:
        yield
    except SketchdError as error:
        raise RefusedError("storage_failed", str(error)) from None

"""What a page may choose to be read with: a model, and some vocabularies."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from sketchd.errors import ModelError
from sketchd.model.folder import examples_in, load_model
from sketchd.model.scoring import Model
from sketchd.model.taught import Taught
from sketchd.protocol import MAX_PAGES, PageSettings, RefusedError
from sketchd.service.installed import InstalledModels
from sketchd.service.slices import UNSLICED, Slices
from sketchd.service.vocabularies import Vocabularies

_LOADED_MODEL_FACTOR = 2  # its memory, against its files


class Catalogue:
    def __init__(
        self, default: Path, taught: Path, installed: InstalledModels, slices: Slices = UNSLICED
    ) -> None:
        """`default` is the folder of the model for pages that name none."""
        self._taught, self._installed, self._slices = taught, installed, slices
        self.bytes_used = 0  # by its models. The most examples that can be taught take little
        self.default_name = installed.name_of(default)
        model = self._load(default)
        self._models = {None: model, self.default_name: model}  # others are loaded when a page asks
        self._combined: dict[tuple[str | None, tuple[str, ...]], Model] = {}
        self.vocabularies = Vocabularies(taught, model.manifest.recipe.units, slices)

    def model_for(self, settings: PageSettings) -> Model:
        """The model that they name, with its own examples and those of their vocabularies."""
        key = settings.model, tuple(dict.fromkeys(settings.vocabularies))
        if key not in self._combined:
            if len(self._combined) > MAX_PAGES:  # most of them can be no page's choice any more
                self._combined.clear()
            model = self.bare(settings.model)
            chosen = (self.vocabularies[name].taught(model.manifest.recipe.units) for name in key[1])
            known = [each for taught in (model.taught, *chosen) for each in taught.known]
            self._combined[key] = replace(model, taught=Taught(known))
        return self._combined[key]

    def bare(self, name: str | None) -> Model:
        """With no vocabulary."""
        if name not in self._models and name is not None:
            try:
                self._models[name] = self._load(self._installed.folder(name))
            except ModelError as error:
                raise RefusedError("unknown_model", str(error)) from None
        return self._models[name]

    def refresh(self) -> bool:
        """Follow the examples on disk. Returns whether they had changed."""
        changed = self.vocabularies.refresh()
        self._combined = {key: model for key, model in self._combined.items() if changed.isdisjoint(key[1])}
        return bool(changed)

    def _load(self, folder: Path) -> Model:
        model = self._slices.aside(partial(load_model, folder))
        files = (folder / part.file for part in model.manifest.parts.values())
        self.bytes_used += _LOADED_MODEL_FACTOR * sum(file.stat().st_size for file in files)
        is_default_vocabulary = examples_in(folder).path == self._taught  # so they do not count twice
        return replace(model, taught=Taught()) if is_default_vocabulary else model

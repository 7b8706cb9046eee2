"""Whether the labels that a page is given are ones that its model knows."""

from sketchd.ink.drawing import NO_SYMBOL, TEXT
from sketchd.model.scoring import Model
from sketchd.protocol import PageSettings


def label_complaint(settings: PageSettings, model: Model) -> str | None:
    """What is wrong with the settings' labels, if anything."""
    unknown = [label for label in settings.labels or () if label not in model.all_labels]
    return f"the model has no label {unknown[0]!r}: `sketchd model info` lists them" if unknown else None


def correction_complaint(label: str, model: Model) -> str | None:
    """Why ink cannot be corrected to this label, if it cannot."""
    return None if label in (NO_SYMBOL, TEXT, *model.all_labels) else f"the model has no label {label!r}"

"""Whether the labels that a page is given are ones that its model knows."""

from sketchd.model.scoring import Model
from sketchd.protocol import PageSettings


def label_complaint(settings: PageSettings, model: Model) -> str | None:
    """What is wrong with the settings' labels, if anything."""
    unknown = [label for label in settings.labels or () if label not in model.all_labels]
    return f"the model has no label {unknown[0]!r}: `sketchd model info` lists them" if unknown else None

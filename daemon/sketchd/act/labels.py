"""Whether the daemon can ever commit the labels of an actions file."""

import os

from sketchd.act.errors import ActError
from sketchd.act.file import ActionsFile, PageTable
from sketchd.client import Client, RefusedError
from sketchd.config_hints import nearest
from sketchd.ink.drawing import TEXT
from sketchd.protocol import DEFAULT_VOCABULARY, Status


def check_labels(file: ActionsFile, client: Client, status: Status) -> None:
    """Raises if one cannot come. It touches no page that is in use."""
    page = file.settings.page
    vocabularies = {DEFAULT_VOCABULARY, *status.vocabularies}
    for name in page.vocabularies:
        if name not in vocabularies:
            raise ActError(
                f"the vocabulary {name!r} has no examples: did you mean {nearest(name, vocabularies)!r}?"
            )
    known = _known_labels(page, client)
    for label in [*file.labels, *(page.labels or ())]:
        if label not in known:
            raise ActError(f"unknown label {label!r}: {_advice(label, known, status)}")
    for label in file.labels:
        if not (label != TEXT if page.labels is None else label in page.labels):
            raise ActError(f"{label!r} would never be committed: add it to labels in [page]")


def _known_labels(page: PageTable, client: Client) -> list[str]:
    trial_page = f"act:{os.getpid()}"
    try:
        client.request("configure", page=trial_page, model=page.model, vocabularies=page.vocabularies)
    except RefusedError as error:
        raise ActError(f"the daemon refuses [page]: {error}") from None
    known: list[str] = client.request("settings", page=trial_page)["known_labels"]
    client.request("close", page=trial_page)
    return known


def _advice(label: str, known: list[str], status: Status) -> str:
    for name, labels in status.vocabularies.items():
        if label in labels:
            return f"it was taught in {name!r}, so add that to vocabularies in [page]"
    return f"did you mean {nearest(label, known)!r}? `sketchd teach` adds a new one"

"""The labels in some ink, and whether a model can be made of them."""

from collections import Counter
from collections.abc import Collection, Iterable

from sketchd.errors import TrainingError
from sketchd.ink.drawing import NO_SYMBOL, TEXT, Drawing

NOT_CLASSES = (NO_SYMBOL, TEXT)

_MIN_EXAMPLES = 3  # a class; each fold's models must see some of it


def count_labels(drawings: Iterable[Drawing]) -> Counter[str]:
    words = (str(symbol.word) for drawing in drawings for symbol in drawing.isolated())
    return Counter(word for word in words if word not in NOT_CLASSES)


def check_spellings(drawings: Iterable[Drawing], bundled: Iterable[str] = ()) -> None:
    first_seen = {reserved: (reserved, "a reserved label") for reserved in NOT_CLASSES}
    first_seen |= {label: (label, "a bundled shape") for label in bundled}
    for symbol in (symbol for drawing in drawings for symbol in drawing.isolated()):
        label = str(symbol.word)
        other, place = first_seen.setdefault(label.strip().casefold(), (label, f"as in {symbol.origin}"))
        if other != label:
            raise TrainingError(
                f"{symbol.origin}: the labels {other!r} and {label!r} differ only in case or spaces; "
                f"write {other!r} ({place}), or give this one another name"
            )


def check_several(labels: Collection[str]) -> None:
    if len(labels) < 2:
        found = f"only {min(labels)!r}" if labels else "none"
        raise TrainingError(f"training needs two labels or more that have a shape, and found {found}")


def check_enough(counts: Counter[str]) -> None:
    scarce = [f"{label!r} has {count}" for label, count in sorted(counts.items()) if count < _MIN_EXAMPLES]
    if scarce:
        others = f", and {len(scarce) - 5:,} more labels have too few" if len(scarce) > 5 else ""
        raise TrainingError(
            f"each label needs {_MIN_EXAMPLES} examples, and ten work well, "
            f"but {', '.join(scarce[:5])}{others}"
        )

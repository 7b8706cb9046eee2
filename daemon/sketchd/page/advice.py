"""What a user should hear about an example that is being taught."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sketchd.ink.drawing import NO_SYMBOL, Drawing
from sketchd.model.examples import Example
from sketchd.model.scoring import Model
from sketchd.page.whole import read_isolated

# A trained label that is less sure than this is only the model's nearest guess, which the example overrules.
_SURE = 0.9


def teaching_warnings(example: Drawing, model: Model) -> list[str]:
    """`model` has not been taught it yet."""
    label = str(example.word)
    warnings = [
        f"{label!r} differs from the label {other!r} only in case, so they are two labels"
        for other in model.all_labels
        if other != label and other.casefold() == label.casefold()
    ]
    [found] = read_isolated(model, [example])
    return warnings + [
        f"this example of {label!r} is much like {symbol.label!r}, so the two may be confused"
        for symbol in found
        if label not in (symbol.label, NO_SYMBOL)
        and (symbol.label in model.taught.labels or symbol.confidence >= _SURE)
    ]


def warnings_in_turn(examples: Sequence[Example], model: Model) -> Iterator[str]:
    """For the newest examples of `model`, as if they were taught one by one."""
    taught = model.taught.minus({example.path for example in examples})
    for example in examples:
        yield from teaching_warnings(example.drawing, replace(model, taught=taught))
        taught = taught.plus([example], model.manifest.recipe.units)

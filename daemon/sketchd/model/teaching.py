"""Teach a model folder, with no daemon."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from sketchd.errors import InkError, ModelError
from sketchd.ink.drawing import TEXT, Drawing
from sketchd.ink.lines import format_line
from sketchd.model.examples import MAX_EXAMPLE_STROKES, MAX_EXAMPLES
from sketchd.model.folder import copy_model, examples_in, load_model


def examples_from(drawings: Iterable[Drawing], label: str | None, shapeless: Iterable[str]) -> list[Drawing]:
    """The labelled symbols, all checked before any is stored. A page's `shapeless` ink is passed over."""
    examples: list[Drawing] = []
    for example in _symbols(drawings, label, {TEXT, *shapeless}):
        if not example.word:
            raise InkError(f"{example.origin}: it has no label; give one with --label")
        if not 0 < (strokes := len(example.strokes)) <= MAX_EXAMPLE_STROKES:
            raise InkError(
                f"{example.origin}: an example has 1 to {MAX_EXAMPLE_STROKES} strokes, not {strokes}"
            )
        if len(examples) == MAX_EXAMPLES:
            raise InkError(
                f"there are more than {MAX_EXAMPLES:,} examples: with so many, use `sketchd train`"
            )
        examples.append(example)
    if not examples:
        raise InkError("the files hold no symbol to teach")
    return examples


def teach_folder(drawings: Iterable[Drawing], label: str | None, source: Path, destination: Path) -> None:
    """`destination` gets the model of `source`, and the examples of both with these."""
    model = load_model(source)
    new = examples_from(drawings, label, model.manifest.shapeless)
    for example in new:
        if complaint := model.teaching_complaint(str(example.word)):
            raise InkError(f"{example.origin}: {complaint}")
    new = examples_lacking(destination, source, new)
    copy_model(source, destination)
    for drawing in new:
        examples_in(destination).add(drawing)


def examples_lacking(destination: Path, source: Path, more: Iterable[Drawing] = ()) -> list[Drawing]:
    """Of one model folder's examples and `more`, those that the other does not have."""
    had = {format_line(example.drawing) for example in examples_in(destination)}
    offered = {format_line(each): each for each in (*(e.drawing for e in examples_in(source)), *more)}
    if len(had | offered.keys()) > MAX_EXAMPLES:
        raise ModelError(f"{destination} would hold more than {MAX_EXAMPLES:,} examples: use `sketchd train`")
    return [drawing for line, drawing in offered.items() if line not in had]


def forget_in_folder(model: Path, label: str | None, ids: Collection[int]) -> list[int]:
    folder = examples_in(model)
    doomed = {each.id: each.path for each in folder if each.label == label or each.id in ids}
    if not doomed or not doomed.keys() >= set(ids):
        missing = f"of {label!r}" if label else min(set(ids) - doomed.keys())
        raise ModelError(f"{model} has no example {missing}")
    folder.remove(list(doomed.values()))
    return list(doomed)


def _symbols(drawings: Iterable[Drawing], label: str | None, shapeless: set[str]) -> Iterator[Drawing]:
    for drawing in drawings:
        if label:
            yield replace(drawing, word=label, symbols=None)
        else:
            is_page = drawing.symbols is not None
            yield from (each for each in drawing.isolated() if not (is_page and each.word in shapeless))

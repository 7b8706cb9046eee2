"""The rules of teaching, for the daemon, the commands and the library; and teaching a model folder."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sketchd.errors import InkError
from sketchd.features.boxes import box_of, diagonal_of
from sketchd.ink.drawing import TEXT, Drawing
from sketchd.ink.lines import format_line
from sketchd.model.examples import MAX_EXAMPLE_STROKES, MAX_EXAMPLES, Example, id_of
from sketchd.model.folder import copy_model, examples_in, load_model
from sketchd.model.scoring import Model
from sketchd.protocol import MIN_PEN_SYMBOL_MM, RefusedError


def check_label(label: str, model: Model) -> None:
    if complaint := model.teaching_complaint(label):
        raise RefusedError("bad_request", complaint)


def check_ink(example: Drawing) -> None:
    if not 0 < (count := len(example.strokes)) <= MAX_EXAMPLE_STROKES:
        limit = f"an example has 1 to {MAX_EXAMPLE_STROKES} strokes, not {count}"
        raise RefusedError("too_large" if count else "bad_request", limit)
    if is_tap(example):
        raise RefusedError("bad_stroke", "this is a mere tap, which has no shape to teach")


def check_example(example: Drawing, model: Model) -> None:
    check_label(str(example.word), model)
    check_ink(example)


def check_room(examples: int) -> None:
    if examples > MAX_EXAMPLES:
        advice = "forget some, or use `sketchd train`"
        raise RefusedError("too_many_examples", f"at most {MAX_EXAMPLES:,} examples can be taught: {advice}")


def is_tap(drawing: Drawing) -> bool:
    """Where the units are unknown, any length may be a long one, so only ink on a single point is a tap."""
    size = diagonal_of(box_of(*drawing.strokes))
    return size < MIN_PEN_SYMBOL_MM if drawing.is_in_mm else size == 0


def examples_from(drawings: Iterable[Drawing], label: str | None, shapeless: Iterable[str]) -> list[Drawing]:
    """The labelled symbols, all checked before any is stored. A page's `shapeless` ink is passed over."""
    examples: list[Drawing] = []
    for example in _symbols(drawings, label, {TEXT, *shapeless}):
        if not example.word:
            raise InkError(f"{example.origin}: it has no label; give one with --label")
        with naming(example):
            check_ink(example)
        examples.append(example)
        check_room(len(examples))
    if not examples:
        raise InkError("the files hold no symbol to teach")
    return examples


def new_examples(offered: Iterable[Drawing], known: Iterable[Drawing]) -> list[Drawing]:
    """The same ink is not taught twice under one label, so a command that failed halfway can be repeated."""
    had = set(map(_identity, known))
    return [each for key, each in {_identity(each): each for each in offered}.items() if key not in had]


def to_forget(labels: Mapping[Path, str], label: str | None, ids: Collection[int]) -> list[Path]:
    """Of the examples with these files and labels, those of `label` or with these ids. All must exist."""
    wanted = set(ids)
    chosen = [
        path for path, its_label in labels.items() if (label and its_label == label) or id_of(path) in wanted
    ]
    if unknown := wanted - set(map(id_of, chosen)):
        raise RefusedError("unknown_example", f"there is no example {min(unknown)}")
    if not chosen:
        raise RefusedError("unknown_label", f"there is no example of {label!r}")
    return chosen


def teach_folder(
    drawings: Iterable[Drawing], label: str | None, source: Path, destination: Path
) -> list[Example]:
    """`destination` gets the model of `source`, and the examples of both with these. Returns those added."""
    model, folder = load_model(source), examples_in(destination)
    offered = examples_from(drawings, label, model.manifest.shapeless)
    for example in offered:
        with naming(example):
            check_label(str(example.word), model)
    known = [example.drawing for example in folder]
    new = new_examples((*(example.drawing for example in examples_in(source)), *offered), known)
    check_room(len(known) + len(new))
    copy_model(source, destination)
    return [folder.add(drawing) for drawing in new]


def forget_in_folder(model: Path, label: str | None, ids: Collection[int]) -> list[int]:
    folder = examples_in(model)
    chosen = to_forget(folder.with_damaged({example.path: example.label for example in folder}), label, ids)
    folder.remove(chosen)
    return list(map(id_of, chosen))


@contextmanager
def naming(example: Drawing) -> Iterator[None]:
    """A refusal says where the example came from."""
    try:
        yield
    except RefusedError as error:
        raise InkError(f"{example.origin}: {error}") from None


def _identity(example: Drawing) -> str:
    return format_line(Drawing(example.strokes, example.word))


def _symbols(drawings: Iterable[Drawing], label: str | None, shapeless: set[str]) -> Iterator[Drawing]:
    for drawing in drawings:
        if label:
            yield replace(drawing, word=label, symbols=None)
        else:
            is_page = drawing.symbols is not None
            yield from (each for each in drawing.isolated() if not (is_page and each.word in shapeless))

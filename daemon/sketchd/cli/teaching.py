"""`sketchd teach`, `examples` and `forget`: each acts on the running daemon, or on a model folder."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.names import checked_name
from sketchd.cli.service import ControlOption, PublishOption, daemon_client
from sketchd.cli.terminal import show
from sketchd.errors import SketchdError
from sketchd.printing import printable, printable_json

if TYPE_CHECKING:
    from sketchd.client import Client, Listener
    from sketchd.ink.drawing import Drawing

commands = typer.Typer()

ModelOption = Annotated[Path | None, typer.Option(help="A taught model folder, in place of the daemon.")]
VocabularyOption = Annotated[
    str, typer.Option(metavar="NAME", callback=checked_name, help="Which of the daemon's sets of examples.")
]
_DEFAULT = "default"  # as in the protocol, whose import would slow down --help


def _as_text(label: str | None) -> str | None:
    """Arguments may hold any bytes."""
    if label is not None and not (label.strip() and label == label.encode(errors="replace").decode()):
        raise SketchdError("a label is UTF-8 text, and not blank")
    return label


@commands.command()
def teach(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Labelled ink files, or folders of them.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Teach this model folder, in place of the daemon.")] = None,
    model: Annotated[
        Path | None,
        typer.Option(help="The model to start from. By default, that in --out or the bundled one."),
    ] = None,
    label: Annotated[
        str | None, typer.Option(callback=_as_text, help="Take each drawing as one example of this.")
    ] = None,
    pen: Annotated[
        str | None, typer.Option(metavar="LABEL", callback=_as_text, help="Teach the pen's next drawings.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=100, help="With --pen: how many drawings.")] = 3,
    pause_ms: Annotated[
        float | None, typer.Option(help="With --pen: the pause that ends one. By default, settle_ms.")
    ] = None,
    vocabulary: VocabularyOption = _DEFAULT,
    control: ControlOption = None,
    publish: PublishOption = None,
) -> None:
    """Add examples or new symbols at once, with no training. One example will do, and three do better."""
    _require_daemon_for(vocabulary, out)
    if pen is not None:
        if files or out or model or label:
            raise SketchdError(
                "--pen teaches the running daemon, and takes no files, --out, --model or --label"
            )
        _teach_from_pen(pen, count, pause_ms, vocabulary, control, publish)
    elif not files:
        raise SketchdError("give ink files to teach, or --pen LABEL")
    elif out:
        _teach_folder(files, label, model, out)
    elif model:
        raise SketchdError("--model goes with --out, which may be the same folder")
    else:
        _teach_daemon(files, label, vocabulary, control)


@commands.command()
def examples(
    model: ModelOption = None,
    ink: Annotated[
        bool, typer.Option("--ink", help="Print them as ink lines, for `train` or `teach`.")
    ] = False,
    vocabulary: VocabularyOption = _DEFAULT,
    control: ControlOption = None,
) -> None:
    """List the taught examples, with their ids."""
    from sketchd.ink.lines import format_line

    _require_daemon_for(vocabulary, model)
    for example_id, drawing in _stored(model, vocabulary, control):
        if ink:
            print(printable_json(format_line(drawing)))
        else:
            show(f"{example_id:>4}  {drawing.word}  ({_count(len(drawing.strokes), 'stroke')})")


@commands.command()
def forget(
    label: Annotated[
        str | None, typer.Argument(callback=_as_text, help="Forget every example of this label.")
    ] = None,
    ids: Annotated[list[int] | None, typer.Option("--id", help="Or this example; may be repeated.")] = None,
    model: ModelOption = None,
    vocabulary: VocabularyOption = _DEFAULT,
    control: ControlOption = None,
) -> None:
    """Forget taught examples, and delete their ink."""
    if (label is None) == (ids is None):
        raise SketchdError("give a label or --id; `sketchd examples` lists both")
    _require_daemon_for(vocabulary, model)
    if model:
        from sketchd.model.teaching import forget_in_folder

        forgotten = forget_in_folder(model, label, ids or ())
    else:
        with daemon_client(control) as client:
            forgotten = client.forget(label=label, examples=ids, vocabulary=vocabulary)
            _warn_of_damage(client.request("examples", vocabulary=vocabulary).get("damaged", ()))
    show(f"Forgot {_count(len(forgotten), 'example')}.")


def _require_daemon_for(vocabulary: str, folder: Path | None) -> None:
    if folder and vocabulary != _DEFAULT:
        raise SketchdError("--vocabulary is for the daemon: a model folder has one set of examples")


def _teach_folder(files: list[Path], label: str | None, model: Path | None, out: Path) -> None:
    from sketchd.model.folder import BUNDLED_MODEL, MANIFEST, load_model
    from sketchd.model.teaching import teach_folder
    from sketchd.page.advice import warnings_in_turn
    from sketchd.pen.files import read_all

    source = model or (out if (out / MANIFEST).exists() else BUNDLED_MODEL)
    added = teach_folder(read_all(files), label, source, out)
    taught = load_model(out)
    _warn(warnings_in_turn(added, taught), set())
    _show_counts(f"{out} has", Counter(example.label for example in taught.taught.known))


def _teach_daemon(files: list[Path], label: str | None, vocabulary: str, control: str | None) -> None:
    from sketchd.model.teaching import examples_from, new_examples
    from sketchd.pen.files import read_all

    with daemon_client(control) as client:
        found = examples_from(read_all(files), label, client.status().model.shapeless)
        warned: set[str] = set()
        for example in new_examples(found, (drawing for _, drawing in _stored_by(client, vocabulary))):
            ink = [stroke.points() for stroke in example.strokes]
            try:
                reply = client.request("teach", label=example.word, ink=ink, vocabulary=vocabulary)
            except SketchdError as error:
                raise SketchdError(f"{example.origin}: {error}; any before it are taught") from None
            _warn(reply["warnings"], warned)
        if vocabulary == _DEFAULT:
            _show_counts("The daemon has", Counter(client.status().taught))
        else:
            _show_counts(
                f"The vocabulary {vocabulary} has", Counter(client.status().vocabularies.get(vocabulary))
            )


def _teach_from_pen(
    label: str, count: int, pause_ms: float | None, vocabulary: str, control: str | None, publish: str | None
) -> None:
    import signal

    from sketchd.client import Listener
    from sketchd.places import is_vacant

    for number in signal.SIGTERM, signal.SIGHUP:  # the latter when an SSH connection drops
        signal.signal(number, signal.default_int_handler)
    with daemon_client(control) as client:
        client.teach_from_pen(label, count, pause_ms=pause_ms, vocabulary=vocabulary)
        try:
            typer.echo(f"Draw it {_count(count, 'time')}, with a pause after each. Ctrl-C stops.", err=True)
            with Listener([], publish) as listener:
                complaint = _follow_lesson(client, listener)
        except BaseException:  # a lesson that nobody follows would store whatever is written next
            if not is_vacant(client.endpoint):
                client.teach_from_pen(label, 0)
            raise
    if complaint:
        raise SketchdError(complaint)


def _follow_lesson(client: "Client", listener: "Listener") -> str | None:
    """Until it is over. Returns why, if it ended early."""
    shown = 0
    warned: set[str] = set()
    while lesson := client.status().lesson:
        for done in range(shown + 1, len(lesson.examples) + 1):
            show(f"Taught {lesson.label}: {done} of {lesson.count}.")
        _warn(lesson.warnings, warned)
        if lesson.state == "done":
            return None
        if lesson.state == "stopped":
            return lesson.error or "another program stopped the lesson"
        shown = len(lesson.examples)
        listener.receive(timeout=5)  # the timeout notices a daemon that has gone
    return "the daemon was restarted"


def _stored(model: Path | None, vocabulary: str, control: str | None) -> list[tuple[int, "Drawing"]]:
    from sketchd.model.folder import examples_in, load_model

    if model:
        load_model(model)  # so that a mistyped folder is not taken for one with no examples
        return [(example.id, example.drawing) for example in examples_in(model)]
    with daemon_client(control) as client:
        if others := client.status().vocabularies.keys() - {vocabulary}:  # or a backup would miss them
            typer.echo(f"There are more examples under --vocabulary {', '.join(sorted(others))}.", err=True)
        return _stored_by(client, vocabulary)


def _stored_by(client: "Client", vocabulary: str) -> list[tuple[int, "Drawing"]]:
    from sketchd.ink.drawing import Drawing, Stroke

    listing = client.request("examples", vocabulary=vocabulary)
    labels = {each["label"] for each in listing["examples"]}
    stored = [each for label in labels for each in client.examples(label, vocabulary=vocabulary)]
    stored.sort(key=lambda each: each.id)
    damaged_since_loading = {each["id"] for each in listing["examples"]} - {each.id for each in stored}
    _warn_of_damage(damaged_since_loading.union(listing.get("damaged", ())))
    return [(each.id, Drawing([*map(Stroke.from_points, each.ink or ())], each.label)) for each in stored]


def _warn_of_damage(ids: Iterable[int]) -> None:
    _warn(
        (f"example {n} is damaged and was passed over: `forget --id {n}` deletes it" for n in sorted(ids)),
        set(),
    )


def _warn(warnings: Iterable[str], warned: set[str]) -> None:
    """Each only once, though many examples may give it."""
    for warning in warnings:
        if warning not in warned:
            warned.add(warning)
            typer.echo(f"sketchd: warning: {printable(warning)}", err=True)


def _show_counts(subject: str, counts: Counter[str]) -> None:
    labels = ", ".join(f"{label} ({count})" for label, count in sorted(counts.items()))
    show(f"{subject} {_count(counts.total(), 'example')}{labels and ': '}{labels}.")


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

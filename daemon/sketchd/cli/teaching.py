"""`sketchd teach`, `examples` and `forget`: each acts on the running daemon, or on a model folder."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sketchd.cli.service import ControlOption, PublishOption, daemon_client
from sketchd.cli.terminal import show
from sketchd.errors import SketchdError

if TYPE_CHECKING:
    from sketchd.client import Client, Listener
    from sketchd.ink.drawing import Drawing

commands = typer.Typer()

ModelOption = Annotated[Path | None, typer.Option(help="A taught model folder, in place of the daemon.")]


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
    control: ControlOption = None,
    publish: PublishOption = None,
) -> None:
    """Add examples or new symbols at once, with no training. One example will do, and three do better."""
    if pen is not None:
        if files or out or model or label:
            raise SketchdError(
                "--pen teaches the running daemon, and takes no files, --out, --model or --label"
            )
        _teach_from_pen(pen, count, pause_ms, control, publish)
    elif not files:
        raise SketchdError("give ink files to teach, or --pen LABEL")
    elif out:
        _teach_folder(files, label, model, out)
    elif model:
        raise SketchdError("--model goes with --out, which may be the same folder")
    else:
        _teach_daemon(files, label, control)


@commands.command()
def examples(
    model: ModelOption = None,
    ink: Annotated[
        bool, typer.Option("--ink", help="Print them as ink lines, for `train` or `teach`.")
    ] = False,
    control: ControlOption = None,
) -> None:
    """List the taught examples, with their ids."""
    from sketchd.ink.lines import format_line

    for example_id, drawing in _stored(model, control):
        if ink:
            print(format_line(drawing))
        else:
            show(f"{example_id:>4}  {drawing.word}  ({_count(len(drawing.strokes), 'stroke')})")


@commands.command()
def forget(
    label: Annotated[
        str | None, typer.Argument(callback=_as_text, help="Forget every example of this label.")
    ] = None,
    ids: Annotated[list[int] | None, typer.Option("--id", help="Or this example; may be repeated.")] = None,
    model: ModelOption = None,
    control: ControlOption = None,
) -> None:
    """Forget taught examples, and delete their ink."""
    if (label is None) == (ids is None):
        raise SketchdError("give a label or --id; `sketchd examples` lists both")
    if model:
        from sketchd.model.teaching import forget_in_folder

        forgotten = forget_in_folder(model, label, ids or ())
    else:
        with daemon_client(control) as client:
            forgotten = client.forget(label=label, examples=ids)
    show(f"Forgot {_count(len(forgotten), 'example')}.")


def _teach_folder(files: list[Path], label: str | None, model: Path | None, out: Path) -> None:
    from sketchd.model.folder import BUNDLED_MODEL, MANIFEST, examples_in
    from sketchd.model.teaching import teach_folder
    from sketchd.pen.files import read_all

    teach_folder(read_all(files), label, model or (out if (out / MANIFEST).exists() else BUNDLED_MODEL), out)
    _show_counts(f"{out} has", Counter(example.label for example in examples_in(out)))


def _teach_daemon(files: list[Path], label: str | None, control: str | None) -> None:
    """What the daemon has is not taught twice, so after a failure the same command carries on."""
    from sketchd.model.teaching import examples_from, new_examples
    from sketchd.pen.files import read_all

    with daemon_client(control) as client:
        found = examples_from(read_all(files), label, client.status().model.shapeless)
        for example in new_examples(found, (drawing for _, drawing in _stored_by(client))):
            try:
                client.teach(str(example.word), ink=[stroke.points() for stroke in example.strokes])
            except SketchdError as error:
                raise SketchdError(f"{example.origin}: {error}; any before it are taught") from None
        _show_counts("The daemon has", Counter(client.status().taught))


def _teach_from_pen(
    label: str, count: int, pause_ms: float | None, control: str | None, publish: str | None
) -> None:
    import signal

    from sketchd.client import Listener
    from sketchd.places import is_vacant

    for number in signal.SIGTERM, signal.SIGHUP:  # the latter when an SSH connection drops
        signal.signal(number, signal.default_int_handler)
    with daemon_client(control) as client:
        client.teach_from_pen(label, count, pause_ms=pause_ms)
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
    while lesson := client.status().lesson:
        for done in range(shown + 1, len(lesson.examples) + 1):
            show(f"Taught {lesson.label}: {done} of {lesson.count}.")
        if lesson.state == "done":
            return None
        if lesson.state == "stopped":
            return lesson.error or "another program stopped the lesson"
        shown = len(lesson.examples)
        listener.receive(timeout=5)  # the timeout notices a daemon that has gone
    return "the daemon was restarted"


def _stored(model: Path | None, control: str | None) -> list[tuple[int, "Drawing"]]:
    from sketchd.model.folder import examples_in, load_model

    if model:
        load_model(model)  # so that a mistyped folder is not taken for one with no examples
        return [(example.id, example.drawing) for example in examples_in(model)]
    with daemon_client(control) as client:
        return _stored_by(client)


def _stored_by(client: "Client") -> list[tuple[int, "Drawing"]]:
    from sketchd.ink.drawing import Drawing, Stroke

    stored = [each for label in {each.label for each in client.examples()} for each in client.examples(label)]
    stored.sort(key=lambda each: each.id)
    return [(each.id, Drawing([*map(Stroke.from_points, each.ink or ())], each.label)) for each in stored]


def _show_counts(subject: str, counts: Counter[str]) -> None:
    labels = ", ".join(f"{label} ({count})" for label, count in sorted(counts.items()))
    show(f"{subject} {_count(counts.total(), 'example')}{labels and ': '}{labels}.")


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"

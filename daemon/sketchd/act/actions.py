"""What each label does, made ready to be done."""

import logging
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain

from sketchd.act import commands
from sketchd.act.file import ActionsFile
from sketchd.act.keyboard import press, virtual_keyboard

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Action:
    description: str  # for the log, so without a command's arguments or a message's payload
    perform: Callable[[float], None] | None  # takes the time after which it is too late; None in a dry run


def prepare_actions(file: ActionsFile, stack: ExitStack, *, dry_run: bool) -> dict[str, list[Action]]:
    """By label. A dry run opens no keyboard and calls no broker. What has to be closed is left on `stack`."""
    actions = defaultdict(list)
    for label, action in chain(
        _keys(file, stack, dry_run), _messages(file, stack, dry_run), _commands(file, dry_run)
    ):
        actions[label].append(action)
    return dict(actions)


def _keys(file: ActionsFile, stack: ExitStack, dry_run: bool) -> Iterator[tuple[str, Action]]:
    keyboard = None
    if file.keys and not dry_run:
        keyboard = stack.enter_context(virtual_keyboard(chain(*file.keys.values())))
    for label, chords in file.keys.items():
        description = f"press {', '.join(chord.name for chord in chords)}"
        yield label, Action(description, None if keyboard is None else partial(press, keyboard, chords))


def _messages(file: ActionsFile, stack: ExitStack, dry_run: bool) -> Iterator[tuple[str, Action]]:
    if not file.mqtt:
        return
    from sketchd.act.broker import Broker  # only this needs the [mqtt] extra

    broker = stack.enter_context(closing(Broker(file)))
    if not dry_run:
        broker.check()
    for label, message in file.mqtt.items():
        description = f"publish on {message.topic!r}"
        yield label, Action(description, None if dry_run else partial(broker.publish, message))


def _commands(file: ActionsFile, dry_run: bool) -> Iterator[tuple[str, Action]]:
    for label, (name, *arguments) in file.commands.items():
        program = str(file.beside(name)) if "/" in name else name
        if not shutil.which(program):
            log.warning("%r in [commands]: there is no program %r for now", label, program)
        start = partial(commands.start, program, arguments, file.beside("."))
        yield label, Action(f"run {name!r}", None if dry_run else start)

"""Why nothing is recognised: check each link from pen to subscriber, and give each fault its fix."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sketchd.client import Client, Listener, NoPermissionError, UnreachableError
from sketchd.errors import ModelError
from sketchd.model.folder import BUNDLED_MODEL, load_model
from sketchd.pen.device import DeviceError, find_nodes
from sketchd.pen.survey import InputNode
from sketchd.places import SYSTEM, SYSTEM_UNIT
from sketchd.protocol import Problem, Status
from sketchd.service.config import Config, ConfigSource, read_setup
from sketchd.service.errors import ConfigError
from sketchd.service.install import ACCOUNT
from sketchd.service.installed import InstalledModels

ANSWER_TIMEOUT_S = 3
LOCAL_RULES = "/etc/udev/rules.d/71-sketchd-local.rules"

# `{config}` is the config file's path. Those that are faults stop recognition; the others only harm it.
_FAULTS = {
    "no_position": "the device needs another driver; to report it, attach what `sketchd record` writes",
    "no_pressure": 'set contact = "touch" under [pen] in {config}, then: sketchd reload',
    "cannot_grab": "find the program that holds the pen: sudo fuser -v /dev/input/event*",
}
_WARNINGS = {
    "size_guessed": "set size_mm under [pen] in {config}, then: sketchd reload",
    "events_dropped": "see what keeps the machine busy: top",
}


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    fix: str | None = None
    is_fault: bool = False


def _fault(text: object, fix: str) -> Finding:
    return Finding(str(text), fix, is_fault=True)


def _join(group: str) -> str:
    return f'sudo usermod -aG {group} "$USER"  # then log in again'


class Doctor:
    def __init__(self, source: ConfigSource, nodes: Sequence[InputNode]) -> None:
        self._source = source
        self._nodes = nodes
        self._is_system = source.places == SYSTEM
        self._sudo = "sudo " if self._is_system else ""
        self._config_path = shlex.quote(str(source.path or source.places.config))

    def examine(self) -> Iterator[Finding]:
        edit_config = f"{self._sudo}editor {self._config_path}"
        try:
            config = self._source.read()
        except (ConfigError, ModelError) as error:
            yield _fault(error, edit_config)
            return
        try:
            # The service's examples are closed to other users, and its config may name their labels.
            can_see_examples = os.access(config.taught, os.R_OK) or not os.path.lexists(config.taught)
            if can_see_examples:
                model = read_setup(self._source)[1].model_for(config.page)
            else:
                model = load_model(Path(config.model))
            yield Finding(f"model {model.id} is sound, with {len(model.all_labels)} labels")
        except ConfigError as error:
            yield _fault(error, edit_config)
        except ModelError as error:
            yield _fault(error, self._model_fix(Path(config.model)))

        status = None
        try:
            status = _ask_daemon(config)
            yield Finding(f"the daemon answers at {config.control}, and runs model {status.model.id}")
        except UnreachableError as error:
            yield _fault(error.cause, self._daemon_fix(error))
        yield from self._examine_pens(config, status)

    def _model_fix(self, model: Path) -> str:
        if model == BUNDLED_MODEL:
            return "install sketchd again, with pip install --force-reinstall"
        if InstalledModels(self._source.places).name_of(model):
            return f"{self._sudo}sketchd model rollback  # or `sketchd model install` it again"
        return f"copy the model again, or name another in {self._config_path}"

    def _daemon_fix(self, error: UnreachableError) -> str:
        if not isinstance(error, NoPermissionError):
            return (
                "sudo systemctl restart sketchd || journalctl -u sketchd"
                if self._is_system
                else "sketchd run"
            )
        return _join(ACCOUNT if self._is_system else "GROUP")

    def _examine_pens(self, config: Config, status: Status | None) -> Iterator[Finding]:
        if status:
            yield from (Finding(f"the daemon reads {pen.name} at {pen.path}") for pen in status.devices)
            yield from filter(None, map(self._explain, status.problems))
            if status.devices and not status.counters.strokes:
                yield Finding(
                    "no stroke has arrived yet",
                    "draw, and ask again; if none comes, another program may have grabbed the pen: "
                    "sudo fuser -v /dev/input/event*",
                )
        if config.devices == "none":
            yield Finding('no pen is read, since device is "none"')
            return

        if isinstance(config.devices, str):
            wanted = [node for node in self._nodes if node.is_pen]
            if not wanted and not (status and status.devices):
                yield _fault("no pen is plugged in", self._no_pen_fix())
        else:
            wanted = []
            for name in config.devices:
                try:
                    wanted += find_nodes(name, [node for node in self._nodes if node.can_draw])
                except DeviceError:
                    yield _fault(f"{name} is not plugged in, or cannot draw", "sketchd devices")

        being_read = {Path(pen.path) for pen in status.devices} if status else set()
        for node in wanted:
            if node.path not in being_read:
                yield self._examine_unread(node, status)

    def _examine_unread(self, node: InputNode, status: Status | None) -> Finding:
        device = f"{node.name} at {node.path}"
        if not self._may_read(node):
            return _fault(f"the daemon has no permission to read {device}", self._permission_fix(node))
        if not status:
            return Finding(f"{device} is plugged in")
        causes = [problem.message for problem in status.problems if problem.code == "cannot_open"]
        return _fault(
            f"the daemon does not read {device}: {'; '.join(causes) or 'see its --device'}", "sketchd reload"
        )

    def _may_read(self, node: InputNode) -> bool:
        return node.path.owner() == ACCOUNT if self._is_system else node.readable

    def _permission_fix(self, node: InputNode) -> str:
        """A rule for this device alone: the `input` group would hand over the keyboard too."""
        if SYSTEM_UNIT.exists() and node.path.owner() == ACCOUNT:  # a node has only one owner
            return f"{_join(ACCOUNT)}, and use the system service, which has this pen, in place of your own"
        # Not OWNER=, since udev 258 ignores a rule that names an ordinary user there.
        grant = f'RUN+="/bin/chown {ACCOUNT if self._is_system else os.getuid()} %N"'
        return (
            f"""echo 'ACTION!="remove", KERNEL=="event*", {node.udev_match}, {grant}' """
            f"| sudo tee -a {LOCAL_RULES} "
            "&& sudo udevadm control --reload && sudo udevadm trigger -s input"
        ) + (
            "  # this node has letter or digit keys, so it grants what they type too" if node.can_type else ""
        )

    def _no_pen_fix(self) -> str:
        if panel := next((node for node in self._nodes if node.can_draw), None):
            return f'to draw on {panel.name}, set device = "{panel.id}" in {self._config_path} and restart'
        return "plug one in and check `sketchd devices`; with OpenTabletDriver, choose its Artist Mode"

    def _explain(self, problem: Problem) -> Finding | None:
        fix = (_FAULTS | _WARNINGS).get(problem.code)
        text = f"{problem.device}: {problem.message}"
        return Finding(text, fix.format(config=self._config_path), problem.code in _FAULTS) if fix else None


def _ask_daemon(config: Config) -> Status:
    with Client(config.control, timeout=ANSWER_TIMEOUT_S) as client, Listener([], config.publish) as listener:
        status = client.status()
        listener.wait_until_live(ANSWER_TIMEOUT_S)
    return status

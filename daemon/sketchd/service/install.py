"""Installing the system service from the files in systemd/, and removing it again."""

import os
import pwd
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.resources import files
from pathlib import Path

import sketchd
from sketchd.pen.survey import survey
from sketchd.places import SYSTEM, SYSTEM_UNIT
from sketchd.service.errors import ServiceError
from sketchd.service.sandbox import hidden_folders

ACCOUNT = "sketchd"  # the user and the group
UDEV_RULE = Path("/etc/udev/rules.d/70-sketchd.rules")
SYSUSERS = Path("/etc/sysusers.d/sketchd.conf")
ACT_UNIT = Path("/etc/systemd/user/sketchd-act.service")  # each user may enable it


def install(root: Path) -> Iterator[str]:
    """Yields a line for each step done. Under any `root` but /, it writes files and runs nothing."""
    with _as_administrator(root):
        contents = {
            SYSTEM_UNIT: unit_text(),
            ACT_UNIT: _shipped(ACT_UNIT.name).replace("@PYTHON@", _quoted(Path(sys.executable))),
            UDEV_RULE: _shipped(UDEV_RULE.name),
            SYSUSERS: _shipped("sysusers.conf"),
        }
        if os.path.lexists(config := _under(root, SYSTEM.config)):
            yield f"kept {config}"
        else:
            contents[SYSTEM.config] = _shipped(SYSTEM.config.name)
        for path, text in contents.items():
            target = _under(root, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(text, encoding="utf-8")
            yield f"wrote {target}"
        if not _is_live(root):
            return
        _run("systemd-sysusers", str(SYSUSERS))
        _apply_udev_rules()
        _run("systemctl", "daemon-reload")
        _run("systemctl", "enable", SYSTEM_UNIT.name)
        _run("systemctl", "restart", SYSTEM_UNIT.name, hint="`journalctl -u sketchd` says why")
        yield f"sketchd is running. To use it: sudo usermod -aG {ACCOUNT} $USER, and log in again"


def uninstall(root: Path) -> Iterator[str]:
    """What the user made stays: an edited config, an installed model, examples, and the account."""
    with _as_administrator(root):
        if _is_live(root) and SYSTEM_UNIT.exists():
            _run("systemctl", "disable", "--now", SYSTEM_UNIT.name)
        ours = [_under(root, path) for path in (SYSTEM_UNIT, ACT_UNIT, UDEV_RULE, SYSUSERS)]
        config = _under(root, SYSTEM.config)
        if config.exists() and config.read_bytes() != _shipped(config.name).encode():
            yield f"kept {config}, which was edited"
        else:
            ours.append(config)
        for path in filter(Path.exists, ours):
            path.unlink()
            yield f"removed {path}"
        with suppress(OSError):  # unless something else is in it
            config.parent.rmdir()
        if _is_live(root):
            _run("systemctl", "daemon-reload")
            _apply_udev_rules()
            _take_back_pens()


def unit_text() -> str:
    """The unit, made to run this very installation."""
    python = sys.executable, sys.prefix, sys.base_prefix
    hidden = hidden_folders([*map(Path, python), Path(sketchd.__file__).parents[1]])
    return (
        _shipped(SYSTEM_UNIT.name)
        .replace("@PROGRAM_FOLDERS@", " ".join(map(_quoted, hidden)))
        .replace("@PYTHON@", _quoted(Path(sys.executable)))
    )


def _quoted(path: Path) -> str:
    # systemd gives meaning to %, $, :, quotes and backslashes, and escapes them differently in each setting.
    if not re.fullmatch(r"[\w ./+,=~@-]+", str(path)):
        raise ServiceError(
            f"a unit cannot name {str(path)!r}: install sketchd in a folder such as /opt/sketchd"
        )
    return f'"{path}"'


def _shipped(name: str) -> str:
    return (files(sketchd) / "systemd" / name).read_text(encoding="utf-8")


def _under(root: Path, path: Path) -> Path:
    return root / path.relative_to("/")


def _is_live(root: Path) -> bool:
    return root == Path("/")


@contextmanager
def _as_administrator(root: Path) -> Iterator[None]:
    if _is_live(root) and os.geteuid() != 0:
        raise ServiceError(
            "the system service needs root: use sudo, or start your own daemon with `sketchd run`"
        )
    if _is_live(root) and not Path("/run/systemd/system").is_dir():  # the test of sd_booted(3)
        raise ServiceError(
            "systemd is not running here: use `sketchd run`, or --root to only write the files"
        )
    with readable_by_all():
        try:
            yield
        except OSError as error:
            raise ServiceError(f"{error.filename}: {error.strerror}") from None


@contextmanager
def readable_by_all() -> Iterator[None]:
    """The service's user has to read what root writes, whatever root's umask."""
    umask = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(umask)


def _apply_udev_rules() -> None:
    _run("udevadm", "control", "--reload")
    _run("udevadm", "trigger", "--subsystem-match=input", "--action=change", "--settle")


def _take_back_pens() -> None:
    """udev leaves a node's owner alone when no rule names one."""
    with suppress(KeyError):  # no such account
        account = pwd.getpwnam(ACCOUNT)
        for node in survey():
            if node.path.stat().st_uid == account.pw_uid:
                os.chown(node.path, 0, -1)


def _run(*command: str, hint: str = "") -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise ServiceError(f"`{' '.join(command)}` failed: {hint or ' '.join(result.stderr.split())}")

"""The udev rule that `doctor` prints, matched against sysfs as udev(7) describes."""

import os
import re
import shlex
from fnmatch import fnmatchcase
from pathlib import Path

import pytest

from pen.pen_scripts import device
from sketchd.pen.survey import survey
from sketchd.service import doctor
from sketchd.service.config import ConfigSource
from view.browsing import private_places


@pytest.fixture
def fix(kernel, monkeypatch):
    """Gives the fix for the one pen, which may not be read."""
    monkeypatch.setattr(doctor, "ANSWER_TIMEOUT_S", 0.01)
    monkeypatch.setattr(doctor.Doctor, "_may_read", lambda *_: False)
    monkeypatch.setattr(doctor, "SYSTEM_UNIT", kernel.dev / "sketchd.service")
    with private_places() as places:
        places.config.write_text('device = "auto"')
        yield lambda: next(
            finding.fix
            for finding in doctor.Doctor(ConfigSource(places), survey()).examine()
            if "no permission to read" in finding.text
        )


def matches(rule, entry):
    return all(
        fnmatchcase((entry / "device" / name).read_bytes().rstrip(), pattern.encode())
        for name, pattern in re.findall(r'ATTRS\{(.*?)\}=="(.*?)"', rule)
    )


@pytest.mark.parametrize("keys", ["touch pen", "touch pen key_a"])
@pytest.mark.parametrize("name", ["Pen", "   Tablet PTK ", "数位板", "a'; touch oops; echo \"$(b)*|[%k]"])
def test_it_grants_the_pen_and_not_a_keyboard_of_the_same_name(kernel, fix, name, keys):
    kernel.plug(1, device(keys, name))
    kernel.plug(2, device("key_a", name, x=None, y=None, pressure=None))
    echo, rule, pipe, *_ = shlex.split(fix())
    assert (echo, pipe) == ("echo", "|")
    assert re.fullmatch(r'([A-Z]+(\{[a-z/]+\})?[=!+]="[\w .:?*/%-]+"(, |$))+', rule, re.ASCII)
    assert [matches(rule, kernel.sysfs / f"event{number}") for number in (1, 2)] == [True, False]
    assert rule.endswith(f'RUN+="/bin/chown {os.getuid()} %N"')
    assert ("letter or digit keys" in fix()) == ("key_a" in keys)


def test_it_takes_no_pen_from_the_system_service(kernel, fix, monkeypatch):
    kernel.plug(1)
    doctor.SYSTEM_UNIT.touch()
    monkeypatch.setattr(Path, "owner", lambda _: "sketchd")
    assert fix().startswith("sudo usermod -aG sketchd")

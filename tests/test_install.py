"""sketchd as a user gets it: built, installed in a new environment and run outside the checkout."""

import os
import re
import shlex
import shutil
import stat
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from sketchd.service import install
from sketchd.service.errors import ServiceError

CHECKOUT = Path(__file__).parent.parent
PIP = sys.executable, "-m", "pip", "--quiet"

with_wheel = pytest.mark.xdist_group("wheel")  # in one process, so that it is built once


def run(*command, cwd, status=0):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return wheel_of(CHECKOUT, tmp_path_factory.mktemp("wheel"))


def wheel_of(source, folder):
    run(*PIP, "wheel", "--no-deps", source, cwd=folder)
    [built] = folder.glob("*.whl")
    return built


@with_wheel
def test_an_install_from_git_has_the_same_data_files(wheel, tmp_path):
    """Uncommitted modules are left aside, so that this passes during work on the code."""
    if not (CHECKOUT / ".git").exists():
        pytest.skip("this is not a git checkout")
    ours, from_git = (
        {
            each.filename
            for each in ZipFile(path).infolist()
            if not re.search(r"\.py$|dist-info", each.filename)
        }
        for path in (wheel, wheel_of(f"git+{CHECKOUT.as_uri()}", tmp_path))
    )
    assert from_git == ours
    assert any(name.endswith("sketchd.service") for name in from_git)


@with_wheel
def test_a_light_install_runs_the_demo_and_holds_the_service(wheel, tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python, sketchd = tmp_path / "env/bin/python", tmp_path / "env/bin/sketchd"
    run(*PIP, "--python", python, "install", "--no-compile", wheel, cwd=tmp_path)

    assert "rectangle" in run(sketchd, "demo", cwd=tmp_path).split("symbol.settled")[1]
    assert "No module named 'sklearn'" in run(python, "-c", "import sklearn", cwd=tmp_path, status=1)
    (tmp_path / "ink.ndjson").touch()
    assert "[train]" in run(sketchd, "train", "ink.ndjson", "--out", "model", cwd=tmp_path, status=1)
    run(sketchd, "install-service", "--root", "root", cwd=tmp_path)
    assert f'ExecStart="{python}"' in (tmp_path / "root/etc/systemd/system/sketchd.service").read_text()


def files_in(root):
    return sorted(path.name for path in root.rglob("*") if path.is_file())


def test_install_service_can_be_undone(tmp_path):
    umask = os.umask(0o077)
    try:
        list(install.install(tmp_path))
    finally:
        os.umask(umask)
    assert files_in(tmp_path) == [
        "70-sketchd.rules",
        "config.toml",
        "sketchd-act.service",
        "sketchd.conf",
        "sketchd.service",
    ]
    assert {stat.S_IMODE(path.stat().st_mode) for path in tmp_path.rglob("*")} == {0o644, 0o755}
    list(install.uninstall(tmp_path))
    assert files_in(tmp_path) == []


def test_an_edited_config_outlives_installing_again_and_undoing(tmp_path):
    list(install.install(tmp_path))
    (config := tmp_path / "etc/sketchd/config.toml").write_text("# mine")
    list(install.install(tmp_path))
    list(install.uninstall(tmp_path))
    assert (files_in(tmp_path), config.read_text()) == (["config.toml"], "# mine")


def test_a_path_that_systemd_would_misread_installs_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/opt/100%h/bin/python")
    with pytest.raises(ServiceError, match="/opt/sketchd"):
        list(install.install(tmp_path))
    assert files_in(tmp_path) == []


def link(path, target):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(target)
    return path


def test_the_unit_shows_every_link_on_the_way_to_python(tmp_path, monkeypatch):
    home, real = tmp_path / "home", tmp_path / "home/.local/share/uv/3.12.4"
    (real / "bin").mkdir(parents=True)
    (real / "bin/python3.12").write_text("the program")
    (home / "private").touch()
    link(real.with_name("3.12"), real)
    link(home / ".local/bin/python3.12", "../share/uv/3.12/bin/python3.12")
    python = link(home / "venv/bin/python", home / ".local/bin/python3.12")
    for name, value in ("executable", python), ("prefix", home / "venv"), ("base_prefix", real):
        monkeypatch.setattr(sys, name, str(value))
    [bound] = re.findall("^BindReadOnlyPaths=(.*)", install.unit_text(), re.MULTILINE)

    # As systemd does: an empty home, with what each bound path leads to put in its place.
    folders = [folder for folder in map(Path, shlex.split(bound)) if folder.is_relative_to(home)]
    for folder in folders:
        shutil.copytree(folder.resolve(), tmp_path / "seen" / folder.relative_to(home), symlinks=True)
    shutil.rmtree(home)
    (tmp_path / "seen").rename(home)
    assert python.read_text() == "the program"
    assert (home / ".local/bin/python3.12").is_symlink()
    assert not (home / "private").exists()


def test_the_unit_never_shows_a_whole_home(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/home/someone/python")
    with pytest.raises(ServiceError, match="all of /home/someone"):
        install.unit_text()

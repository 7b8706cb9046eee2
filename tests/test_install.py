"""sketchd as a user gets it: built, installed in a new environment and run outside the checkout."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from sketchd.service import install
from sketchd.service.errors import ServiceError

CHECKOUT = Path(__file__).parent.parent


def run(*command, cwd, status=0):
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result.stdout + result.stderr


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_a_light_install_runs_the_demo_and_holds_the_service(origin, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", CHECKOUT, cwd=tmp_path)
        [requirement] = tmp_path.glob("*.whl")
    elif (CHECKOUT / ".git").exists():
        requirement = f"git+{CHECKOUT.as_uri()}"
    else:
        pytest.skip("this is not a git checkout")
    run(sys.executable, "-m", "venv", "--without-pip", "env", cwd=tmp_path)
    python, sketchd = tmp_path / "env/bin/python", tmp_path / "env/bin/sketchd"
    run(*pip, "--python", python, "install", "--no-compile", requirement, cwd=tmp_path)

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

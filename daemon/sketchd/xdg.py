"""A user's folders, by the XDG variables."""

import os
from pathlib import Path


def runtime_folder() -> Path:
    return _folder("XDG_RUNTIME_DIR", ".cache")  # never /tmp, where another user could get there first


def config_folder() -> Path:
    return _folder("XDG_CONFIG_HOME", ".config")


def data_folder() -> Path:
    return _folder("XDG_DATA_HOME", ".local/share")


def _folder(variable: str, under_home: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / under_home)

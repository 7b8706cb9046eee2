"""Which of the folders that the unit hides must be shown again for the program to start."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sketchd.service.errors import ServiceError

_HIDDEN = ("/home", "/root", "/run/user", "/tmp", "/var/tmp")  # by ProtectHome and PrivateTmp
_HOLD_HOMES = ("/home", "/run/user")


def hidden_folders(paths: Iterable[Path]) -> list[Path]:
    """The fewest hidden folders that hold these paths, and every link on the way to them."""
    needed = {folder for path in paths for folder in _folders_on_the_way(path)}
    hidden = {folder for folder in needed if any(map(folder.is_relative_to, _HIDDEN))}
    for folder in hidden:
        if str(folder) in _HIDDEN or str(folder.parent) in _HOLD_HOMES:
            raise ServiceError(
                f"the service would have to see all of {folder} to reach Python or sketchd: "
                "make the venv in a folder such as /opt/sketchd, with the real path of Python"
            )
    return sorted(folder for folder in hidden if hidden.isdisjoint(folder.parents))


def _folders_on_the_way(path: Path) -> Iterator[Path]:
    """Follow links one at a time, as the kernel does. uv reaches its Pythons through two."""
    if link := next(filter(Path.is_symlink, (*reversed(path.parents), path)), None):
        # Binding a link mounts its target in its place. That will do for a folder, but Python finds its
        # library by where the link to its program leads, so that link must stay one.
        yield _plain(link if link.is_dir() else link.parent)
        yield from _folders_on_the_way(link.parent / link.readlink() / path.relative_to(link))
    else:
        yield _plain(path if path.is_dir() else path.parent)


def _plain(path: Path) -> Path:
    """Without "..", which systemd refuses. No link comes before one here, so the place is the same."""
    return Path(os.path.normpath(path))

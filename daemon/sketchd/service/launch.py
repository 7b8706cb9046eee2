"""Handing over from the command line to the daemon, in a fresh interpreter with the same process id.

Python cannot unload modules, and the command line's would be an eighth of the daemon's memory for good.
"""

import json
import os
import sys
from dataclasses import asdict, dataclass
from typing import NoReturn

from sketchd.service.errors import ServiceError


@dataclass(frozen=True, slots=True)
class RunOptions:
    config: str | None
    overrides: dict[str, object]
    replay: str | None
    raw_bytes: int | None
    paced: bool


def become_daemon(options: RunOptions) -> NoReturn:
    """Continues in __main__.py."""
    try:
        json.dumps(asdict(options), ensure_ascii=False).encode()
    except UnicodeEncodeError:  # `status` names these paths, and JSON cannot
        raise ServiceError("a path or endpoint is not UTF-8: rename it, or name a link to it") from None
    keep_out_cwd = "-I" if sys.flags.isolated else "-P"  # plain -m would import from the working folder
    os.execv(sys.executable, [sys.executable, keep_out_cwd, "-m", __package__, json.dumps(asdict(options))])

"""Run a command for each gesture that a pen draws.

python gestures.py gestures.toml
"""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import msgspec

from sketchd.client import Client, Listener
from sketchd.protocol import Confidence, PageSymbol, Status

Command = Annotated[list[str], msgspec.Meta(min_length=1)]


class Config(msgspec.Struct, forbid_unknown_fields=True):
    commands: dict[str, Command]
    min_confidence: Confidence = 0.8
    pages: list[str] | None = None  # by default, every pen's


def start(command: Command) -> None:
    try:
        subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"cannot run {command[0]}: {error.strerror}", file=sys.stderr)


def main(config: Config) -> None:
    pages: list[str] = []
    # A commit is sent once and never withdrawn, which is true of no other message about a symbol.
    with Listener(["symbol.committed"]) as listener, Client() as client:
        for message in listener:
            match message.event:
                case Status(devices=pens):  # also comes after a restart, and with each new pen
                    pages = config.pages or [pen.page for pen in pens]
                    for page in pages:
                        client.request("configure", page=page, mode="gesture")
                    print(f"watching {pages}", file=sys.stderr)
                case PageSymbol(label=label, confidence=confidence) if message.page in pages:
                    if label in config.commands and confidence >= config.min_confidence:
                        start(config.commands[label])


if __name__ == "__main__":
    path = Path(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
    try:
        settings = msgspec.toml.decode(path.read_text(encoding="utf-8-sig"), type=Config)
    except (OSError, ValueError, msgspec.DecodeError) as error:
        sys.exit(f"{path}: {error}")
    main(settings)

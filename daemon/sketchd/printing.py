"""Labels and names come from files and devices, and may hold any character."""

import json
import logging


def printable(text: str) -> str:
    """With control characters spelt out, since they steer a terminal and are not allowed in XML."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_json(text: str) -> str:
    """One line of JSON with the same meaning. Encoders escape only the first 32 control characters."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else json.dumps(char)[1:-1] for char in text)


def log_to_stderr(prefix: str) -> None:
    """Set up a program's log, so that no name in it can steer a terminal or start a false line."""
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter(f"{prefix}%(message)s"))
    logging.basicConfig(handlers=[handler], force=True)


class _PrintableFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        return printable(super().formatMessage(record))

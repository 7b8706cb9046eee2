"""Turning a mistake in the config into advice."""

import difflib
import re
from collections.abc import Iterable

from msgspec import Struct


def explain(complaint: str, tables: dict[str, type[Struct]]) -> str:
    """To msgspec's complaint about an unknown key, add the nearest right one, from whichever table."""
    unknown = re.fullmatch(
        r"Object contains unknown field `(.*?)`(?: - at `\$\.(.*)`)?", complaint, re.DOTALL
    )
    if not unknown:
        return complaint.replace("`$.", "`")
    key, table = unknown[1], unknown[2] or ""
    # Where two tables have the same key, this one's wins, and then the first.
    homes = {known: name for name in (*reversed(tables), table) for known in tables[name].__struct_fields__}
    nearest_here = difflib.get_close_matches(key.lower(), tables[table].__struct_fields__, n=1)
    guesses = " or ".join(
        repr(guess) if homes[guess] == table else f"{guess!r} {_describe_table(homes[guess])}"
        for guess in dict.fromkeys([*nearest_here, nearest(key, homes)])
    )
    return f"unknown key {key!r} {_describe_table(table)}: did you mean {guesses}?"


def nearest(word: str, known: Iterable[str]) -> str:
    """The one that is spelt most like it, whatever the case. There must be at least one."""
    by_lower_case = {each.lower(): each for each in known}
    return by_lower_case[difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0)[0]]


def _describe_table(name: str) -> str:
    return f"in [{name.replace('[...]', '.ID')}]" if name else "at the top level"

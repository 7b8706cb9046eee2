"""Names of keys, such as "ctrl+z", as the kernel's key codes."""

from dataclasses import dataclass

from evdev import ecodes

from sketchd.act.errors import ActError
from sketchd.config_hints import nearest

MAX_CHORD_KEYS = 8  # pressing and releasing them makes 32 events, and a reader's queue may hold only 64

_MODIFIERS = {
    "ctrl": "leftctrl",
    "control": "leftctrl",
    "shift": "leftshift",
    "alt": "leftalt",
    "altgr": "rightalt",
    "super": "leftmeta",
    "meta": "leftmeta",
}
_ALIASES = _MODIFIERS | {"escape": "esc", "return": "enter"}
_NOT_KEYS = {"KEY_RESERVED", "KEY_MIN_INTERESTING", "KEY_MAX", "KEY_CNT"}
_CODES = {
    name.removeprefix("KEY_").lower(): code
    for name, code in ecodes.ecodes.items()
    if name.startswith("KEY_") and name not in _NOT_KEYS
}
_CODES |= {alias: _CODES[name] for alias, name in _ALIASES.items()}
_MODIFIER_CODES = {_CODES[name] for name in _MODIFIERS}


@dataclass(frozen=True, slots=True)
class Chord:
    """Keys that are held together, in the order in which they go down."""

    name: str
    codes: tuple[int, ...]


def parse_chords(names: list[str]) -> list[Chord]:
    chords = [Chord(name, tuple(map(_code, name.split("+")))) for name in names]
    for chord in chords:
        if len(set(chord.codes)) < len(chord.codes) or len(chord.codes) > MAX_CHORD_KEYS:
            raise ActError(f"{chord.name!r} must be at most {MAX_CHORD_KEYS} different keys")
    if any(_MODIFIER_CODES.issuperset(chord.codes) for chord in chords[:-1]):
        raise ActError(f"a list is pressed in turn: to hold keys together, write {'+'.join(names)!r}")
    return chords


def _code(name: str) -> int:
    key = name.strip().lower().removeprefix("key_")
    if not any(map(str.isalnum, key)):
        raise ActError("punctuation keys go by name, such as 'equal', 'minus', 'comma' and 'kpplus'")
    if key not in _CODES:
        raise ActError(f"unknown key {name!r}: did you mean {nearest(key, _CODES)!r}?")
    return _CODES[key]

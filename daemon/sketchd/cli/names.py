"""The names that commands give to models and vocabularies."""

import re

from sketchd.errors import SketchdError


def checked_name(name: str) -> str:
    from sketchd.protocol import BUNDLED, MAX_NAME_CHARACTERS, NAME_PATTERN

    if name == BUNDLED:
        raise SketchdError(f"the name {BUNDLED!r} is reserved for the model that comes with sketchd")
    if not re.search(NAME_PATTERN, name):
        rule = f"1 to {MAX_NAME_CHARACTERS} of a-z, 0-9, _ and -, and begins with a letter or digit"
        raise SketchdError(f"{name!r} is not a name: one has {rule}")
    return name

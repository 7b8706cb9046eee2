"""What a release wrote must go on working. Never rebuild these files: add a folder for a new release.

Each holds small models trained on synthetic ink, some synthetic pages, and that release's answers on them.
"""

import json
from pathlib import Path

import pytest

from sketching import recognized

RELEASED = Path(__file__).parent / "released"


@pytest.mark.parametrize("preset", ["default", "arandjelovic-sezgin", "jiang-sun"])
@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_released_model_gives_the_same_answers(release, preset):
    folder = RELEASED / release
    lines = (folder / f"{preset}.ndjson").read_text().splitlines()
    then = [symbol for line in lines for symbol in json.loads(line)["symbols"]]
    now = [
        symbol for page in recognized("--model", folder / preset, folder / "ink.ndjson") for symbol in page
    ]
    assert len(now) == len(then) > 2
    for old, new in zip(then, now, strict=True):
        assert [new.get(key) for key in ("label", "strokes", "parts")] == [
            old.get(key) for key in ("label", "strokes", "parts")
        ]
        assert new["confidence"] == pytest.approx(old["confidence"], abs=0.002)

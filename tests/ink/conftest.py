import json

import pytest

from sketchd.ink.lines import format_line
from sketchd.pen.files import read_drawings


@pytest.fixture
def read(tmp_path):
    """Saves a file, and gives its drawings as the objects of ink lines."""

    def save_and_read(name, content, **options):
        (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [json.loads(format_line(drawing)) for drawing in read_drawings(path, **options)]

    return save_and_read

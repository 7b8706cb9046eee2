"""`sketchd tidy` reads handwriting in its own process."""

from xml.etree import ElementTree

import numpy as np

from sketchd.ink.drawing import Stroke
from sketching import polyline, succeed, write_ink
from text.lettering import written


def test_words_that_are_read_become_the_label_of_their_shape(tmp_path, text_folder):
    box = polyline(-40 - 45j, 190 - 44j, 191 + 45j, -41 + 44j, -40 - 44j)
    letters = [Stroke(np.array(xy)) for xy in written("Run tests")]
    source, out = write_ink(tmp_path / "ink.ndjson", [[box, *letters]]), tmp_path / "out.drawio"
    succeed("tidy", source, "--out", out, "--text-model", text_folder)
    assert [cell.get("value") for cell in ElementTree.parse(out).iterfind(".//mxCell[@vertex]")] == [
        "Run tests"
    ]

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from sketchd.features.stroke_observations import stroke_observations
from sketchd.ink.drawing import Drawing, Stroke
from sketchd.page.whole import read_isolated, read_page
from sketchd_training.synthesis.shapes import synthetic_shapes
from sketching import groups_of

DRAWINGS = [drawing.strokes for drawing in synthetic_shapes(3, seed=99)]

coordinates = st.sampled_from([0, 0, 1, -1, 1e-300, 1e-9, 1e12, -1e12]) | st.floats(-100, 100)
awkward_strokes = st.lists(st.tuples(coordinates, coordinates, coordinates), min_size=1, max_size=6)


def test_a_group_scores_the_same_in_any_batch(bundled):
    alone = [bundled.shapes(groups_of(strokes))[0] for strokes in DRAWINGS]
    assert_allclose(bundled.shapes(groups_of(*DRAWINGS * 10)), alone * 10, rtol=0, atol=2e-3)


@pytest.mark.parametrize(("scale", "shift"), [(1e-6, 0), (1e7, -3e9), (1, 1e6)])
def test_units_and_origin_do_not_matter(bundled, scale, shift):
    moved = [[Stroke(stroke.xy * scale + shift) for stroke in strokes] for strokes in DRAWINGS]
    assert_allclose(
        bundled.shapes(groups_of(*moved)), bundled.shapes(groups_of(*DRAWINGS)), rtol=0, atol=2e-3
    )


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(awkward_strokes.map(Stroke.from_points), min_size=1, max_size=4))
def test_dots_repeats_and_backward_time_are_ordinary_ink(bundled, strokes):
    groups = groups_of(strokes)
    assert all(np.isfinite(table).all() for table in bundled.tables(groups).values())
    assert np.isfinite(stroke_observations(groups, 3).values).all()
    (forced,) = read_isolated(bundled, [Drawing(strokes)], reject=False)
    assert all(0 <= symbol.confidence <= 1 for symbol in [*forced, *read_page(bundled, Drawing(strokes))])
    assert len(forced) == 1


def test_a_loaded_model_starts_no_thread_and_writes_no_file(tmp_path):
    program = """
import os
from sketchd.model.folder import BUNDLED_MODEL, load_model
before = len(os.listdir("/proc/self/task"))
model = load_model(BUNDLED_MODEL)
assert len(os.listdir("/proc/self/task")) == before
"""
    # ONNX Runtime's telemetry would keep an identifier in the home folder.
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert not list(tmp_path.iterdir())

"""Ideal outlines are drawn roughly, and the fitted SVG path is read back by an independent parser."""

import math

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.spatial.distance import directed_hausdorff
from svgelements import Move, Path

from sketchd.page.geometry.dashes import count_dashes
from sketchd.page.geometry.fitting import FITS, fit_geometry, fit_outline


def ring(*corners):
    return np.array([*corners, corners[0]], dtype=complex)


def bow(start, end, width=1.0, height=1.0, centre=0j):
    angles = np.radians(np.linspace(start, end, 60))
    return centre + width * np.cos(angles) + 1j * height * np.sin(angles)


def spokes(count, laps=1):
    return -1j * np.exp(2j * np.pi * laps * np.arange(count) / count)


def barbs(tip, heading, size=0.4):
    return tip + heading * size * np.array([-1 + 0.6j, 0, -1 - 0.6j])


def wave(periods):
    x = np.linspace(0, 2 * np.pi * periods, 200)
    return x + 1.5j * np.sin(x)


OUTLINES = [
    ("line", [[0, 3]]),
    ("arc", [bow(200, 340)]),
    ("arc", [bow(0, 270)]),
    ("arc", [bow(0, 180, 1, 2)]),
    ("polyline", [[0, 2, 2 + 1j, 4 + 1j]]),
    ("polyline", [[0, 1 + 2j, 2, 3 + 2j, 4]]),
    ("polyline", [np.arange(15) + 1.5j * (np.arange(15) % 2)]),
    ("curve", [wave(2.5)]),
    ("curve", [(x := np.linspace(-1, 1, 60)) + 2j * x**2]),
    ("curve", [3 * x + 1j * np.tanh(4 * x)]),
    ("polygon", [ring(0, 4, 3 - 2j, 1 - 2j)]),
    ("polygon", [ring(0, 4, 3 - 2j, -2j)]),
    ("polygon", [ring(0, 3, 3 + 1j, 1 + 1j, 1 + 3j, 3j)]),
    ("polygon", [ring(*spokes(8))]),
    ("polygon", [ring(-1j, 3 - 1j, 3 - 2j, 5, 3 + 2j, 3 + 1j, 1j)]),
    ("rectangle", [ring(0, 40, 40 + 1j, 1j)]),
    ("arrow", [[0, 3], barbs(3, 1), barbs(0, -1)]),
    ("arrow", [[0, 3], barbs(3, 1)]),
    ("arrow", [[0, 2, 2 + 2j], barbs(2 + 2j, 1j)]),
    ("arrow", [bow(180, 360, 2, 2), barbs(2, 1j)]),
    ("rectangle", [ring(0, 3, 3 + 1j, 1j)]),
    ("rectangle", [ring(0, 10, 10 + 1j, 1j)]),
    ("stadium", [ring(*bow(-90, 90, centre=1.5), *bow(90, 270, centre=-1.5))]),
    ("ellipse", [bow(0, 360, 2, 1)]),
    ("ellipse", [bow(0, 360, 6, 1)]),
    ("triangle", [ring(0, 3, 1 - 2j)]),
    ("diamond", [ring(2, 1j, -2, -1j)]),
    ("parallelogram", [ring(0, 3, 2.3 + 1j, -0.7 + 1j)]),
    ("pentagon", [ring(*spokes(5))]),
    ("hexagon", [ring(0, 1 - 1j, 3 - 1j, 4, 3 + 1j, 1 + 1j)]),
    ("star", [ring(*spokes(5, laps=2))]),
    ("star", [ring(*spokes(10) * np.resize([1, 0.45], 10))]),
    ("check", [[-1 - 1j, 0, 2 - 3j]]),
    ("cross", [[0, 2 + 2j], [2, 2j]]),
    ("cylinder", [bow(0, 360, 1, 0.3), [1, *bow(0, 180, 1, 0.3, 2.5j), -1]]),
    ("cylinder", [bow(0, 360, 1.5, 0.3), [1.5, *bow(0, 180, 1.5, 0.3, 1j), -1.5]]),
]
each_outline = pytest.mark.parametrize(("label", "outline"), OUTLINES, ids=[label for label, _ in OUTLINES])


def traced(corners, count=200):
    corners = np.array(corners, dtype=complex)
    travel = np.append(0, np.abs(np.diff(corners)).cumsum())
    return np.interp(np.linspace(0, travel[-1], count), travel, corners)


def xy(points):
    return np.column_stack((points.real, points.imag))


def fit(label, *strokes, snap=True):
    return fit_geometry(label, [xy(traced(stroke)) for stroke in strokes], snap=snap)


def tilted(points, degrees):
    return np.array(points) * np.exp(1j * np.radians(degrees))


def misfit(geometry, outline):
    """The Hausdorff distance, as a share of the diagonal."""
    ideal = xy(np.concatenate([traced(stroke, 1000) for stroke in outline]))
    parts = [part for part in Path(geometry.path) if not isinstance(part, Move)]
    drawn = np.concatenate([part.npoint(np.linspace(0, 1, 200)) for part in parts])
    furthest = max(directed_hausdorff(ideal, drawn)[0], directed_hausdorff(drawn, ideal)[0])
    return furthest / np.hypot(*np.ptp(ideal, axis=0))


def by_hand(outline, rng):
    """Wobbly, with a gap and a part gone over again, in any order and direction."""
    size = np.hypot(*np.ptp(xy(np.concatenate(outline)), axis=0))
    first, *others = (traced(stroke) for stroke in outline)
    cut = rng.integers(60, 140)
    strokes = [first[:cut], first[cut + 2 :], first[20:35], *others]
    for stroke in strokes:
        stroke += 0.002 * size * np.exp(1j * (rng.uniform(0, 7) + np.linspace(0, 9, len(stroke))))
    return [xy(strokes[i][:: rng.choice([1, -1])]) for i in rng.permutation(len(strokes))]


def test_every_label_is_tried():
    assert {label for label, _ in OUTLINES} == set(FITS)


@each_outline
def test_a_rough_drawing_gives_back_its_outline_at_any_tilt(label, outline):
    rng = np.random.default_rng(0)
    for degrees in range(0, 360, 25):
        turned = [tilted(stroke, degrees) for stroke in outline]
        geometry = fit_geometry(label, by_hand(turned, rng), snap=False)
        assert geometry.kind == label
        assert misfit(geometry, turned) < 0.035, degrees


@each_outline
@pytest.mark.parametrize(("scale", "shift"), [(1e-7, 0), (1e8, -3e11), (1, 1e9)])
def test_units_and_origin_do_not_matter(label, outline, scale, shift):
    ink = by_hand([tilted(stroke, 3) for stroke in outline], np.random.default_rng(1))
    plain, moved = fit_geometry(label, ink), fit_geometry(label, [points * scale + shift for points in ink])
    key = "vertices" if plain.vertices else "centre"
    assert_allclose((np.array(getattr(moved, key)) - shift) / scale, getattr(plain, key), rtol=0, atol=2e-3)


@pytest.mark.parametrize(
    ("label", "strokes"),
    [
        ("rectangle", [ring(-2 - 1j, 2 - 1j, 2 + 1j, -2 + 1j)]),
        ("diamond", [ring(2, 1j, -2, -1j)]),
        ("ellipse", [bow(0, 360, 2, 1)]),
        ("stadium", [ring(*bow(-90, 90, centre=1), *bow(90, 270, centre=-1))]),
        ("cylinder", [bow(0, 360, 2, 0.3, -0.7j), [2 - 0.7j, *bow(0, 180, 2, 0.3, 0.7j), -2 - 0.7j]]),
    ],
)
@pytest.mark.parametrize(("degrees", "snap", "angle"), [(4, True, 0), (4, False, 4), (-25, True, -25)])
def test_centre_axes_and_angle(label, strokes, degrees, snap, angle):
    geometry = fit(label, *(tilted(stroke, degrees) + 5 + 7j for stroke in strokes), snap=snap)
    assert_allclose([*geometry.centre, *geometry.axes], [5, 7, 2, 1], rtol=0, atol=0.05)
    assert geometry.angle == pytest.approx(angle, abs=0.7 if angle else 0)
    assert geometry.cap == (pytest.approx(0.3, abs=0.04) if label == "cylinder" else None)


@pytest.mark.parametrize("label", ["rectangle", "ellipse"])
@pytest.mark.parametrize(
    ("width", "snap", "is_even"), [(1.08, True, True), (1.08, False, False), (1.3, True, False)]
)
def test_near_squares_and_near_circles_snap(label, width, snap, is_even):
    stroke = bow(0, 360, width) if label == "ellipse" else ring(0, width, width + 1j, 1j)
    across, down = fit(label, stroke, snap=snap).axes
    assert across / down == pytest.approx(1 if is_even else width, abs=0 if is_even else 0.01)


@pytest.mark.parametrize(
    ("label", "strokes"),
    [
        ("line", [[0, 3]]),
        ("polyline", [[0, 3, 3 + 2j]]),
        ("arrow", [[0, 3], barbs(3, 1)]),
        ("triangle", [ring(0, 3, 1 - 1j)]),
        ("parallelogram", [ring(0, 3, 2 + 1j, -1 + 1j)]),
        ("pentagon", [ring(*spokes(5))]),
    ],
)
@pytest.mark.parametrize(("degrees", "snap"), [(4, True), (4, False), (12, True)])
def test_a_nearly_level_side_snaps(label, strokes, degrees, snap):
    heights = [y for _, y in fit(label, *(tilted(s, degrees) for s in strokes), snap=snap).vertices]
    assert (len(set(heights)) < len(heights)) == (snap and degrees == 4)


def test_a_nearly_regular_polygon_snaps():
    stroke = ring(*spokes(6) * [1, 1.05, 1, 0.96, 1, 1])
    for snap in True, False:
        sides = np.abs(np.diff(ring(*(complex(*v) for v in fit("hexagon", stroke, snap=snap).vertices))))
        assert (np.ptp(sides) < 0.001) == snap


LEFT, _, RIGHT = barbs(3, 1)


@pytest.mark.parametrize(
    "strokes",
    [
        [[0, 3, LEFT, 3, RIGHT]],
        [[0, 3, LEFT, RIGHT, 3]],
        [[0, 3, LEFT], [RIGHT, 3]],
        [[LEFT, 3], [RIGHT, 3], [3, 0]],
        [[0, 2.6], [LEFT, 3, RIGHT, LEFT]],
        [[0, 2.7], barbs(3, 1, size=1.2)],
        [[3, 0], barbs(3, 1, size=0.1)],
        [[0, 3, 0.02j, 3], [LEFT, 3, RIGHT]],
        [[0.2 + 0.1j, 0, 3], [LEFT, 3, RIGHT]],
    ],
    ids=["one", "closed", "half", "head first", "triangle", "big", "tiny", "retraced", "hooked"],
)
def test_an_arrow_has_its_tail_and_head_however_it_is_drawn(strokes):
    for drawn in strokes, [stroke[::-1] for stroke in strokes[::-1]]:
        arrow = fit("arrow", *drawn)
        assert arrow.vertices == (arrow.tail, arrow.head)
        assert_allclose(arrow.vertices, [(0, 0), (3, 0)], rtol=0, atol=0.1)


def test_a_bent_arrow_has_corners_and_a_curved_one_has_none():
    bent = fit("arrow", barbs(2j, -1), [2 + 2j, 2j], [0, 2.1], [2 - 0.1j, 2 + 2j])
    assert_allclose(bent.vertices, [(0, 0), (2, 0), (2, 2), (0, 2)], rtol=0, atol=0.05)
    assert "C" not in bent.path
    assert "C" in fit("arrow", bow(180, 360), barbs(1, 1j, 0.2)).path


@pytest.mark.parametrize(
    ("label", "stroke"), [("line", [0, 3]), ("polyline", [0, 3, 3j]), ("arc", bow(0, 90))]
)
def test_a_plain_connector_runs_as_it_was_drawn(label, stroke):
    for drawn in stroke, stroke[::-1]:
        geometry = fit(label, drawn)
        ends = [complex(*geometry.tail), complex(*geometry.head)]
        assert_allclose(ends, [drawn[0], drawn[-1]], rtol=0, atol=0.1)


@pytest.mark.parametrize(
    ("label", "strokes"),
    [
        ("process", [ring(0, 3, 3 + 1j, 1j)]),
        ("line", [bow(0, 360)]),
        ("ellipse", [[0, 2 + 2j], [2, 2j]]),
        ("rectangle", [[0, 3]]),
        ("rectangle", [[0, 2 + 2j], [2, 2j]]),
        ("triangle", [[0, 1 + 2j, 2]]),
        ("cross", [ring(0, 1, 1 + 1j, 1j)]),
        ("check", [ring(0, 1, 1 + 1j, 1j), [0.2 + 0.5j, 0.5 + 0.8j, 0.8 + 0.2j]]),
        ("arrow", [ring(0, 4, 4 + 4j, 4j), [1 + 2j, 3 + 2j], barbs(3 + 2j, 1)]),
        ("arrow", [ring(-1j, 3 - 1j, 3 - 2j, 5, 3 + 2j, 3 + 1j, 1j)]),
        ("arrow", [bow(0, 360), [-0.5, 0.5], barbs(0.5, 1, 0.2)]),
    ],
)
def test_ink_that_is_unlike_its_label_gets_no_geometry(label, strokes):
    assert fit(label, *strokes) is None


def test_a_dot_is_ignored_only_on_the_outline():
    dot, line = np.array([[1.0, 0.05]] * 3), xy(traced([0, 3]))
    assert fit_geometry("line", [dot + 1, line]) is None
    assert fit_geometry("line", [dot, line]).vertices == ((0, 0), (3, 0))
    assert fit_geometry("line", [dot, dot[:1]]) is None


def judged(label, *strokes):
    return fit_outline(label, [xy(traced(stroke)) for stroke in strokes])


@each_outline
def test_a_rough_drawing_supports_its_label(label, outline):
    fitted = fit_outline(label, by_hand(outline, np.random.default_rng(2)))
    assert fitted.is_supported
    assert fitted.misfit < 0.015


def test_misfit_is_the_mean_distance_over_the_diagonal():
    assert judged("line", [0, 4], [0.2j, 4 + 0.2j]).misfit == pytest.approx(0.1 / abs(4 + 0.2j))


BOX, ARROW = ring(0, 3, 3 + 2j, 2j), [[0, 3], barbs(3, 1)]
ONE, LOOP = np.array([-0.1 + 0.1j, 0, 0.35j]), bow(0, 360, 0.12, 0.17)


@pytest.mark.parametrize(
    ("label", "strokes"),
    [
        pytest.param("arrow", [[0, 3]], id="no head"),
        pytest.param("arrow", [[0, 3], [3 - 0.5j, 3 + 0.5j]], id="T"),
        pytest.param("arrow", [[0, 3], [2.8 - 0.5j, 3.2 + 0.5j]], id="slanted T"),
        pytest.param("arrow", [[0, 3, 2.7 + 0.2j]], id="hook"),
        pytest.param("arrow", [[0, 3, 3 + 1j]], id="bend"),
        pytest.param("arrow", [[0, 3], barbs(1.7, 1)], id="head halfway"),
        pytest.param("arrow", [[0, 3], barbs(3, -1)], id="fork"),
        pytest.param("arrow", [[0, 3], barbs(0, 1)], id="head at the wrong end"),
        pytest.param("rectangle", [ring(0, 2, 2 + 0.7j, 0.7j), [2 + 0.35j, 4 + 0.35j]], id="flat"),
        pytest.param("rectangle", [ring(0, 4, 3 - 2j, 1 - 2j)], id="trapezoid"),
        pytest.param("parallelogram", [ring(0, 4, 3 - 2j, 1 - 2j)], id="trapezoid slanted"),
        pytest.param("rectangle", [ring(0, 4, 3 - 2j, -2j)], id="right trapezoid"),
        pytest.param("parallelogram", [ring(0, 4, 4.1 - 2j, 0.1 - 2j)], id="no lean"),
        pytest.param("polyline", [[0, 3]], id="no corner"),
        pytest.param("polygon", [ring(0, 3, 1 - 2j)], id="three corners"),
    ],
)
@pytest.mark.parametrize("degrees", [0, 70, 200])
def test_ink_that_lacks_what_a_label_implies_does_not_support_it(label, strokes, degrees):
    assert not judged(label, *(tilted(stroke, degrees) for stroke in strokes)).is_supported


@pytest.mark.parametrize(
    ("label", "strokes", "writing"),
    [
        ("arrow", ARROW, ONE + 1.2 + 0.2j),
        ("arrow", ARROW, ONE + 2.5 + 0.55j),
        ("arrow", ARROW, LOOP - 0.4),
        ("arrow", ARROW, LOOP + 3.5),
        ("rectangle", [BOX], LOOP + 0.3 + 1j),
        ("rectangle", [BOX], ONE + 3.3 + 1j),
        ("rectangle", [BOX], [3 + 1j, 3.6 + 1j]),
        ("line", [[0, 3]], ONE + 1 + 0.1j),
    ],
)
def test_an_outline_never_replaces_a_stroke_that_it_does_not_explain(label, strokes, writing):
    assert judged(label, *strokes).is_supported
    assert not judged(label, *strokes, writing).is_supported
    assert fit(label, *strokes, writing) is None


@pytest.mark.parametrize(
    ("label", "strokes"),
    [
        ("rectangle", [BOX, [1 + 0.04j, 1.5 - 0.03j, 1.1 + 0.02j]]),
        ("rectangle", [[-0.2, 3.2], [3 - 0.2j, 3 + 2.2j], [3.2 + 2j, 2j, -0.2j]]),
        ("arrow", [*ARROW, [LEFT, RIGHT]]),
        ("arrow", [*ARROW, [LEFT, 2.7 - 0.15j, 2.75 + 0.13j, 2.85 - 0.08j, 2.9 + 0.05j]]),
        ("rectangle", [[0, 8, 8 + 1j], [8 + 1j, 1j], [-0.2j, 1.5j]]),
        ("arrow", [[0, 3], barbs(2.7, 1, size=0.25)]),
    ],
    ids=["touch-up", "overshoot", "closed head", "filled head", "short side runs on", "shaft runs on"],
)
def test_untidy_strokes_are_explained(label, strokes):
    assert judged(label, *strokes).is_supported


def test_a_decided_arrow_gets_a_head_that_was_not_drawn():
    assert fit("arrow", [0, 3]).head == (3, 0)


@pytest.mark.parametrize("size", [0.2, 0.4, 0.8])
def test_heads_are_counted_however_they_are_drawn(size):
    front, back = barbs(3, 1, size), barbs(0, -1, size)
    assert fit("arrow", [0, 3], front).heads == 1
    for strokes in (
        [[0, 3], front, back],
        [[0, 3], front[:2], front[1:], back[:2], back[1:]],
        [[0, 3, front[0], *front[1:]], back],
        [[*back, 0, 3, *front]],
    ):
        arrow = fit("arrow", *strokes)
        assert arrow.heads == 2
        assert_allclose(arrow.vertices, [(0, 0), (3, 0)], rtol=0, atol=0.1)


def test_a_polygon_keeps_its_corners_and_a_curve_has_few_pieces():
    corners = sorted(fit("polygon", ring(2, 4, 3 - 2j, 1 - 2j, 0)).vertices)
    assert_allclose(corners, [(0, 0), (1, -2), (3, -2), (4, 0)], rtol=0, atol=0.03)
    assert len(fit("polyline", np.arange(25) + 1j * (np.arange(25) % 2)).vertices) == 25
    assert fit("curve", wave(3)).path.count("C") <= 12
    assert fit("curve", bow(0, 90)).path.count("C") == 1


@each_outline
@pytest.mark.parametrize("tremble", [0, 0.002])
def test_holding_the_pen_still_at_the_end_changes_nothing(label, outline, tremble):
    rng, strokes = np.random.default_rng(3), [traced(stroke) for stroke in outline]
    size = np.hypot(*np.ptp(xy(np.concatenate(strokes)), axis=0))
    rests = tremble * size * rng.normal(size=(len(strokes), 600, 2))
    held = [
        np.vstack((xy(stroke), xy(stroke[-1:]) + rest)) for stroke, rest in zip(strokes, rests, strict=True)
    ]
    fitted = fit_outline(label, held)
    assert fitted.is_supported
    assert misfit(fitted.geometry(snap=False), outline) < 0.035


def dashes(count, gap=0.6):
    return [np.array([0, 1], dtype=complex) + i * (1 + gap) for i in range(count)]


def counted(strokes):
    starts, ends = np.array([(stroke[0], stroke[-1]) for stroke in strokes], dtype=complex).T
    return count_dashes(starts, ends, np.array([np.abs(np.diff(stroke)).sum() for stroke in strokes]))


@pytest.mark.parametrize("count", [4, 9, 64])
def test_dashes_make_one_dashed_line(count):
    rng = np.random.default_rng(4)
    strokes = [tilted(dash + rng.normal(0, 0.05, (2, 2)) @ [1, 1j], 130) for dash in dashes(count)]
    assert counted([BOX, [5j, 9j], *strokes]) == count
    fitted = judged("line", *strokes)
    assert fitted.is_supported
    geometry = fitted.geometry(snap=True)
    assert (geometry.dashed, geometry.path.count("L")) == (True, 1)
    assert fit("line", [0, 3]).dashed is None


@pytest.mark.parametrize(
    "strokes",
    [
        dashes(3),
        dashes(5, gap=-0.1),
        dashes(5, gap=6),
        [*dashes(5), LOOP + 9],
        [dash[::-1] for dash in dashes(5)],
        [np.array([0, 1]) + 0.4j * i for i in range(5)],
        [np.array([0, 1j]) + i for i in range(5)],
        [np.array([i, i]) for i in range(5)],
        [bow(30 * i, 30 * i + 18)[[0, -1]] for i in range(5)],
    ],
    ids=["few", "joined", "far apart", "ended", "backwards", "stacked", "ones", "dots", "bent"],
)
def test_other_short_strokes_are_not_dashes(strokes):
    assert counted(strokes) == 0


COORDINATES = st.integers(-2, 2) | st.floats(-1e12, 1e12) | st.floats(-1, 1)


@settings(deadline=None, max_examples=300)
@given(
    st.lists(st.lists(st.tuples(COORDINATES, COORDINATES), min_size=1, max_size=6), min_size=1, max_size=4)
)
def test_any_ink_gives_finite_geometry_or_none(strokes):
    for label in FITS:
        for snap in True, False:
            if geometry := fit_geometry(label, [np.array(stroke, float) for stroke in strokes], snap=snap):
                assert b"null" not in msgspec.json.encode(geometry)  # which is what NaN becomes
                assert all(word.isupper() or math.isfinite(float(word)) for word in geometry.path.split())

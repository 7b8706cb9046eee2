import msgspec
import numpy as np
import pytest

from pen.pen_scripts import device
from sketchd.pen.description import Axis, Description
from sketchd.pen.settings import PenOptions, PenSettings
from sketchd.pen.surface import Surface


def in_mm(point, description, **options):
    surface = Surface(description, PenOptions(**options))
    assert surface.to_mm(np.array([point], dtype=float)).tolist() == [surface.point_mm(*point)]
    return surface.point_mm(*point)


def test_each_axis_has_its_own_origin_and_scale_and_is_not_clamped():
    description = device(x=Axis(400, 4400, resolution=20), y=Axis(-500, 4500, resolution=50))
    assert in_mm((600, 0), description) == [10, 10]
    assert in_mm((200, 5000), description) == [-10, 110]


@pytest.mark.parametrize(
    ("rotation", "mirror", "expected", "size"),
    [
        (0, False, [10, 20], (200, 100)),
        (90, False, [80, 10], (100, 200)),
        (180, False, [190, 80], (200, 100)),
        (270, False, [20, 190], (100, 200)),
        (0, True, [190, 20], (200, 100)),
        (90, True, [20, 10], (100, 200)),
    ],
)
def test_turned_and_mirrored_ink_stays_on_the_page(rotation, mirror, expected, size):
    description = device(y=Axis(0, 4000, resolution=40))
    assert in_mm((100, 800), description, rotation=rotation, mirror=mirror) == expected
    assert Surface(description, PenOptions(rotation=rotation, mirror=mirror)).size_mm == size


@pytest.mark.parametrize("resolutions", [(0, 0), (2832, 2064), (1, 1), (-5, 100)])
def test_an_unbelievable_size_is_guessed_unless_it_is_given(resolutions):
    x, y = resolutions
    description = device(x=Axis(0, 8000, resolution=x), y=Axis(0, 16000, resolution=y))
    guessed, given = Surface(description, PenOptions()), Surface(description, PenOptions(size_mm=(180, 240)))
    assert (guessed.size_mm, guessed.size_is_guessed) == ((100, 200), True)
    assert (given.size_mm, given.size_is_guessed) == ((180, 240), False)


@pytest.mark.parametrize("pixels", [(1920, 1080), (3840, 2160), (7680, 4320)])
def test_opentabletdrivers_desktop_is_as_large_as_a_tablet(pixels):
    x, y = (Axis(0, 1000 * side, resolution=100_000) for side in pixels)
    surface = Surface(device(x=x, y=y), PenOptions())
    assert (surface.size_mm, surface.size_is_guessed) == ((200, 112.5), True)


def test_raw_events_have_a_scale_but_no_size():
    assert Surface(Description(), PenOptions()).size_mm is None
    assert in_mm((100, 200), Description()) == [1, 2]
    assert in_mm((100, 200), Description(), units_per_mm=(10, 50)) == [10, 4]


@pytest.mark.parametrize("text", ["rotate = 90", "rotation = 45", "size_mm = [0, 5]", "by_id.a.grap = true"])
def test_bad_settings_are_refused(text):
    with pytest.raises(msgspec.ValidationError):
        msgspec.toml.decode(text, type=PenSettings)

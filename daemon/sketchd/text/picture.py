"""Draw a line of handwriting as the network reads it best: level, upright and of a usual width."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from sketchd.features.arrays import Floats
from sketchd.text.lines import Ink

HEIGHT = 48  # pixels, as are the lengths below
_MIN_WIDTH, _MAX_WIDTH = 320, 3200  # as in PaddleOCR, whose training pads a narrower picture with grey
_INK_HEIGHT = 38
_MARGIN = 8  # at the left and right
_PEN_RADIUS = 1.05
_PITCH = 13  # along the line for each stroke up or down its letters
_UPRIGHT = 0.8  # the share of the slant that is taken out
# A line this many times longer than high loses half its slope; a shorter one shows too little.
_LEVEL_ASPECT = 6
_FINE = 4  # it is drawn this many times larger, and shrunk, for smooth edges


def draw(line: Ink) -> NDArray[np.float32]:
    """Black on white, from -1 to 1, (HEIGHT, width)."""
    line = _fitted(_upright(_level(line)))
    width = int(max(xy[:, 0].max() for xy in line)) + _MARGIN
    path = Image.new("1", (_FINE * width, _FINE * HEIGHT))
    pen = ImageDraw.Draw(path)
    for xy in line:
        pen.line((_FINE * np.vstack((xy, xy[-1]))).ravel().tolist(), 1)  # the extra point makes a dot show
    inked = Image.fromarray(_thickened(np.asarray(path))).convert("L").reduce(_FINE)
    picture = 1 - np.asarray(inked, np.float32) / np.float32(127.5)
    return np.pad(picture, ((0, 0), (0, max(0, _MIN_WIDTH - width))))


def _level(line: Ink) -> Ink:
    (xx, xy), (_, yy) = _covariance(line)
    angle = np.arctan2(xy, xx + _LEVEL_ASPECT**2 * (yy - xy**2 / (xx or 1)))
    cos, sin = np.cos(angle), np.sin(angle)
    return [points @ ((cos, -sin), (sin, cos)) for points in line]


def _upright(line: Ink) -> Ink:
    """The slant is that of the strokes down. Those up only join letters, and lean further."""
    steps = _steps(line)
    across, down = steps[steps[:, 1] > 0.6 * np.abs(steps[:, 0])].sum(axis=0)
    height = np.ptp(np.concatenate(line)[:, 1])
    slant = _UPRIGHT * across / ((down + height / 2) or 1)  # less is taken out where there is little to go by
    return [xy @ ((1, 0), (-slant, 1)) for xy in line]


def _fitted(line: Ink) -> Ink:
    """In pixels. Sprawling letters are narrowed, and cramped ones widened, halfway to `_PITCH`."""
    points = np.concatenate(line)
    width, height = np.ptp(points, axis=0)
    room = _MAX_WIDTH - 2 * _MARGIN
    y_scale = _INK_HEIGHT / (max(height, width * _INK_HEIGHT / room) or 1)
    letter_height = 4 * np.sqrt(_covariance(line)[1, 1])
    ups_and_downs = np.abs(_steps(line)[:, 1]).sum() / (letter_height or 1)
    pixels = width * y_scale
    pixels = min(np.sqrt(pixels * _PITCH * max(ups_and_downs, 1)), 2 * pixels, room)
    scale, corner = (pixels / (width or 1), y_scale), (_MARGIN, (HEIGHT - height * y_scale) / 2)
    low = points.min(axis=0)
    return [(xy - low) * scale + corner for xy in line]


def _steps(line: Ink) -> Floats:
    return np.concatenate([np.diff(xy, axis=0) for xy in line])


def _covariance(line: Ink) -> Floats:
    """Of x and y along the ink, so that it does not depend on the pen's speed. Dots have none."""
    steps = _steps(line)
    lengths = np.hypot(*steps.T)
    if not lengths.any():
        return np.zeros((2, 2))
    shares = lengths / lengths.sum()
    middles = np.concatenate([xy[:-1] for xy in line]) + steps / 2
    middles -= shares @ middles
    return np.asarray((shares * middles.T) @ middles + (shares * steps.T) @ steps / 12)


def _thickened(path: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """With a round pen. Pillow's own wide lines are ragged where points are close together."""
    reach = int(_FINE * _PEN_RADIUS)
    padded, inked = np.pad(path, reach), np.zeros_like(path)
    for y, x in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if np.hypot(y - reach, x - reach) <= _FINE * _PEN_RADIUS:
            inked |= padded[y : y + path.shape[0], x : x + path.shape[1]]
    return inked

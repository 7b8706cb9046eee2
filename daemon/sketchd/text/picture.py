"""Draw a line of handwriting as the network expects to see it."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

HEIGHT = 48


def draw(line: Sequence[NDArray[np.float64]]) -> NDArray[np.float32]:
    """Black on white, from -1 to 1."""
    points = np.concatenate(line)
    low, size = points.min(axis=0), np.ptp(points, axis=0)
    scale = 4 * 38 / (max(size[1], size[0] / 60) or 1)
    image = Image.new("L", (4 * (int(size[0] * scale / 4) + 16), 4 * HEIGHT), 255)
    pen = ImageDraw.Draw(image)
    for xy in line:
        pen.line(((xy - low) * scale + (32, 20)).ravel().tolist(), 0, 9, "curve")
    return np.asarray(image.reduce(4), np.float32) / np.float32(127.5) - 1

"""Names for the array types that the stages pass along. A point in the plane is the complex number x + iy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Points = NDArray[np.complexfloating[Any, Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

TINY = 1e-30  # keeps the length of a dot from dividing by zero

"""The coordinates of arms that are points of a continuous space."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.validation import Array, validate_array


def validate_points(points: ArrayLike) -> Array:
    """Return k numbers, or k rows of coordinates, as finite floats of that shape."""
    is_table = np.asarray(points, dtype=object).ndim > 1
    if hasattr(points, "infer_objects"):  # a DataFrame may mix numeric and bool columns
        values = np.asarray(points)
        points = values.tolist() if values.dtype == object else values
    return validate_array("points", points, ndim=2 if is_table else 1)

"""Tables of features, and the parameter that multiplies them."""

from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import ArrayLike

from banditbook.validation import REAL_TYPES, Array, validate_array

# The latest copy of a feature table of each shape, for as long as a bandit holds it.
_shared_tables: WeakValueDictionary[tuple[int, ...], Array] = WeakValueDictionary()


def validate_feature_table(features: ArrayLike) -> Array:
    """Return a read-only table of finite floats, shared by all runs that pass it."""
    return _share_table(_read_table(features))


def validate_theta(theta: Any, features: Any, d: int) -> Array:
    """Return a number for each of the `d` columns, matched by any labels."""
    if hasattr(theta, "loc") and hasattr(features, "columns"):
        if set(theta.index) != set(features.columns):
            raise ValueError(
                f"theta must be labelled by the columns of features, "
                f"{list(features.columns)}, not {list(theta.index)}"
            )
        if not theta.index.equals(features.columns):  # equal labels may repeat
            theta = theta.loc[features.columns]
    parameter = validate_array("theta", theta)
    if len(parameter) != d:
        raise ValueError(
            f"theta must hold one number for each of the {d} columns of features, "
            f"not {len(parameter)}"
        )
    return parameter


def _read_table(features: Any) -> np.ndarray:
    """Return a table of finite numbers, uncopied if possible, or name a bad entry."""
    is_table = getattr(features, "ndim", None) == 2 and hasattr(features, "__array__")
    if not is_table or 0 in features.shape or np.ma.isMaskedArray(features):
        return validate_array("features", features, ndim=2)
    is_frame = hasattr(features, "iloc")
    if is_frame and all(dtype.kind in "fiub" for dtype in features.dtypes):
        table = features.to_numpy(float, na_value=np.nan)
    else:
        table = np.asarray(features)
    numbers = table
    if table.dtype.kind not in "fiub":
        numbers = np.vectorize(_get_number_or_nan, otypes=[float])(table)
    if not (np.isfinite(numbers.min()) and np.isfinite(numbers.max())):
        i, j = np.argwhere(~np.isfinite(numbers))[0].tolist()
        row, column = (features.index[i], features.columns[j]) if is_frame else (i, j)
        raise ValueError(
            f"features must be finite numbers or booleans, but row {row}, column "
            f"{column!r} holds {table.item(i, j)!r}; fill any gaps, and turn "
            "categories into numbers with pandas.get_dummies"
        )
    return numbers


def _get_number_or_nan(entry: Any) -> Any:
    return entry if isinstance(entry, REAL_TYPES) else np.nan


def _share_table(table: np.ndarray) -> Array:
    """Return `table` as read-only floats, in one array for all runs that pass it."""
    if table.dtype == float and table.flags.c_contiguous and not table.flags.writeable:
        return table
    shared = _shared_tables.get(table.shape)
    if shared is None or not _are_tables_equal(shared, table):
        shared = table.astype(float, order="C")
        shared.flags.writeable = False
        _shared_tables[table.shape] = shared
    return shared


def _are_tables_equal(first: np.ndarray, second: np.ndarray) -> bool:
    """Compare two tables of one shape in blocks, with no temporary of their size."""
    blocks = (slice(start, start + 1024) for start in range(0, len(first), 1024))
    return all(np.array_equal(first[block], second[block]) for block in blocks)

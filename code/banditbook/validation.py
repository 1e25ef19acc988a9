"""Checks on arguments. Each error names the argument, its value and what is allowed.

The `validate_` functions return a clean copy and serve constructors. The checks on an
action and its reward serve every round, so they keep to what `simulate` compiles.
"""

import math
import reprlib
import sys
import traceback
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
INTEGER_TYPES = (int, np.integer)
REAL_TYPES = (float, int, np.floating, np.integer, np.bool_)


def validate_number(
    name: str, value: float, low: float = -math.inf, high: float = math.inf
) -> float:
    """A finite number from `low` to `high`, both included."""
    if type(value) is float and low <= value <= high and math.isfinite(value):
        return value  # the usual case, first: `simulate` builds objects for every run
    if not isinstance(value, REAL_TYPES):
        raise TypeError(f"{name} must be a number, not {reprlib.repr(value)}")
    _require_float_range(name, value)
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, not {value}")
    if not low <= value <= high:
        allowed = f"at least {low:g}" if high == math.inf else f"in [{low:g}, {high:g}]"
        raise ValueError(f"{name} must be {allowed}, not {value}")
    return float(value)


def validate_positive(name: str, value: float, high: float = math.inf) -> float:
    """A finite number above 0, and at most `high`."""
    if not 0 < validate_number(name, value) <= high:
        allowed = "positive" if high == math.inf else f"in (0, {high:g}]"
        raise ValueError(f"{name} must be {allowed}, not {value}")
    return float(value)


def validate_probability(name: str, value: float) -> float:
    """A probability strictly between 0 and 1."""
    if not 0 < validate_number(name, value) < 1:
        raise ValueError(f"{name} must be in (0, 1), not {value}")
    return float(value)


def validate_integer(
    name: str, value: int, low: int = 1, high: float = math.inf
) -> int:
    """An integer from `low` to `high`, both included."""
    if not isinstance(value, INTEGER_TYPES) or isinstance(value, bool):
        raise TypeError(f"{name} must be an integer, not {reprlib.repr(value)}")
    _require_float_range(name, value)
    if value < low:
        raise ValueError(f"{name} must be at least {low}, not {value}")
    if value > high:
        raise ValueError(f"{name} must be at most {high:,}, not {value}")
    return int(value)


def validate_array(name: str, values: ArrayLike, ndim: int = 1) -> Array:
    """A non-empty array of finite numbers with `ndim` dimensions."""
    if hasattr(values, "filled") and np.ma.is_masked(values):
        raise ValueError(f"{name} must have no masked entries; fill or remove them")
    try:
        array = np.asarray(values)
    except ValueError:
        array = np.empty(0, object)  # rows of unequal length
    if array.dtype.kind not in "fiub":
        raise TypeError(
            f"{name} must be an array of numbers, not {reprlib.repr(values)}"
        )
    if array.ndim != ndim or not array.size:
        raise ValueError(
            f"{name} must be {ndim}-dimensional and not empty, "
            f"but {reprlib.repr(values)} has shape {array.shape}"
        )
    if np.count_nonzero(np.isfinite(array)) < array.size:
        raise ValueError(f"{name} must be finite, not {array[~np.isfinite(array)][0]}")
    return array.astype(float, "C")


def validate_probability_array(name: str, values: ArrayLike, ndim: int = 1) -> Array:
    """An array as from `validate_array`, with every entry in [0, 1]."""
    array = validate_array(name, values, ndim)
    validate_number(name, array.item(array.argmin()), 0, 1)
    validate_number(name, array.item(array.argmax()), 0, 1)
    return array


def validate_horizons(horizons: ArrayLike) -> Array:
    """A horizon or an array of them, each at least 1, as floats of the same shape."""
    array = validate_array("horizons", np.ravel(horizons))
    validate_number("horizons", array.min(), low=1)
    return array.reshape(np.shape(horizons))


def validate_per_arm(
    name: str, value: ArrayLike, k: int, check: Any = validate_number
) -> Array:
    """An array of `k` numbers that pass `check`, from one number or from `k`."""
    if isinstance(value, REAL_TYPES):
        array = np.empty(k)
        array.fill(check(name, value))
        return array
    array = validate_array(name, value)
    if len(array) != k:
        raise ValueError(
            f"{name} must be a number or one for each of the {k} arms, "
            f"not {reprlib.repr(value)}"
        )
    check(name, array.item(array.argmin()))
    check(name, array.item(array.argmax()))
    return array


def validate_generator(rng: np.random.Generator) -> np.random.Generator:
    """The generator itself, once it is known to be one."""
    if not hasattr(rng, "integers"):
        raise TypeError(
            "rng must be a generator such as numpy.random.default_rng(0), "
            f"not {reprlib.repr(rng)}"
        )
    return rng


def require_same_labels(axis: int = 0, **arguments: Any) -> None:
    """Raise if pandas arguments, paired by position along `axis`, differ in labels."""
    labelled = [
        (name, values.axes[axis])
        for name, values in arguments.items()
        if hasattr(values, "axes") and -values.ndim <= axis < values.ndim
    ]
    for (first_name, expected), (name, labels) in pairwise(labelled):
        if not labels.equals(expected):
            raise ValueError(
                f"{first_name} and {name} must have the same labels in the same order, "
                f"not {reprlib.repr(list(expected))} and {reprlib.repr(list(labels))}; "
                f"reindex {name}, or pass {name}.to_numpy() to pair them by position"
            )


def require_arm(action: int, k: int) -> None:
    """Raise unless `action` is an integer in 0..k-1."""
    if not isinstance(action, INTEGER_TYPES) or isinstance(action, bool):
        raise TypeError(f"action must be an integer in 0..{k - 1}, not {action!r}")
    if not 0 <= action < k:
        raise ValueError(f"action must be an arm in 0..{k - 1}, not {action}")


def require_finite(action: int, reward: float, k: int) -> None:
    """Raise unless `action` is an arm and `reward` is a finite number."""
    require_arm(action, k)
    if not isinstance(reward, REAL_TYPES):
        raise TypeError(
            f"reward must be a number for {_describe_agent()}, not {reward!r}"
        )
    if not math.isfinite(reward):
        raise ValueError(f"reward must be finite, not {reward}")


def require_unit(action: int, reward: float, k: int) -> None:
    """Raise unless `action` is an arm and `reward` is in [0, 1]."""
    require_finite(action, reward, k)
    if not 0 <= reward <= 1:
        raise ValueError(
            f"reward must be in [0, 1] for {_describe_agent()}, not {reward}"
        )


def require_binary(action: int, reward: float, k: int) -> None:
    """Raise unless `action` is an arm and `reward` is 0 or 1."""
    require_finite(action, reward, k)
    if reward * (1.0 - reward) != 0:  # one branch, which is predictable
        raise ValueError(f"reward must be 0 or 1 for {_describe_agent()}, not {reward}")


def _require_float_range(name: str, value: float) -> None:
    """Raise if `value` is an integer too large to convert to a float."""
    if isinstance(value, int) and abs(value) > sys.float_info.max:
        sign = "-" if value < 0 else ""
        size = f"{sign}1e{math.log10(abs(value)):.0f}"
        raise ValueError(f"{name} must be within ±1e308, not about {size}")


def _describe_agent() -> str:
    """Name the calling agent and its bandit, found without an extra argument."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        agent: Any = frame.f_locals.get("self")
        if hasattr(type(agent), "select_action") and hasattr(agent, "bandit"):
            return f"{type(agent).__name__} on {type(agent.bandit).__name__}"
    return "this problem"

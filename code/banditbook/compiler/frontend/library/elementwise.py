"""NumPy's functions that act on each element."""

# mypy: allow-untyped-defs

import math

import numpy as np

from banditbook.compiler.frontend.array_primitives import (
    has_float_dtype,
    is_contiguous,
    map_elements,
)
from banditbook.compiler.frontend.native_primitives import call_native, call_ufunc
from banditbook.compiler.frontend.primitives import promote, require, to_numpy
from banditbook.compiler.frontend.registry import implements


def define_ufunc(target, function):
    """Make `target` apply `function` to NumPy numbers, with broadcasting."""
    if function.__code__.co_argcount == 1:

        @implements(target)
        def apply_unary(x):
            return to_numpy(map_elements(lambda a: function(to_numpy(a)), x))

    else:

        @implements(target)
        def apply_binary(x, y):
            return to_numpy(map_elements(lambda a, b: function(to_numpy(a), b), x, y))


def to_float(x):
    require(not isinstance(x, bool | np.bool_), "a boolean would give a 16-bit float")
    return float(x)


def define_float_ufunc(target, symbol):
    """Make `target` call `symbol`. An inner loop takes a contiguous array whole."""
    is_loop = symbol.startswith("numpy.")

    @implements(target)
    def apply_native(x):
        if (
            is_loop
            and isinstance(x, np.ndarray)
            and has_float_dtype(x)
            and is_contiguous(x)
        ):
            result = np.empty(x.shape)
            call_ufunc(symbol, (x, result), (x.size,), (8, 8))
            return result
        return to_numpy(
            map_elements(lambda a: call_native(symbol, float, to_float(to_numpy(a))), x)
        )


for name in "fabs", "rint", "sqrt":  # these have only one correct result
    define_float_ufunc(getattr(np, name), name)
for name in [
    "arctan",
    "cos",
    "cosh",
    "exp",
    "exp2",
    "expm1",
    "log",
    "log10",
    "log1p",
    "log2",
    "sin",
    "sinh",
    "tan",
    "tanh",
]:
    define_float_ufunc(getattr(np, name), f"numpy.{name}")


def define_rounding(target, symbol):
    define_ufunc(
        target,
        lambda x: call_native(symbol, float, float(x)) if isinstance(x, float) else x,
    )


define_rounding(np.floor, "floor")
define_rounding(np.ceil, "ceil")


def get_maximum(a, b):
    return promote(a, b) if (a > b) | (a != a) else promote(b, a)


def get_minimum(a, b):
    return promote(a, b) if (a < b) | (a != a) else promote(b, a)


@implements(np.power)
def raise_elements(x, y):
    def raise_element(a, b):
        require(not isinstance(a, bool | np.bool_), "a boolean is raised to a power")
        if not (isinstance(a, float) or isinstance(b, float)):
            return to_numpy(a) ** b
        a, b = np.float64(a), float(b)
        if np.isscalar(y) and (b == 2 or b == 0.5 or b == -1):  # NumPy's shortcuts
            return a * a if b == 2 else np.sqrt(a) if b == 0.5 else 1 / a
        return to_numpy(call_native("numpy.power", float, a, b))

    return map_elements(raise_element, x, y)


def get_sign(x):
    return promote(int(x > 0) - int(x < 0), -x) if x == x else x


define_ufunc(np.abs, lambda x: abs(x))
define_ufunc(np.negative, lambda x: -x)
define_ufunc(np.square, lambda x: +x * x)
define_ufunc(np.sign, get_sign)
define_ufunc(np.isnan, lambda x: math.isnan(x))
define_ufunc(np.isinf, lambda x: math.isinf(x))
define_ufunc(np.isfinite, lambda x: math.isfinite(x))
define_ufunc(np.logical_not, lambda x: not x)
define_ufunc(np.logical_and, lambda a, b: bool(a) & bool(b))
define_ufunc(np.logical_or, lambda a, b: bool(a) | bool(b))
define_ufunc(np.add, lambda a, b: a + b)
define_ufunc(np.subtract, lambda a, b: a - b)
define_ufunc(np.multiply, lambda a, b: a * b)
define_ufunc(np.mod, lambda a, b: a % b)
define_ufunc(np.maximum, get_maximum)
define_ufunc(np.minimum, get_minimum)
define_ufunc(
    np.logaddexp,
    lambda a, b: call_native("numpy.logaddexp", float, to_float(a), to_float(b)),
)


@implements(np.divide)
def divide_elements(x, y, *, out=None, where=True):
    quotient = to_numpy(map_elements(lambda a, b: to_numpy(a) / b, x, y))
    require(
        np.asarray(where).dtype == bool if np.ndim(where) else isinstance(where, bool)
    )
    if out is None:
        require(np.all(where))
        return quotient
    require(out.dtype == float)
    out[:] = np.where(where, quotient, out)
    return out


@implements(np.array_equal)
def test_equal_arrays(a, b):
    return np.shape(a) == np.shape(b) and bool(np.all(np.asarray(a) == b))


@implements(np.where)
def choose_elements(condition, x=None, y=None):
    if x is None and y is None:
        return np.nonzero(condition)
    return map_elements(
        lambda test, a, b: promote(a, b) if test else promote(b, a), condition, x, y
    )


@implements(np.clip)
def clip_values(a, a_min, a_max):
    raised = a if a_min is None else np.maximum(a, a_min)
    require(a_min is not None or a_max is not None)
    return raised if a_max is None else np.minimum(raised, a_max)


@implements(np.ndarray.clip)
def clip_array(a, min=None, max=None):
    return np.clip(a, min, max)


@implements(np.isclose)
def test_close(a, b, rtol=1e-5, atol=1e-8):
    def compare(x, y):
        is_near = abs(float(x) - float(y)) <= atol + rtol * abs(float(y))
        return to_numpy((is_near & math.isfinite(y)) | (x == y))

    return map_elements(compare, a, b)


@implements(np.allclose)
def test_all_close(a, b, rtol=1e-5, atol=1e-8):
    return bool(np.all(np.isclose(a, b, rtol, atol)))


@implements(np.round, np.ndarray.round)
def round_values(a, decimals=0):
    require(0 <= decimals <= 15)
    scale = 10.0**decimals
    return map_elements(
        lambda x: np.rint(x * scale) / scale if isinstance(x, float) else +to_numpy(x),
        a,
    )


@implements(np.nan_to_num)
def replace_non_finite(x, *, nan=0.0):
    largest = 1.7976931348623157e308

    def replace(a):
        if not isinstance(a, float):
            return to_numpy(a)
        return np.float64(nan) if a != a else np.clip(a, -largest, largest)

    return map_elements(replace, x)

"""Planning a test: its sample size, and the boundaries for interim looks."""

import math
import reprlib
from collections.abc import Callable, Sequence
from statistics import NormalDist

import numpy as np

from banditbook.validation import (
    INTEGER_TYPES,
    Array,
    validate_array,
    validate_integer,
    validate_number,
    validate_positive,
    validate_probability,
)

Looks = int | Sequence[float] | Array
Method = str | Callable[[float], float]
METHODS = "obrien-fleming", "pocock", "obrien-fleming-spending", "pocock-spending"
MIN_FRACTION_STEP = 0.001
MAX_LOOKS = 100
MAX_SCORE = 10.0  # paths more standard deviations than this from the mean are ignored
UNIT_NODES, UNIT_WEIGHTS = np.polynomial.legendre.leggauss(8)  # a rule on [-1, 1]


def compute_sample_size(
    baseline: float,
    treatment: float,
    alpha: float = 0.05,
    power: float = 0.8,
    *,
    sigma: float | None = None,
    ratio: float = 1.0,
    sides: int = 2,
    looks: Looks = 1,
    method: Method = "obrien-fleming",
) -> int:
    """Return the sample size for each arm that a test needs to detect a difference.

    It uses the normal approximation, with no continuity correction, and ignores
    rejections in the wrong direction.

    Parameters
    ----------
    baseline, treatment
        The two true values that the test should tell apart: success probabilities,
        or any means if `sigma` is given.
    alpha
        The significance level.
    power
        The probability of detecting the difference.
    sigma
        The standard deviation of one reward, for rewards that are not 0 or 1.
    ratio
        The treatment arm's size divided by the baseline arm's.
    sides
        2 to test for a difference in either direction, or 1.
    looks, method
        A group-sequential design, as in `compute_sequential_boundaries`. The result
        is then the size at the last look.

    Returns
    -------
    The size of the baseline arm. The treatment arm needs `ratio` times as many.

    References
    ----------
    @jennison2000group; @prp-sample-size.

    Examples
    --------
    >>> import bandits
    >>> bandits.compute_sample_size(0.10, 0.12)
    3841
    >>> bandits.compute_sample_size(0.10, 0.12, looks=4)
    3933
    """
    alpha, sides = _validate_level(alpha, sides)
    power = validate_probability("power", power)
    ratio = validate_positive("ratio", ratio)
    if power <= alpha:
        raise ValueError(f"power must be above alpha = {alpha}, not {power}")
    if sigma is None:
        baseline = validate_number("baseline, unless sigma is given,", baseline, 0, 1)
        treatment = validate_number(
            "treatment, unless sigma is given,", treatment, 0, 1
        )
        pooled = (baseline + ratio * treatment) / (1 + ratio)
        null_sd = math.sqrt(pooled * (1 - pooled) * (1 + 1 / ratio))
        sd = math.sqrt(baseline * (1 - baseline) + treatment * (1 - treatment) / ratio)
    else:
        null_sd = sd = validate_positive("sigma", sigma) * math.sqrt(1 + 1 / ratio)
    gap = validate_number("treatment", treatment) - validate_number(
        "baseline", baseline
    )
    if abs(gap) <= 1e-100 * null_sd:
        raise ValueError(
            f"treatment must differ from baseline, but both are {baseline}"
        )
    z_alpha, z_power = -NormalDist().inv_cdf(alpha / sides), NormalDist().inv_cdf(power)
    size = (max(z_alpha * null_sd + z_power * sd, 0) / gap) ** 2
    fractions = _validate_fractions(looks)
    if fractions[-1] != 1:
        raise ValueError(f"looks must end at 1, not at {fractions[-1]:g}")
    _validate_method(method)
    if len(fractions) > 1:
        boundaries = compute_sequential_boundaries(
            fractions, alpha, method, sides=sides
        )
        drift = _solve_drift(fractions, boundaries, sides, power)
        size *= (drift / (z_alpha + z_power)) ** 2
    return max(math.ceil(size), 1)


def compute_sequential_boundaries(
    looks: Looks,
    alpha: float = 0.05,
    method: Method = "obrien-fleming",
    *,
    sides: int = 2,
) -> Array:
    """Return the threshold for z at each look of a group-sequential test.

    Stop and reject the null hypothesis at the first look at which |z| reaches its
    threshold. The type I error over all the looks is then `alpha`, if z is normal and
    the allocation does not depend on the rewards.

    Parameters
    ----------
    looks
        The number of equally spaced looks, at most 100, or the fraction of the final
        sample that each look has. Fractions must increase by at least 0.001. With a
        spending method they may end before 1, and later looks can be added.
    alpha
        The significance level.
    method
        "obrien-fleming" for thresholds proportional to 1/√fraction, or "pocock" for a
        constant one. "obrien-fleming-spending" and "pocock-spending" are the alpha
        spending functions that resemble them. A function of your own takes a fraction
        and returns the total type I error allowed by then, at most `alpha`.
    sides
        2 to test |z|, or 1 to test z.

    Returns
    -------
    An array with a threshold for each look; infinite if a look may spend nothing.

    References
    ----------
    @pocock1977group; @obrien1979multiple; @lan1983discrete; @prp-group-sequential.

    Examples
    --------
    >>> import bandits
    >>> bandits.compute_sequential_boundaries(4).round(2)
    array([4.05, 2.86, 2.34, 2.02])
    >>> method = "obrien-fleming-spending"
    >>> bandits.compute_sequential_boundaries([0.2, 0.4], method=method).round(2)
    array([4.88, 3.36])
    """
    from scipy.optimize import brentq
    from scipy.special import ndtri

    alpha, sides = _validate_level(alpha, sides)
    fractions = _validate_fractions(looks)
    _validate_method(method)
    if method not in ("obrien-fleming", "pocock"):
        spent = _evaluate_spending(method, fractions, alpha, sides)
        return _solve_spending(fractions, spent, sides)
    if fractions[-1] != 1:
        raise ValueError(
            f"looks must end at 1 for method {method!r}, not at {fractions[-1]:g}; "
            f"for a test that is still running, use '{method}-spending'"
        )
    shape = np.ones(len(fractions)) if method == "pocock" else fractions**-0.5

    def compute_excess_error(constant: float) -> float:
        rate = _compute_upper_crossing_rate(fractions, constant * shape, sides, 0.0)
        return sides * rate / alpha - 1

    one_look, union_bound = -ndtri(alpha / sides / np.array([1, len(fractions)]))
    return shape * brentq(compute_excess_error, one_look - 0.01, union_bound + 0.01)


class _SurvivingPaths:
    """The sub-density of z√fraction over the trials that have not yet stopped.

    That statistic is a Brownian motion in the fraction, with the given drift. The
    density is stored as probability masses on quadrature nodes.
    """

    def __init__(self, fractions: Array, sides: int, drift: float) -> None:
        self.fractions, self.sides, self.drift = fractions, sides, drift
        self.step_sds = np.sqrt(np.diff(fractions, prepend=0))
        self.look = 0
        self.nodes, self.masses = np.zeros(1), np.ones(1)

    def compute_crossing_rate(self, boundary: float) -> float:
        """Return the probability of stopping above `boundary` at the coming look."""
        from scipy.special import ndtr

        sd = self.step_sds[self.look]
        limit = boundary * math.sqrt(self.fractions[self.look])
        return self.masses @ ndtr((self.nodes + self.drift * sd**2 - limit) / sd)

    def advance_look(self, boundary: float) -> None:
        """Move to the coming look, and remove the paths that stop there."""
        fraction, sd = self.fractions[self.look], self.step_sds[self.look]
        mean = self.drift * math.sqrt(fraction)
        high = min(boundary, mean + MAX_SCORE)
        low = max(-boundary if self.sides == 2 else -math.inf, -MAX_SCORE)
        low, high = low * math.sqrt(fraction), high * math.sqrt(fraction)
        panel_width = 2 * self.step_sds[self.look : self.look + 2].min()
        edges = np.linspace(low, high, 2 + int((high - low) / panel_width))
        half_width = (edges[1] - edges[0]) / 2
        nodes = (edges[:-1, None] + half_width * (1 + UNIT_NODES)).ravel()
        scores = (nodes[:, None] - self.nodes - self.drift * sd**2) / sd
        density = np.exp(-(scores**2) / 2) @ self.masses / (sd * math.sqrt(2 * math.pi))
        self.masses = density * half_width * np.tile(UNIT_WEIGHTS, len(edges) - 1)
        self.nodes = nodes
        self.look += 1


def _compute_upper_crossing_rate(
    fractions: Array, boundaries: Array, sides: int, drift: float
) -> float:
    """Return the probability of stopping at an upper boundary."""
    paths, rate = _SurvivingPaths(fractions, sides, drift), 0.0
    for boundary in boundaries:
        rate += paths.compute_crossing_rate(boundary)
        paths.advance_look(boundary)
    return rate


def _solve_drift(
    fractions: Array, boundaries: Array, sides: int, power: float
) -> float:
    """Return the mean of the final z at which the design has this power."""
    from scipy.optimize import brentq

    def compute_excess_power(drift: float) -> float:
        return _compute_upper_crossing_rate(fractions, boundaries, sides, drift) - power

    max_drift = np.min((boundaries + MAX_SCORE) / np.sqrt(fractions))
    if max_drift == math.inf:
        raise ValueError("method must spend some of alpha, but it spends none")
    return brentq(compute_excess_power, 0, max_drift)


def _solve_spending(fractions: Array, spent: Array, sides: int) -> Array:
    """Return boundaries whose cumulative type I error at each look is `spent`."""
    from scipy.optimize import brentq
    from scipy.special import ndtri

    def compute_excess_error(boundary: float, budget: float) -> float:
        return paths.compute_crossing_rate(boundary) / budget - 1

    paths, boundaries = _SurvivingPaths(fractions, sides, 0.0), []
    for budget in np.diff(spent, prepend=0) / sides:
        boundary = -ndtri(budget)  # ignores earlier looks, so it is an upper bound
        if boundary < MAX_SCORE - 2:
            boundary = brentq(compute_excess_error, -1, boundary + 0.01, args=(budget,))
        boundaries.append(boundary)
        paths.advance_look(boundary)
    return np.array(boundaries)


def _evaluate_spending(
    method: Method, fractions: Array, alpha: float, sides: int
) -> Array:
    """Return the cumulative type I error that each look may have spent."""
    from scipy.special import ndtr, ndtri

    if method == "pocock-spending":
        return alpha * np.log1p((math.e - 1) * fractions)
    if isinstance(method, str):  # each side spends its own share of alpha
        return 2 * sides * ndtr(ndtri(alpha / sides / 2) / np.sqrt(fractions))
    spent = validate_array("the values of method", [method(f) for f in fractions])
    if np.diff(spent, prepend=0).min() < 0 or spent[-1] > alpha * (1 + 1e-9):
        raise ValueError(
            f"method must be a non-decreasing function into [0, alpha = {alpha}], "
            f"but at the looks it returns {spent}"
        )
    return spent


def _validate_level(alpha: float, sides: int) -> tuple[float, int]:
    alpha = validate_number("alpha", alpha, low=1e-12, high=0.5)
    return alpha, validate_integer("sides", sides, high=2)


def _validate_method(method: Method) -> None:
    if not callable(method) and method not in METHODS:
        raise ValueError(
            f"method must be a spending function or one of {METHODS}, not {method!r}"
        )


def _validate_fractions(looks: Looks) -> Array:
    if isinstance(looks, (*INTEGER_TYPES, float)):
        look_count = validate_integer("looks", looks, high=MAX_LOOKS)  # type: ignore[arg-type]
        return np.arange(1, look_count + 1) / look_count
    fractions = validate_array("looks", looks)
    validate_integer("the number of looks", len(fractions), high=MAX_LOOKS)
    if math.isclose(fractions[-1], 1):
        fractions[-1] = 1
    min_step = np.diff(fractions, prepend=0).min()
    if fractions[-1] > 1 or min_step < MIN_FRACTION_STEP - 1e-12:
        raise ValueError(
            "looks must be fractions of the final sample, in (0, 1], that increase by "
            f"at least {MIN_FRACTION_STEP}, not {reprlib.repr(fractions.tolist())}"
        )
    return fractions

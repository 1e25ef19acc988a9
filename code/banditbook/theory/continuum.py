"""Regret bounds for Lipschitz bandits and Gaussian-process bandits."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.gaussian_process import GaussianProcess, validate_prior
from banditbook.validation import (
    Array,
    require_same_labels,
    validate_array,
    validate_horizons,
    validate_integer,
    validate_number,
    validate_positive,
    validate_probability,
)


def discretisation_bound(
    horizons: ArrayLike, k: int, lipschitz: float, sigma: float
) -> Array:
    """Return an upper bound on the regret of MOSS on a grid of k points of [0, 1].

    Parameters
    ----------
    horizons
        A horizon T of at least k, or an array of them. MOSS is tuned for each.
    k
        The number of equal cells, whose midpoints are the arms.
    lipschitz
        The Lipschitz constant L of the true values; positive.
    sigma
        The sub-Gaussian scale σ of the noise; positive.

    Returns
    -------
    :
        L T / (2k) + 39 σ sqrt(k T) + k L for each horizon T.

    References
    ----------
    @thm-lipschitz-grid; @kleinberg2004nearly.

    Examples
    --------
    >>> import bandits
    >>> bandits.discretisation_bound([100_000], k=10, lipschitz=1, sigma=0.1).round()
    array([8910.])
    """
    T, k = validate_horizons(horizons), validate_integer("k", k)
    validate_number("horizons", T.min(), low=k)
    L = validate_positive("lipschitz", lipschitz)
    sigma = validate_positive("sigma", sigma)
    return L * T / (2 * k) + 39 * sigma * np.sqrt(k * T) + k * L


def lipschitz_lower_bound(horizons: ArrayLike, lipschitz: float, sigma: float) -> Array:
    """Return a regret that every policy reaches on some Lipschitz problem on [0, 1].

    Parameters
    ----------
    horizons
        A horizon T of at least 108 σ² / L² and L / (2σ), or an array of them.
    lipschitz
        The Lipschitz constant L of the true values; positive.
    sigma
        The standard deviation σ of the Gaussian noise; positive.

    Returns
    -------
    :
        (σ² L T²)^(1/3) / 49 for each horizon T.

    References
    ----------
    @thm-lipschitz-lower; @kleinberg2004nearly.

    Examples
    --------
    >>> import bandits
    >>> bandits.lipschitz_lower_bound([1_000_000], lipschitz=1, sigma=1).round()
    array([204.])
    """
    T = validate_horizons(horizons)
    L = validate_positive("lipschitz", lipschitz)
    sigma = validate_positive("sigma", sigma)
    min_horizon = max(108 * (sigma / L) ** 2, L / (2 * sigma))
    validate_number("horizons", T.min(), low=min_horizon)
    return np.cbrt(sigma**2 * L * T**2) / 49


def zooming_bound(
    horizons: ArrayLike,
    points: ArrayLike,
    true_values: ArrayLike,
    lipschitz: float,
    c: float,
) -> Array:
    """Return an upper bound on zooming's pseudo-regret on a line, while its radii hold.

    Parameters
    ----------
    horizons
        A horizon T of at least 1, or an array of them.
    points
        The position of each arm on the line.
    true_values
        The true value of each arm. No gap may exceed 1.
    lipschitz
        The agent's Lipschitz constant L, which `true_values` must satisfy.
    c
        The agent's confidence radius after one reward; at least 0.2.

    Returns
    -------
    :
        For each horizon T, the minimum over m of T / 2^m + Σ P_i (1 + 9 c² 2^i), where
        i runs from 1 to m and P_i is the packing number of the theorem.

    References
    ----------
    @thm-zooming; @kleinberg2008multi.

    Examples
    --------
    >>> import bandits
    >>> bandits.zooming_bound([1024], [0, 1], [1, 0], lipschitz=1, c=1).round()
    array([19.])
    """
    T, x = validate_horizons(horizons), validate_array("points", points)
    values = validate_array("true_values", true_values)
    require_same_labels(points=points, true_values=true_values)
    L, c = validate_positive("lipschitz", lipschitz), validate_number("c", c, low=0.2)
    if len(values) != len(x):
        raise ValueError(f"true_values must have length {len(x)}, not {len(values)}")
    order = x.argsort()
    x, gaps = x[order], values.max() - values[order]
    validate_number("the largest gap of true_values", gaps.max(), 0, 1)
    if (np.abs(np.diff(gaps)) > L * np.diff(x) + 1e-9).any():
        raise ValueError(f"true_values must have a slope of at most lipschitz={L:g}")
    bound, band_regret = T, 0.0
    for i in range(1, 53):  # down to the precision of a float
        epsilon = 2.0**-i
        band = x[(epsilon < gaps) & (gaps <= 2 * epsilon)]
        packing_number = _compute_packing_number(band, epsilon / (5 * L))
        band_regret += packing_number * (1 + 9 * c**2 / epsilon)
        bound = np.minimum(bound, epsilon * T + band_regret)
    return bound


def information_gain_bound(
    horizons: ArrayLike, prior: GaussianProcess, sigma: float
) -> Array:
    """Return an upper bound on the information gain of any T pulls.

    Parameters
    ----------
    horizons
        A horizon T of at least 1, or an array of them.
    prior
        The Gaussian process, whose largest variance is v.
    sigma
        The standard deviation σ of the noise; positive.

    Returns
    -------
    :
        For each horizon T, the minimum over m of (m/2) ln(1 + T v / (m σ²)) +
        T v_m / (2σ²), where v_m is the largest variance that the first m features leave
        unexplained.

    References
    ----------
    @prp-gp-gain-bound; @vakili2021information.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> prior = bandits.GaussianProcess(np.ones((50, 50)))  # all arms are equal
    >>> bandits.information_gain_bound([99], prior, sigma=1).round(3)  # ln(100) / 2
    array([2.303])
    """
    T = validate_horizons(horizons) / validate_positive("sigma", sigma) ** 2
    v = validate_prior(prior).variance.max()
    bound, unexplained = np.full(T.shape, np.inf), np.zeros(prior.k)
    for m in range(len(prior.factor), 0, -1):
        candidate = (m * np.log1p(T * v / m) + T * unexplained.max()) / 2
        bound = np.minimum(bound, candidate)
        unexplained += prior.factor[m - 1] ** 2
    return bound


def gp_ucb_bound(
    horizons: ArrayLike, prior: GaussianProcess, sigma: float, delta: float = 0.1
) -> Array:
    """Return an upper bound on GP-UCB's pseudo-regret on a problem from its prior.

    Parameters
    ----------
    horizons
        A horizon T of at least 1, or an array of them.
    prior
        The Gaussian process, whose largest variance is v.
    sigma
        The standard deviation σ of the Gaussian noise; positive.
    delta
        The probability δ with which the bound may fail, in (0, 1).

    Returns
    -------
    :
        sqrt(8 v T β_T γ_T / ln(1 + v / σ²)) for each horizon T, with
        `information_gain_bound` for γ_T.

    References
    ----------
    @thm-gp-ucb; @srinivas2010gaussian.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> bandits.gp_ucb_bound([100], bandits.GaussianProcess(np.eye(2)), 1).round()
    array([340.])
    """
    gain = information_gain_bound(horizons, prior, sigma)
    T, v = validate_horizons(horizons), prior.variance.max()
    delta = validate_probability("delta", delta)
    beta = 2 * np.log(prior.k * (np.pi * T) ** 2 / (6 * delta))
    return np.sqrt(8 * v * T * beta * gain / np.log1p(v / sigma**2))


def _compute_packing_number(sorted_points: Array, separation: float) -> int:
    """Return the size of the largest subset whose distances all exceed `separation`."""
    count = index = 0
    while index < len(sorted_points):  # on a line, taking the leftmost point is optimal
        count += 1
        index = int(
            sorted_points.searchsorted(sorted_points[index] + separation, "right")
        )
    return count

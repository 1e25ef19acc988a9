"""Bounds on the errors and stopping times of best-arm identification."""

import math
import reprlib
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.allocation import (
    TIE_DIVERGENCE,
    WeightSolver,
    are_tied,
    compute_glr,
)
from banditbook.agents.identification import elimination_radius
from banditbook.theory.search import find_first_count
from banditbook.validation import (
    Array,
    validate_array,
    validate_horizons,
    validate_positive,
    validate_probability,
    validate_probability_array,
)

_MAX_PULLS = 2**62


def uniform_sampling_bound(
    horizons: ArrayLike, true_values: ArrayLike, sigma: float
) -> Array:
    """Return an upper bound on the error probability of uniform sampling.

    Parameters
    ----------
    horizons
        A budget T of at least 1, or an array of them.
    true_values
        The mean reward of each arm. The best arm must be unique.
    sigma
        The sub-Gaussian scale σ of the noise: 0.5 for rewards in [0, 1].

    Returns
    -------
    :
        Σ exp(-⌊T/k⌋ Δ² / (4σ²)) for each budget T, summed over the suboptimality gaps
        Δ. It may exceed 1.

    References
    ----------
    @thm-hoeffding; @bubeck2009pure.

    Examples
    --------
    >>> import bandits
    >>> bandits.uniform_sampling_bound([200], [0.3, 0.5], sigma=0.5).round(4)
    array([0.0183])
    """
    gaps = _compute_gaps(true_values) / validate_positive("sigma", sigma)
    n = validate_horizons(horizons) // (len(gaps) + 1)
    return np.exp(-np.multiply.outer(n, gaps**2) / 4).sum(axis=-1)


def sequential_halving_bound(
    horizons: ArrayLike, true_values: ArrayLike, sigma: float
) -> Array:
    """Return an upper bound on the error probability of sequential halving.

    Parameters
    ----------
    horizons
        A budget T of at least 1, or an array of them.
    true_values
        The mean reward of each arm. The best arm must be unique.
    sigma
        The sub-Gaussian scale σ of the noise: 0.5 for rewards in [0, 1].

    Returns
    -------
    :
        3L exp(-T / (32σ²LH₂)) for each budget T, where L is ⌈log₂ k⌉ and H₂ is the
        largest i / Δ² of the ith best arm. It may exceed 1. Budgets below kL give NaN.

    References
    ----------
    @thm-halving; @karnin2013almost.

    Examples
    --------
    >>> import bandits
    >>> bandits.sequential_halving_bound([2000], [0.3, 0.5], sigma=0.5).round(4)
    array([0.0202])
    """
    gaps = _compute_gaps(true_values) / validate_positive("sigma", sigma)
    T, k = validate_horizons(horizons), len(gaps) + 1
    phases = math.ceil(math.log2(k))
    hardness = (np.arange(2, k + 1) / gaps**2).max()
    bound = 3 * phases * np.exp(-T / (32 * phases * hardness))
    return bound * np.where(k * phases <= T, 1, np.nan)


def successive_elimination_bound(
    delta: float, true_values: ArrayLike, sigma: float
) -> int:
    """Return an upper bound on the sample complexity of successive elimination.

    Parameters
    ----------
    delta
        The agent's error probability, in (0, 1).
    true_values
        The mean reward of each arm. The best arm must be unique.
    sigma
        The sub-Gaussian scale σ of the noise: 0.5 for rewards in [0, 1].

    Returns
    -------
    :
        A number of pulls. With probability at least 1 - `delta` the agent stops by
        then, and recommends the best arm.

    References
    ----------
    @thm-elimination; @evendar2006action.

    Examples
    --------
    >>> import bandits
    >>> bandits.successive_elimination_bound(0.05, [0.3, 0.5], sigma=0.5)
    8432
    """
    gaps, delta = _compute_gaps(true_values), validate_probability("delta", delta)
    k, sigma = len(gaps) + 1, validate_positive("sigma", sigma)
    compute_radius = partial(elimination_radius, k=k, delta=delta, sigma=sigma)
    if 4 * compute_radius(_MAX_PULLS) > gaps[0]:
        raise ValueError(
            f"true_values must have a best arm that {_MAX_PULLS:.0e} pulls can "
            f"find, but it leads by {gaps[0]:g} with sigma = {sigma:g}"
        )
    pulls = [find_first_count(compute_radius, gap / 4) for gap in gaps]
    return pulls[0] + sum(pulls)  # the best arm is pulled as often as the runner-up


def optimal_weights(true_values: ArrayLike) -> Array:
    """Return the proportions of pulls that identify the best Bernoulli arm soonest.

    Parameters
    ----------
    true_values
        The mean of each Bernoulli arm. The best arm must be unique.

    Returns
    -------
    :
        A weight for each arm. They sum to 1.

    References
    ----------
    @thm-sample-complexity; @garivier2016optimal.

    Examples
    --------
    >>> import bandits
    >>> bandits.optimal_weights([0.5, 0.45, 0.43, 0.4]).round(3)
    array([0.417, 0.39 , 0.136, 0.057])
    """
    values = validate_probability_array("true_values", true_values)
    _compute_gaps(values)  # raises unless the best arm is unique
    second, best = np.sort(values)[-2:]
    if are_tied(second, best):
        raise ValueError(
            f"true_values must have a best arm that leads by a divergence of at least "
            f"{TIE_DIVERGENCE:g}, not {best} against {second}"
        )
    solver = WeightSolver(len(values))
    solver.solve(values, 1e-10)
    return solver.weights


def characteristic_time(true_values: ArrayLike) -> float:
    """Return T*, the constant in the lower bound on the sample complexity.

    An algorithm whose error probability is at most δ < 1/2 on every problem makes at
    least T* kl(δ, 1 - δ) pulls in expectation.

    Parameters
    ----------
    true_values
        The mean of each Bernoulli arm. The best arm must be unique.

    Returns
    -------
    :
        The characteristic time T*.

    References
    ----------
    @thm-sample-complexity; @garivier2016optimal.

    Examples
    --------
    >>> import bandits
    >>> round(bandits.characteristic_time([0.5, 0.45, 0.43, 0.4]))
    990
    """
    w, q = optimal_weights(true_values), np.asarray(true_values, dtype=float)
    b = q.argmax()
    suboptimal_arms = np.flatnonzero(q < q[b])
    return float(1 / min(compute_glr(q[b], w[b], q[a], w[a]) for a in suboptimal_arms))


def _compute_gaps(true_values: ArrayLike) -> Array:
    """The gaps of all arms but the one best, smallest first."""
    values = validate_array("true_values", true_values)
    gaps = np.sort(values.max() - values)[1:]
    if len(gaps) == 0 or gaps[0] == 0:
        raise ValueError(
            "true_values must hold two or more arms, of which just one is best, "
            f"not {reprlib.repr(values.tolist())}"
        )
    return gaps

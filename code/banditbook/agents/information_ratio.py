"""The information gain of a Bernoulli reward, and the policy of least ratio."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.validation import (
    Array,
    require_same_labels,
    validate_array,
    validate_number,
)

TIE_TOLERANCE = 1e-9  # relative; symmetric arms differ by rounding errors below this


def minimise_information_ratio(regrets: ArrayLike, gains: ArrayLike) -> Array:
    """Return the distribution over arms that has the least information ratio.

    The ratio of a distribution p is (p · regrets)² / (p · gains), or 0 if p · regrets
    is 0. Some minimiser uses at most two arms. Arms with the same regret and gain
    share their probability equally. If every gain is 0, the result is greedy.

    Parameters
    ----------
    regrets
        The posterior expected regret of each arm, at least 0.
    gains
        The information gain of each arm, at least 0, in the same order.

    Returns
    -------
    The probability of each arm.

    References
    ----------
    @lem-ids-two-arms; @russo2018learning.

    Examples
    --------
    >>> import bandits
    >>> bandits.minimise_information_ratio([0.1, 0.5, 0.6], [0.0, 0.3, 0.2])
    array([0.75, 0.25, 0.  ])
    """
    regret_array = validate_array("regrets", regrets)
    gain_array = validate_array("gains", gains)
    if len(regret_array) != len(gain_array):
        raise ValueError(
            "regrets and gains must have the same length, not "
            f"{len(regret_array)} and {len(gain_array)}"
        )
    require_same_labels(regrets=regrets, gains=gains)
    validate_number("regrets", regret_array.min(), low=0)
    validate_number("gains", gain_array.min(), low=0)
    return find_best_mixture(regret_array, gain_array)


def find_best_mixture(regrets: Array, gains: Array) -> Array:
    """Return the result of `minimise_information_ratio`, for validated arrays."""
    frontier = _find_pareto_frontier(regrets, gains)
    first = second = frontier[0]
    best_weight, best_root_ratio = 0.0, math.inf
    for i in range(len(frontier)):
        for j in range(i + 1, len(frontier)):
            a, b = frontier[i], frontier[j]
            extra_regret, extra_gain = regrets[b] - regrets[a], gains[b] - gains[a]
            weight = 1.0
            if extra_regret > 0:
                weight = regrets[a] / extra_regret - 2 * gains[a] / extra_gain
                weight = min(max(weight, 0.0), 1.0)
            regret = regrets[a] + weight * extra_regret
            gain = gains[a] + weight * extra_gain
            root_ratio = regret / math.sqrt(gain) if gain > 0 else 0.0
            if root_ratio < best_root_ratio:
                first, second, best_weight, best_root_ratio = a, b, weight, root_ratio
    first_shares = _share_among_ties(first, regrets, gains)
    second_shares = _share_among_ties(second, regrets, gains)
    return (1 - best_weight) * first_shares + best_weight * second_shares


def _find_pareto_frontier(regrets: Array, gains: Array) -> list[int]:
    """Return, by increasing regret, the arms whose gain exceeds all earlier gains."""
    order = np.argsort(regrets, kind="stable")
    frontier = [int(order[0])]
    for a in order:
        if gains[a] > gains[frontier[-1]]:
            frontier.append(int(a))
    return frontier


def _share_among_ties(arm: int, regrets: Array, gains: Array) -> Array:
    """Return the uniform distribution on arms with the regret and gain of `arm`."""
    has_same_regret = np.abs(regrets - regrets[arm]) <= TIE_TOLERANCE * regrets[arm]
    has_same_gain = np.abs(gains - gains[arm]) <= TIE_TOLERANCE * gains[arm]
    is_tied = has_same_regret & has_same_gain
    return is_tied / is_tied.sum()


def compute_gains(best_probabilities: Array, means: Array, covariances: Array) -> Array:
    """Return the mutual information between the best arm and each arm's reward.

    `covariances[b, a]` is the covariance of arm a's true value with the indicator that
    b is best. Dividing it by `best_probabilities[b]` gives the shift in a's mean.
    """
    gains = np.zeros(len(means))
    for b in range(len(best_probabilities)):
        probability = best_probabilities[b]
        if probability > 0:
            for a in range(len(means)):
                shift = covariances[b, a] / probability
                gains[a] += probability * _compute_shifted_kl(means[a], shift)
    return gains


def _compute_shifted_kl(mean: float, shift: float) -> float:
    """Return kl(mean + shift, mean), accurately even if `shift` is tiny."""
    if shift == 0 or not 0 < mean < 1:
        return 0.0
    divergence = 0.0
    if shift / mean > -1:
        divergence += (mean + shift) * math.log1p(shift / mean)
    if shift / (1 - mean) < 1:
        divergence += (1 - mean - shift) * math.log1p(-shift / (1 - mean))
    return max(divergence, 0.0)

"""Entropy, the information-ratio regret bound, and the limits of top-two sampling."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.allocation import compute_glr
from banditbook.theory.identification import optimal_weights
from banditbook.validation import (
    Array,
    validate_horizons,
    validate_number,
    validate_probability,
    validate_probability_array,
)


def compute_entropy(probabilities: ArrayLike) -> float:
    """Return the entropy of a distribution on finitely many values, in nats.

    Parameters
    ----------
    probabilities
        The probability of each value. They must add up to 1.

    Returns
    -------
    The sum of p ln(1/p), in which a probability of 0 contributes 0.

    References
    ----------
    @def-entropy; @shannon1948mathematical.

    Examples
    --------
    >>> import bandits
    >>> round(bandits.compute_entropy([0.5, 0.5, 0]), 4)
    0.6931
    """
    p = validate_probability_array("probabilities", probabilities)
    if abs(p.sum() - 1) > 1e-6:
        raise ValueError(f"probabilities must add up to 1, not {p.sum():g}")
    return abs(float(p[p > 0] @ np.log(p[p > 0])))


def compute_information_bound(
    horizons: ArrayLike, information_ratio: float, entropy: float
) -> Array:
    """Return the bound on Bayesian regret that an information ratio implies.

    It bounds the average over true values drawn from the prior, and not the regret on
    any one problem.

    Parameters
    ----------
    horizons
        A horizon T of at least 1, or an array of them.
    information_ratio
        A bound Γ on the policy's information ratio in every round. With rewards in
        [0, 1], k / 2 serves for Thompson sampling and information-directed sampling.
    entropy
        The prior entropy H of the best arm in nats, which is at most ln k.

    Returns
    -------
    sqrt(Γ H T) for each horizon T.

    References
    ----------
    @thm-information-regret; @russo2016information.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> bandits.compute_information_bound([100, 1000], 10 / 2, np.log(10)).round(1)
    array([ 33.9, 107.3])
    """
    ratio = validate_number("information_ratio", information_ratio, low=0)
    entropy = validate_number("entropy", entropy, low=0)
    return np.sqrt(ratio * entropy * validate_horizons(horizons))


def compute_top_two_allocation(
    true_values: ArrayLike, leader_probability: float = 0.5
) -> tuple[Array, float]:
    """Return the best allocation that gives the best arm a fixed share, and its time.

    Parameters
    ----------
    true_values
        The mean of each Bernoulli arm. The best arm must be unique.
    leader_probability
        The share β of the best arm, in (0, 1).

    Returns
    -------
    The share of each arm, and the characteristic time of that allocation, which is at
    least `characteristic_time(true_values)`.

    References
    ----------
    @eq-top-two-time and @prp-top-two-half; @russo2020simple.

    Examples
    --------
    >>> import bandits
    >>> weights, time = bandits.compute_top_two_allocation([0.5, 0.4, 0.4])
    >>> weights.round(3), round(time)
    (array([0.5 , 0.25, 0.25]), 297)
    """
    from scipy.optimize import brentq

    optimal_weights(true_values)  # refuses the problems that have no best allocation
    values = validate_probability_array("true_values", true_values)
    share = validate_probability("leader_probability", leader_probability)
    best, *rivals = np.argsort(-values)

    def compute_rate(arm: int, weight: float) -> float:
        return compute_glr(values[best], share, values[arm], weight) if weight else 0.0

    def find_weight(arm: int, rate: float) -> float:
        if compute_rate(arm, 1.0) <= rate:
            return 1.0
        return brentq(lambda w: compute_rate(arm, w) - rate, 0, 1, xtol=1e-15)

    def find_rival_weights(runner_up_weight: float) -> list[float]:
        rate = compute_rate(rivals[0], runner_up_weight)
        return [runner_up_weight, *(find_weight(arm, rate) for arm in rivals[1:])]

    weight = brentq(lambda w: share + sum(find_rival_weights(w)) - 1, 0, 1)
    weights = np.full(len(values), share)
    weights[rivals] = find_rival_weights(weight)
    return weights, float(1 / compute_rate(rivals[0], weight))

"""Lower confidence bounds for the mean of a variable that is never negative.

Neither needs an upper limit on the variable. `counts` holds the multiplicity of each
value, and `error_probability` is the probability that the bound exceeds the mean.
"""

import math
from functools import cache
from statistics import NormalDist

import numpy as np
from scipy.optimize import brentq

from banditbook.validation import Array

LOG_SEARCH_WIDTH = 30.0  # limits the search for a root, in the logarithm of its scale
BLOCK_SIZE = 1024  # values multiplied by all the betting fractions at once


def compute_bootstrap_bound(
    values: Array, counts: Array, error_probability: float
) -> float:
    """Return a quantile of the randomly reweighted mean, with one extra value of 0.

    This is Gaffke's bound. The extra value stands for outcomes too rare to be in the
    sample, and the random weights are uniform on the simplex (the Bayesian bootstrap).
    For values of 0 and 1 it is the Clopper-Pearson bound. Nothing is sampled: the
    quantile comes from Barndorff-Nielsen's saddlepoint approximation.
    """
    values, counts = np.append(values, 0), np.append(counts, 1)
    mean = counts @ values / counts.sum()
    if mean == 0:
        return 0.0
    values = values / mean
    z = -NormalDist().inv_cdf(error_probability)

    def compute_tilted_mean(log_shift: float) -> float:
        """Return the mean under weights proportional to 1 / (value + shift)."""
        weights = counts / (values + math.exp(log_shift))
        return weights @ values / weights.sum()

    @cache
    def compute_excess(log_shift: float) -> float:
        """Return the normal score of that mean's tail probability, minus z."""
        shift, tilted = math.exp(log_shift), compute_tilted_mean(log_shift)
        scores = (values - tilted) / (values + shift)
        log_ratios = np.log1p((values - tilted) / (tilted + shift))
        root = math.sqrt(2 * counts @ (log_ratios - scores))
        return root + math.log(math.sqrt(counts @ scores**2) / root) / root - z

    # The normal approximation puts the shift at spread / z. Bracket the root near that.
    log_spread = math.log(counts @ (values - 1) ** 2) / 2
    low = high = log_spread - math.log(max(z, 0.1))
    while compute_excess(high) > 0:
        low, high = high, high + 1
        if high > log_spread + 5:
            return float(mean)
    step = 0.5
    while compute_excess(low) <= 0:
        low, high, step = low - step, low, 2 * step
        if step > 2 * LOG_SEARCH_WIDTH:
            return 0.0
    log_shift = brentq(compute_excess, low, high, xtol=1e-5)
    return float(mean * compute_tilted_mean(log_shift))


def compute_betting_bound(
    values: Array, counts: Array, error_probability: float
) -> float:
    """Return the mean m at which the wealth from betting against m is 1 / probability.

    The wealth is the average of Π(1 - λ + λ Y / m) over λ = 1/2, 1/4, ..., down to
    about 1/n. The bound holds at every sample size, and for dependent observations.
    """
    values, inverse = np.unique(values, return_inverse=True)
    counts = np.bincount(inverse, counts).astype(float)
    mean = counts @ values / counts.sum()
    if mean == 0:
        return 0.0
    fractions = 0.5 ** np.arange(1, math.ceil(math.log2(max(counts.sum(), 2))) + 1)
    threshold = math.log(len(fractions) / error_probability)

    def compute_log_excess(log_ratio: float) -> float:
        returns = values / (mean * math.exp(log_ratio)) - 1
        log_wealth = np.zeros(len(fractions))
        for start in range(0, len(values), BLOCK_SIZE):
            block = slice(start, start + BLOCK_SIZE)
            log_wealth += np.log1p(fractions[:, None] * returns[block]) @ counts[block]
        return np.logaddexp.reduce(log_wealth) - threshold

    if compute_log_excess(-LOG_SEARCH_WIDTH) <= 0:
        return 0.0
    return mean * math.exp(brentq(compute_log_excess, -LOG_SEARCH_WIDTH, 0))

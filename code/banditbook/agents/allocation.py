"""The best proportions in which to sample Bernoulli arms, to identify the best."""

import math

import numpy as np

from banditbook.agents.ucb import bernoulli_kl
from banditbook.validation import Array

TIE_DIVERGENCE = 1e-9  # a smaller one is too near its rounding error to divide by


def compute_glr(p: float, n_p: float, q: float, n_q: float) -> float:
    """The GLR statistic against equal means, for averages of n_p and n_q samples."""
    pooled = (n_p * p + n_q * q) / (n_p + n_q)
    return n_p * bernoulli_kl(p, pooled) + n_q * bernoulli_kl(q, pooled)


def are_tied(p: float, q: float) -> bool:
    """Whether two Bernoulli values are equal, or too close to compute with."""
    if 2 * (p - q) * (p - q) >= TIE_DIVERGENCE:  # by Pinsker's inequality
        return False
    return p == q or min(bernoulli_kl(p, q), bernoulli_kl(q, p)) < TIE_DIVERGENCE


class WeightSolver:
    """The `weights` that maximise the smallest GLR statistic of the best arm.

    At the optimum every suboptimal arm has the same statistic, and the ratios
    kl(best, pooled) / kl(arm, pooled) add up to 1. Tied best arms share all the
    weight. The arrays are kept, as making them would cost more than filling them.
    """

    def __init__(self, k: int) -> None:
        self.k = k
        self.weights = np.zeros(k)
        self.x = np.zeros(k)  # each arm's weight over the best arm's
        self.gain, self.slope, self.ratio = np.zeros(k), np.zeros(k), np.zeros(k)

    def solve(self, values: Array, tolerance: float) -> None:
        """Set `weights`, improving them until none moves by a relative `tolerance`."""
        x, b = self.x, int(values.argmax())
        for a in range(self.k):
            x[a] = are_tied(values[a], values[b])
        if x.sum() == 1:
            self.initialise_weights(values, b)
            for _ in range(100):
                if self.improve_weights(values, b) < tolerance:
                    break
        total = 0.0
        for a in range(self.k):
            total += x[a]
        for a in range(self.k):
            self.weights[a] = x[a] / total

    def initialise_weights(self, values: Array, b: int) -> None:
        """Start from equal Gaussian statistics, with x = 1 for the runner-up."""
        closest = 1.0
        for a in range(self.k):
            if a != b:
                closest = min(closest, values[b] - values[a])
        for a in range(self.k):
            if a != b:
                gap = (values[b] - values[a]) / closest
                self.x[a] = 1 / (2 * gap * gap - 1)

    def improve_weights(self, values: Array, b: int) -> float:
        """Correct both conditions, by steps that are each exact for Gaussian arms.

        Returns the largest relative change.
        """
        x, gain, slope, ratio = self.x, self.gain, self.slope, self.ratio
        min_gain, total, change = math.inf, 0.0, 0.0
        for a in range(self.k):
            if a != b:
                pooled = (values[b] + x[a] * values[a]) / (1 + x[a])
                best_kl = bernoulli_kl(values[b], pooled)
                slope[a] = bernoulli_kl(values[a], pooled)  # of the gain, in x
                gain[a], ratio[a] = best_kl + x[a] * slope[a], best_kl / slope[a]
                min_gain = min(min_gain, gain[a])
        for a in range(self.k):
            if a != b:
                # Newton's step towards min_gain, for 1 / gain against 1 / x.
                excess = (gain[a] / min_gain - 1) * gain[a] / (x[a] * slope[a])
                x[a] /= 1 + excess
                total += ratio[a] / ((1 + excess) * (1 + excess))
                change = max(change, excess)
        scale = math.sqrt(total)  # as the ratios grow like x²
        for a in range(self.k):
            if a != b:
                x[a] /= scale
        return max(change, abs(scale - 1))

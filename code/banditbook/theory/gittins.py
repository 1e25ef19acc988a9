"""The Gittins index of a Bernoulli arm, by calibration against a fixed charge."""

import math
from collections.abc import Iterator

import numpy as np

from banditbook.validation import (
    Array,
    validate_integer,
    validate_number,
    validate_positive,
)

MAX_PULLS = 1000
# A state is solved only if its mean is within this / sqrt(count) of a charge, which
# is at least three standard deviations. The others change an index by about 1e-8.
BAND_RADIUS = 1.5
BATCH_SIZE = 100  # charges tried at once: few enough to stay in the cache


def gittins_index(alpha: float, beta: float, discount: float) -> float:
    """Return the Gittins index of a Bernoulli arm whose mean is Beta(alpha, beta).

    Parameters
    ----------
    alpha
        The first parameter of the posterior; positive.
    beta
        The second parameter of the posterior; positive.
    discount
        The discount factor, in [0, 0.999]. The work grows as 1 / (1 - discount)², and
        takes seconds at the limit.

    Returns
    -------
    :
        The charge for each pull at which the arm is just worth trying, to within 1e-7.
        It is on the scale of one reward.

    References
    ----------
    @thm-gittins; @gittins1979bandit.

    Examples
    --------
    >>> import bandits
    >>> round(bandits.gittins_index(1, 1, discount=0.9), 4)
    0.7029
    """
    alpha, beta = validate_positive("alpha", alpha), validate_positive("beta", beta)
    discount = validate_number("discount", discount, 0, 0.999)
    charge = alpha / (alpha + beta)
    for error in 1e-1, 1e-7:  # a shallow search gives the deep one a close start
        depth, step = _compute_depth(discount, error), math.inf
        while step > error / 100:  # Newton's method, which converges from below
            for n, _, profit, duration in _solve_stopping_problem(
                alpha, beta, discount, depth, np.array([charge])
            ):
                if n == 0:
                    step = (profit / duration).item()
            charge += step
    return charge


def gittins_table(
    discount: float, pulls: int, alpha: float = 1.0, beta: float = 1.0
) -> Array:
    """Return the Gittins indices of a Bernoulli arm, for a `GittinsAgent`.

    A few hundred pulls take a second or two; the limits of both `discount` and `pulls`
    take longer.

    Parameters
    ----------
    discount
        The discount factor, in [0, 0.99].
    pulls
        The largest number of pulls to cover, from 0 to 1,000.
    alpha
        The first parameter of the Beta prior; positive.
    beta
        The second parameter of the Beta prior; positive.

    Returns
    -------
    :
        A table whose entry [s, f] is the index after s successes and f failures, to
        about 1e-4, or NaN if s + f exceeds `pulls`. It is read-only, so that agents can
        share it.

    References
    ----------
    @thm-gittins; @gittins1979bandit.

    Examples
    --------
    >>> import bandits
    >>> bandits.gittins_table(0.9, pulls=1).round(2)
    array([[0.7, 0.5],
           [0.8, nan]])
    """
    alpha, beta = validate_positive("alpha", alpha), validate_positive("beta", beta)
    discount = validate_number("discount", discount, 0, 0.99)
    pulls = validate_integer("pulls", pulls, 0, MAX_PULLS)
    # Charges lie closer together near 0 and 1, as posteriors are narrower there.
    span = alpha / (alpha + beta + pulls), gittins_index(alpha + pulls, beta, discount)
    low, high = np.arcsin(np.sqrt(span))
    charges = np.sin(np.linspace(low, high, 20 * (30 + pulls // 8))) ** 2
    depth = pulls + _compute_depth(discount, 1e-4)
    table = np.full((pulls + 1, pulls + 1), np.nan)
    for batch in np.array_split(charges, len(charges) // BATCH_SIZE):
        for n, s, profit, duration in _solve_stopping_problem(
            alpha, beta, discount, depth, batch
        ):
            if n <= pulls:
                # A Newton step from any charge ends at or below the index.
                best = (batch + profit / duration).max(axis=1)
                table[s, n - s] = np.fmax(table[s, n - s], best)
    table.flags.writeable = False
    return table


def _solve_stopping_problem(
    alpha: float, beta: float, discount: float, depth: int, charges: Array
) -> Iterator[tuple[int, np.ndarray, Array, Array]]:
    """After n pulls: the value of pulling once more, then stopping when it is best.

    Yields n, and the numbers of successes that put the mean near the increasing
    `charges`. For each of those and each charge, `profit` is the expected reward less
    charges and `duration` the expected number of pulls, both discounted.
    """
    # Row s holds the value of the best decision after s successes, as `n` descends.
    profits, durations = np.zeros((2, depth + 1, len(charges)))
    low, high = 0, 0  # the rows that the last step has computed
    for n in reversed(range(depth)):
        count = alpha + beta + n
        radius = BAND_RADIUS * math.sqrt(count + 1) + 1
        last_low, last_high = low, high
        low = min(max(int(charges[0] * count - alpha - radius), 0), n)
        high = min(max(int(charges[-1] * count - alpha + radius), 0), n) + 1
        # Below the band the arm is abandoned. Above it, as at the full depth, the arm
        # is pulled for ever, which is worth its mean in each round.
        profits[low:last_low] = durations[low:last_low] = 0
        for s in range(max(low, last_high), high + 1):
            profit = ((alpha + s) / (count + 1) - charges) / (1 - discount)
            profits[s], durations[s] = profit.clip(0), (profit > 0) / (1 - discount)
        successes = np.arange(low, high)
        p = (alpha + successes[:, None]) / count
        success, failure = discount * p, discount * (1 - p)
        same, more = slice(low, high), slice(low + 1, high + 1)
        profit = p - charges + success * profits[more] + failure * profits[same]
        duration = 1 + success * durations[more] + failure * durations[same]
        yield n, successes, profit, duration
        continues = profit > 0
        profits[same], durations[same] = profit * continues, duration * continues


def _compute_depth(discount: float, error: float) -> int:
    """A depth past which learning could raise an index by at most `error`.

    After d pulls a posterior's standard deviation is below 1 / 2√d, and knowing the
    true value would add at most half of that to the profit of each later round.
    """
    depth = 1
    while discount**depth / (1 - discount) > 4 * math.sqrt(depth) * error:
        depth += 1
    return depth

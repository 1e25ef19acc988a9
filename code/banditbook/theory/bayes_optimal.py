"""The best possible play on two Bernoulli arms, by backward induction."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bayesian import table_position, table_shape
from banditbook.validation import (
    Array,
    validate_integer,
    validate_per_arm,
    validate_positive,
)

MAX_HORIZON = 400  # about 10^9 states: the work grows as the fourth power
TIE_TOLERANCE = 1e-11  # values that differ by less may differ by rounding alone


def bayes_optimal_value(
    horizon: int, alpha: ArrayLike = 1.0, beta: ArrayLike = 1.0
) -> float:
    """Return the most successes that any policy can expect from two Bernoulli arms.

    The true values are independent, each with a Beta prior.

    Parameters
    ----------
    horizon
        The number of rounds, from 1 to 400.
    alpha
        The first parameter of the Beta prior: a positive number, or one for each arm.
    beta
        The second parameter of the Beta prior, given in the same way.

    Returns
    -------
    :
        The expected total reward of the Bayes-optimal policy.

    References
    ----------
    @thm-bayes-bellman; @bellman1956problem.

    Examples
    --------
    >>> import bandits
    >>> round(bandits.bayes_optimal_value(2), 4)
    1.0833
    """
    horizon, alpha, beta = _validate_arguments(horizon, alpha, beta)
    for t, _, first, second in _backward_induction(horizon, alpha, beta):
        if t == 0:
            value = max(first.item(), second.item())
    return value


def bayes_optimal_table(
    horizon: int, alpha: ArrayLike = 1.0, beta: ArrayLike = 1.0
) -> np.ndarray:
    """Return the policy that earns `bayes_optimal_value`, for a `BayesOptimalAgent`.

    Every state is checked against its threshold, and an `ArithmeticError` is raised if
    one differs.

    Parameters
    ----------
    horizon
        The number of rounds, from 1 to 400.
    alpha
        The first parameter of the Beta prior: a positive number, or one for each arm.
    beta
        The second parameter of the Beta prior, given in the same way.

    Returns
    -------
    :
        The fewest successes with which an arm is an optimal choice, for each round and
        each record of the other arm. That is 5 MB at horizon 200. The table is
        read-only, so that agents can share it.

    References
    ----------
    @thm-bayes-bellman; @bellman1956problem.

    Examples
    --------
    >>> import bandits
    >>> bandits.bayes_optimal_table(10).shape
    (2, 220)
    """
    horizon, alpha, beta = _validate_arguments(horizon, alpha, beta)
    table = np.zeros(table_shape(horizon), np.int16)
    for t, n, first, second in _backward_induction(horizon, alpha, beta):
        advantage = first - second
        # In each mask, rows count arm a's successes and columns the other arm's.
        masks = advantage < -TIE_TOLERANCE, advantage.T > TIE_TOLERANCE
        for a, is_suboptimal in enumerate(masks):
            other_pulls = t - n if a == 0 else n
            if np.any(is_suboptimal[1:] > is_suboptimal[:-1]):
                raise ArithmeticError(
                    f"with alpha={alpha} and beta={beta}, no threshold describes "
                    f"the optimal choices after {t} rounds"
                )
            start = table_position(t, other_pulls, 0)
            table[a, start : start + other_pulls + 1] = is_suboptimal.sum(axis=0)
    table.flags.writeable = False
    return table


def _backward_induction(
    horizon: int, alpha: Array, beta: Array
) -> Iterator[tuple[int, int, Array, Array]]:
    """After t rounds, n of them on arm 0: the value of pulling each arm next.

    Entry [i, j] is for i successes on arm 0 and j on arm 1.
    """
    means = [
        [(a + np.arange(n + 1)) / (a + b + n) for n in range(horizon)]
        for a, b in zip(alpha, beta, strict=True)
    ]
    # With equal priors, swapping the arms transposes the values and halves the work.
    is_symmetric = alpha[0] == alpha[1] and beta[0] == beta[1]
    V = [np.zeros((n + 1, horizon - n + 1)) for n in range(horizon + 1)]
    for t in reversed(range(horizon)):
        for n in range(t // 2 + 1 if is_symmetric else t + 1):
            first = _compute_pull_value(
                means[0][n][:, None], V[n + 1][1:], V[n + 1][:-1]
            )
            second = _compute_pull_value(means[1][t - n], V[n][:, 1:], V[n][:, :-1])
            V[n] = np.maximum(first, second)
            yield t, n, first, second
            if is_symmetric and n < t - n:
                yield t, t - n, second.T, first.T
        if is_symmetric and t % 2 == 1:  # the one mirrored entry that round t - 1 reads
            V[t // 2 + 1] = V[t // 2].T


def _compute_pull_value(p: Array, after_success: Array, after_failure: Array) -> Array:
    """The expected reward of a pull that succeeds with probability p, and all after."""
    return after_failure + p * (1 + after_success - after_failure)


def _validate_arguments(
    horizon: int, alpha: ArrayLike, beta: ArrayLike
) -> tuple[int, Array, Array]:
    return (
        validate_integer("horizon", horizon, high=MAX_HORIZON),
        validate_per_arm("alpha", alpha, 2, validate_positive),
        validate_per_arm("beta", beta, 2, validate_positive),
    )

"""Upper and lower bounds on the regret of duelling bandits."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.dueling import compute_duel_radius
from banditbook.agents.ucb import bernoulli_kl
from banditbook.environments.dueling import (
    get_condorcet_winner,
    validate_preference_matrix,
)
from banditbook.theory.search import find_first_count
from banditbook.validation import Array, validate_probability


def compute_dueling_elimination_bound(
    preference_matrix: ArrayLike, delta: float
) -> float:
    """Return a high-probability bound on the regret of `DuelingEliminationAgent`.

    Parameters
    ----------
    preference_matrix
        Entry (a, b) is the probability that a beats b. It needs a Condorcet winner.
    delta
        The agent's failure probability, in (0, 1).

    Returns
    -------
    :
        The sum over pairs of min(n_a, n_b) (Δ_a + Δ_b) / 2, where n_a is the least
        number of duels whose radius is at most Δ_a / 2. With probability at least
        1 - `delta`, the pseudo-regret never exceeds it.

    References
    ----------
    @thm-duel-elimination.

    Examples
    --------
    >>> import bandits
    >>> matrix = bandits.load_preference_matrix("cyclic")
    >>> round(bandits.compute_dueling_elimination_bound(matrix, 0.01), -2)
    2100.0
    """
    matrix = validate_preference_matrix(preference_matrix)
    delta = validate_probability("delta", delta)
    gaps = np.sort(0.5 - matrix[:, get_condorcet_winner(matrix)])
    compute_radius = partial(compute_duel_radius, k=len(gaps), delta=delta)
    bound = 0.0
    for a in range(1, len(gaps)):  # of a pair, the arm with the larger gap has less n
        duel_count = find_first_count(compute_radius, gaps[a] / 2)
        bound += duel_count * (gaps[a] + gaps[:a]).sum() / 2
    return float(bound)


def compute_dueling_lower_constant(preference_matrix: ArrayLike) -> float:
    """Return the least possible limit of regret / ln T for a consistent duelling agent.

    Parameters
    ----------
    preference_matrix
        Entry (a, b) is the probability that a beats b. It needs a Condorcet winner.

    Returns
    -------
    :
        The sum, over the arms a other than the winner, of the least
        (Δ_a + Δ_b) / (2 kl(P(a, b), 1/2)) among the arms b that beat a.

    References
    ----------
    @thm-duel-lower; @komiyama2015regret.

    Examples
    --------
    >>> import bandits
    >>> matrix = bandits.load_preference_matrix("six-rankers")
    >>> round(bandits.compute_dueling_lower_constant(matrix), 3)
    20.735
    """
    costs, _ = _compute_evidence_costs(preference_matrix)
    return float(costs.min(axis=1).sum())


def compute_rmed_constant(preference_matrix: ArrayLike) -> float:
    """Return the coefficient of ln T in the upper bound on the regret of `RMEDAgent`.

    Parameters
    ----------
    preference_matrix
        Entry (a, b) is the probability that a beats b. It needs a Condorcet winner.

    Returns
    -------
    :
        The sum of Δ_a / (2 kl(1/2 - Δ_a, 1/2)) over the arms other than the winner.

    References
    ----------
    @thm-rmed; @komiyama2015regret.

    Examples
    --------
    >>> import bandits
    >>> matrix = bandits.load_preference_matrix("cyclic")
    >>> round(bandits.compute_rmed_constant(matrix), 2)
    7.45
    """
    costs, winner = _compute_evidence_costs(preference_matrix)
    return float(costs[:, winner].sum())


def _compute_evidence_costs(preference_matrix: ArrayLike) -> tuple[Array, int]:
    """Return the regret per unit of evidence against a from opponent b; and the winner.

    The cost is infinite unless b beats a, and 0 throughout the winner's row.
    """
    matrix = validate_preference_matrix(preference_matrix)
    winner = get_condorcet_winner(matrix)
    gaps = 0.5 - matrix[:, winner]
    costs = np.full(matrix.shape, np.inf)
    for a, b in np.argwhere(matrix < 0.5):
        if divergence := bernoulli_kl(matrix[a, b], 0.5):
            costs[a, b] = (gaps[a] + gaps[b]) / (2 * divergence)
    costs[winner] = 0
    return costs, winner

"""Bayesian agents for Bernoulli arms whose true values are one row of a known table."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.base import Agent
from banditbook.agents.information_ratio import compute_gains, find_best_mixture
from banditbook.environments.base import Bandit
from banditbook.validation import (
    Array,
    require_binary,
    require_same_labels,
    validate_array,
    validate_probability_array,
)


class FinitePriorAgent(Agent):
    """Keep the posterior over finitely many hypotheses about the true values.

    Rewards must be 0 or 1. A subclass writes `select_action`.

    Parameters
    ----------
    bandit
        The bandit to play.
    table
        A row for each hypothesis, holding the true value of each arm, in [0, 1]. If
        several arms are best in a row, the first counts as the best.
    rng
        The source of all its random numbers.
    prior
        A non-negative weight for each row, in order. By default they are equal.

    Attributes
    ----------
    posterior
        The probability of each hypothesis.
    best_arms
        The best arm under each hypothesis.

    References
    ----------
    @sec-information-catalogue.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> table = [[0.2, 0.5], [0.6, 0.5]]
    >>> bandit = bandits.BernoulliBandit(table[0], rng)
    >>> agent = bandits.FinitePriorAgent(bandit, table, rng)
    >>> agent.update(0, 1.0)
    >>> agent.posterior
    array([0.25, 0.75])
    """

    def __init__(
        self,
        bandit: Bandit,
        table: ArrayLike,
        rng: np.random.Generator,
        prior: ArrayLike | None = None,
    ) -> None:
        super().__init__(bandit, rng)
        self.table = validate_probability_array("table", table, ndim=2)
        if self.table.shape[1] != self.k:
            raise ValueError(
                f"table must have a column for each of the {self.k} arms, "
                f"not shape {self.table.shape}"
            )
        self.best_arms = self.table.argmax(axis=1)
        self.posterior = _validate_prior(prior, table, len(self.table))
        self.log_weights = _compute_logarithms(self.posterior)

    def update(self, action: int, reward: float) -> None:
        """Apply Bayes' rule, in logarithms so that no weight underflows.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid. It must be possible under some hypothesis.
        """
        require_binary(action, reward, self.k)
        values = self.table[:, action]
        likelihoods = reward * values + (1 - reward) * (1 - values)
        log_weights = self.log_weights + _compute_logarithms(likelihoods)
        if log_weights.max() == -np.inf:
            raise ValueError(
                f"reward {reward} of arm {action} is impossible under every remaining "
                f"row of the table given to {type(self).__name__}"
            )
        self.log_weights[:] = log_weights - log_weights.max()
        weights = np.exp(self.log_weights)
        self.posterior[:] = weights / weights.sum()

    def compute_best_probabilities(self) -> Array:
        """Add up the posterior by best arm.

        Returns
        -------
        The posterior probability that each arm is the best.
        """
        probabilities = np.zeros(self.k)
        for row in range(len(self.table)):
            probabilities[self.best_arms[row]] += self.posterior[row]
        return probabilities

    def compute_regrets_and_gains(self) -> tuple[Array, Array]:
        """Sum over the hypotheses.

        Returns
        -------
        Each arm's expected regret, and each arm's information gain in nats.
        """
        means = self.posterior @ self.table
        regrets, covariances = np.zeros(self.k), np.zeros((self.k, self.k))
        for row in np.flatnonzero(self.posterior):
            values, best = self.table[row], self.best_arms[row]
            regrets += self.posterior[row] * (values[best] - values)
            covariances[best] += self.posterior[row] * (values - means)
        gains = compute_gains(self.compute_best_probabilities(), means, covariances)
        return regrets, gains


class FiniteThompsonAgent(FinitePriorAgent):
    """Thompson sampling with a prior on finitely many hypotheses.

    Parameters
    ----------
    bandit, table, rng, prior
        As for `FinitePriorAgent`.

    Attributes
    ----------
    posterior, best_arms
        As for `FinitePriorAgent`.

    References
    ----------
    @thm-thompson-information-ratio; @russo2016information.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> table = bandits.build_catalogue_table(4)
    >>> bandit = bandits.BernoulliBandit(table[0], rng)
    >>> bandits.FiniteThompsonAgent(bandit, table, rng).probabilities()
    array([0.25, 0.25, 0.25, 0.25, 0.  , 0.  , 0.  , 0.  ])
    """

    def probabilities(self) -> Array:
        """Match the posterior of the best arm.

        Returns
        -------
        The probability of playing each arm in the coming round.
        """
        return self.compute_best_probabilities()

    def select_action(self) -> int:
        """Draw a hypothesis from the posterior, and play its best arm.

        Returns
        -------
        An arm, in 0..k-1.
        """
        row = self.rng.choice(len(self.table), p=self.posterior)
        return int(self.best_arms[row])


class FiniteIDSAgent(FinitePriorAgent):
    """Information-directed sampling with a prior on finitely many hypotheses.

    Parameters
    ----------
    bandit, table, rng, prior
        As for `FinitePriorAgent`.

    Attributes
    ----------
    posterior, best_arms
        As for `FinitePriorAgent`.

    References
    ----------
    @alg-ids and @cor-ids-regret; @russo2018learning.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> table = bandits.build_catalogue_table(32)
    >>> bandit = bandits.BernoulliBandit(table[0], rng)
    >>> bandits.FiniteIDSAgent(bandit, table, rng).select_action() >= 32  # a category
    True
    """

    def probabilities(self) -> Array:
        """Find the distribution over arms with the least information ratio.

        Returns
        -------
        The probability of playing each arm in the coming round.
        """
        regrets, gains = self.compute_regrets_and_gains()
        return find_best_mixture(regrets, gains)

    def select_action(self) -> int:
        """Draw an arm from that distribution.

        Returns
        -------
        An arm, in 0..k-1.
        """
        return int(self.rng.choice(self.k, p=self.probabilities()))


def _compute_logarithms(values: Array) -> Array:
    """Return ln(values), with -inf for 0 and no warning."""
    return np.where(values > 0, np.log(np.where(values > 0, values, 1.0)), -np.inf)


def _validate_prior(prior: ArrayLike | None, table: ArrayLike, row_count: int) -> Array:
    """Return `prior` as `row_count` probabilities that add up to 1."""
    weights = np.ones(row_count) if prior is None else validate_array("prior", prior)
    if len(weights) != row_count or weights.min() < 0 or weights.max() == 0:
        raise ValueError(
            f"prior must hold {row_count} non-negative weights, one for each row of "
            f"table and not all 0, not {weights}"
        )
    require_same_labels(table=table, prior=prior)
    weights /= weights.max()
    return weights / weights.sum()

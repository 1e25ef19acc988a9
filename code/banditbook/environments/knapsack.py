"""Bandits with knapsacks: each pull has a cost, and the budget is limited."""

from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit
from banditbook.validation import (
    Array,
    require_arm,
    require_same_labels,
    validate_array,
    validate_integer,
    validate_number,
    validate_probability_array,
)


class KnapsackBandit(Bandit):
    """Each pull has a Bernoulli reward and a Bernoulli cost, paid from a budget.

    Play ends after `horizon` rounds, or as soon as less than 1 is left, so the budget
    is never exceeded. The regret is measured against `compute_best_mixture`, which
    earns `benchmark` in each round. An agent that spends early is ahead of that for a
    time, so compare regrets at the horizon.

    Parameters
    ----------
    true_values
        The mean reward of each arm, in [0, 1].
    mean_costs
        The mean cost of each arm, in [0, 1].
    budget
        The total that may be spent, at least 1.
    horizon
        The largest number of rounds. Pass the same number to `simulate` as `steps`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    best_mixture
        The fraction of the rounds that the linear programme gives to each arm.
    benchmark
        The mean reward of that mixture in one round.
    spent
        The total cost so far.
    is_exhausted
        Whether play has ended.

    References
    ----------
    @thm-knapsack-benchmark; @badanidiyuru2018bandits.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.KnapsackBandit([0.5, 1], [0, 1], 25, 100, rng)
    >>> bandit.benchmark, bandit.pull(1).tolist(), bandit.spent
    (0.625, [1.0, 1.0], 1.0)
    """

    is_stationary = True

    def __init__(
        self,
        true_values: ArrayLike,
        mean_costs: ArrayLike,
        budget: float,
        horizon: int,
        rng: np.random.Generator,
    ) -> None:
        require_same_labels(true_values=true_values, mean_costs=mean_costs)
        super().__init__(validate_probability_array("true_values", true_values), rng)
        self.mean_costs = validate_probability_array("mean_costs", mean_costs)
        self.budget = validate_number("budget", budget, low=1)
        self.horizon = validate_integer("horizon", horizon)
        self.best_mixture = compute_best_mixture(
            self.true_values, self.mean_costs, self.budget / self.horizon
        )
        self.benchmark = float((self.best_mixture * self.true_values).sum())
        self.feedback_length = 2
        self.is_exhausted = False
        self.spent = 0.0
        self.t = 0

    def draw_outcome(self, action: int) -> tuple[float, float]:
        """Draw a reward and a cost. Override this for other distributions on [0, 1].

        Parameters
        ----------
        action
            An arm, in 0..k-1.

        Returns
        -------
        :
            The reward and the cost.
        """
        reward = self.rng.random() < self.true_values[action]
        return float(reward), float(self.rng.random() < self.mean_costs[action])

    def pull(self, action: int) -> Array:
        """Play one round, and pay its cost from the budget.

        Parameters
        ----------
        action
            The arm to pull, in 0..k-1.

        Returns
        -------
        :
            An array of the reward and the cost.
        """
        require_arm(action, self.k)
        if self.is_exhausted:
            raise ValueError(
                f"no arm can be pulled once is_exhausted is True: {self.spent} is "
                f"spent of budget={self.budget}, with horizon={self.horizon}"
            )
        reward, cost = self.draw_outcome(action)
        self.t += 1
        self.spent += cost
        self.is_exhausted = self.t == self.horizon or self.budget - self.spent < 1
        return np.array([reward, cost])

    def compute_reward(self, action: int, feedback: np.ndarray) -> float:
        """Return the reward, which is the first entry of the feedback.

        Parameters
        ----------
        action
            The arm that was pulled.
        feedback
            The array that `pull` returned.

        Returns
        -------
        :
            The reward.
        """
        return feedback[0]

    def gap(self, action: int) -> float:
        """Return the benchmark minus the arm's mean reward, which can be negative.

        Parameters
        ----------
        action
            An arm, in 0..k-1.

        Returns
        -------
        :
            What a pull of the arm adds to the pseudo-regret.
        """
        return self.benchmark - self.true_values[action]

    def is_best(self, action: int, gap: float) -> bool:
        """Return whether the arm is part of `best_mixture`.

        Parameters
        ----------
        action
            An arm, in 0..k-1.
        gap
            The arm's gap, which is not used.

        Returns
        -------
        :
            Whether the mixture gives the arm a positive fraction of the rounds.
        """
        return self.best_mixture[action] > 0

    def get_idle_gap(self) -> float:
        """Count one round after play has ended, and return its pseudo-regret.

        Returns
        -------
        :
            The benchmark up to the horizon, and 0 after it.
        """
        self.t += 1
        return self.benchmark if self.t <= self.horizon else 0.0


class RoutingBandit(KnapsackBandit):
    """Route each input to one of k models, given a table of their results and costs.

    Each round draws a row uniformly, with replacement. The agent sees only the reward
    and the cost of the model that it chose.

    Parameters
    ----------
    rewards
        A row for each input and a column for each model, in [0, 1]; for a classifier,
        whether it is right.
    costs
        A table of the same shape, or one number for each model, in [0, 1]. Use the
        largest cost as the unit, for the budget too.
    budget
        The total that may be spent, at least 1.
    horizon
        The largest number of rounds. Pass the same number to `simulate` as `steps`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    true_values, mean_costs
        The means of the columns of `rewards` and of `costs`.
    best_mixture, benchmark, spent, is_exhausted
        As for `KnapsackBandit`.

    References
    ----------
    @sec-routing.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> is_correct = [[True, True], [False, True]]
    >>> rng = np.random.default_rng(0)
    >>> bandits.RoutingBandit(is_correct, [0.2, 1], 60, 100, rng).best_mixture.round(2)
    array([0.5, 0.5])
    """

    is_stationary = True

    def __init__(
        self,
        rewards: ArrayLike,
        costs: ArrayLike,
        budget: float,
        horizon: int,
        rng: np.random.Generator,
    ) -> None:
        for axis in -1, -2:  # the arms, then the rows
            require_same_labels(axis, rewards=rewards, costs=costs)
        self.rewards = validate_probability_array("rewards", rewards, ndim=2)
        table = validate_array("costs", costs, ndim=2 if np.ndim(costs) == 2 else 1)
        if table.shape not in (self.rewards.shape, self.rewards.shape[1:]):
            raise ValueError(
                f"costs must have shape {self.rewards.shape}, like rewards, or "
                f"{self.rewards.shape[1:]}, not {table.shape}"
            )
        if table.min() < 0 or table.max() > 1:
            raise ValueError(
                f"costs must be in [0, 1], not from {table.min():g} to "
                f"{table.max():g}; divide costs and budget by the largest cost"
            )
        self.costs = np.broadcast_to(table, self.rewards.shape).copy()
        means = self.rewards.mean(axis=0), self.costs.mean(axis=0)
        super().__init__(*means, budget, horizon, rng)

    def draw_outcome(self, action: int) -> tuple[float, float]:
        """Draw an input, and return the model's reward and cost on it.

        Parameters
        ----------
        action
            The model, in 0..k-1.

        Returns
        -------
        :
            The reward and the cost.
        """
        row = self.rng.integers(len(self.rewards))
        return self.rewards[row, action], self.costs[row, action]


def compute_best_mixture(
    true_values: ArrayLike, mean_costs: ArrayLike, budget_per_round: float
) -> Array:
    """Return the mixture of arms that earns most within a budget for each round.

    Parameters
    ----------
    true_values
        The mean reward of each arm.
    mean_costs
        The mean cost of each arm, at least 0.
    budget_per_round
        The budget divided by the horizon, at least 0.

    Returns
    -------
    :
        Fractions p of the rounds that maximise `p @ true_values`, subject to
        `p @ mean_costs <= budget_per_round` and `p.sum() <= 1`. At most two are
        positive. If they add up to less than 1, the other rounds are idle.

    References
    ----------
    @thm-knapsack-benchmark.

    Examples
    --------
    >>> import bandits
    >>> bandits.compute_best_mixture([0.5, 0.6, 0.9], [0.1, 0.5, 0.9], 0.5).round(2)
    array([0.5, 0. , 0.5])
    """
    require_same_labels(true_values=true_values, mean_costs=mean_costs)
    values = validate_array("true_values", true_values)
    costs = validate_array("mean_costs", mean_costs)
    validate_number("mean_costs", costs.min(), low=0)
    if len(costs) != len(values):
        raise ValueError(
            f"mean_costs must have one entry for each of the {len(values)} arms, "
            f"not {len(costs)}"
        )
    rho = validate_number("budget_per_round", budget_per_round, low=0)
    values, costs = np.append(values, 0.0), np.append(costs, 0.0)  # the idle arm
    frontier = _find_frontier(values, costs)
    mixture = np.zeros(len(values))
    for a, b in pairwise(frontier):
        if rho < costs[b]:
            mixture[b] = (rho - costs[a]) / (costs[b] - costs[a])
            mixture[a] = 1 - mixture[b]
            return mixture[:-1]
    mixture[frontier[-1]] = 1
    return mixture[:-1]


def _find_frontier(values: Array, costs: Array) -> list[int]:
    """Return the vertices of the rising part of the upper convex hull, by cost."""
    frontier: list[int] = []
    for arm in np.lexsort((-values, costs)).tolist():
        if frontier and values[arm] <= values[frontier[-1]]:
            continue
        while len(frontier) > 1:
            a, b = frontier[-2:]
            slope = (values[arm] - values[a]) / (costs[arm] - costs[a])
            if values[b] > values[a] + slope * (costs[b] - costs[a]):
                break
            frontier.pop()
        frontier.append(arm)
    return frontier

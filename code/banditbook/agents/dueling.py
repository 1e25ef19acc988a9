"""Agents that learn from duels between pairs of arms."""

import math
from typing import Any

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent
from banditbook.agents.ucb import bernoulli_kl
from banditbook.environments.base import Bandit
from banditbook.environments.dueling import require_pair
from banditbook.validation import require_unit, validate_number, validate_probability


class DuelingAgent(Agent):
    """Keep the record of every pair. A subclass writes `select_action`.

    Parameters
    ----------
    bandit
        A `DuelingBandit`, or another bandit whose actions are pairs of arms and whose
        reward is the first arm's result: 1 for a win, 0 for a loss, 0.5 for a draw.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    wins
        Entry (a, b) is the number of duels that a has won against b.
    N
        Entry (a, b) is the number of duels between a and b, in either order.
    Q
        `wins / N`, or 1/2 where N is 0. An arm's duels with itself are not recorded.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> class UniformDuelAgent(bandits.DuelingAgent):
    ...     def select_action(self):
    ...         return self.rng.permutation(self.k)[:2]
    >>> rng = np.random.default_rng(0)
    >>> agent = UniformDuelAgent(bandits.DuelingBandit([[0.5, 1], [0, 0.5]], rng), rng)
    >>> rewards = agent.run(10)
    >>> agent.wins.tolist()
    [[0.0, 10.0], [0.0, 0.0]]
    """

    def __init__(self, bandit: Bandit, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        has_pairs = getattr(bandit, "action_length", None) == 2
        require_bandit(
            self,
            bandit,
            has_pairs and not hasattr(bandit, "feedback_length"),
            "a bandit that holds duels between pairs of arms, such as DuelingBandit",
        )
        self.wins = np.zeros((self.k, self.k))
        self.N = np.zeros((self.k, self.k), dtype=int)
        self.Q = np.full((self.k, self.k), 0.5)

    def update(self, action: Any, reward: float) -> None:
        """Record the result of a duel, for both of its arms.

        Parameters
        ----------
        action
            The two arms.
        reward
            1 if the first arm won, 0 if it lost, and 0.5 for a draw.
        """
        require_pair(action, self.k)
        require_unit(action[0], reward, self.k)
        a, b = action[0], action[1]
        if a != b:
            self.wins[a, b] += reward
            self.wins[b, a] += 1 - reward
            self.N[a, b] += 1
            self.N[b, a] += 1
            self.Q[a, b] = self.wins[a, b] / self.N[a, b]
            self.Q[b, a] = self.wins[b, a] / self.N[a, b]


class DuelingEliminationAgent(DuelingAgent):
    """Duel the surviving arms in turn, and remove any that is significantly beaten.

    The last survivor duels itself from then on. With probability at least 1 - `delta`
    it is the Condorcet winner.

    Parameters
    ----------
    bandit
        A bandit that holds duels, as for `DuelingAgent`.
    delta
        The allowed failure probability, in (0, 1). For a horizon T, use 1 / T.
    rng
        A generator, which this agent does not draw from.

    Attributes
    ----------
    active
        Whether each arm survives.
    wins, N, Q
        As for `DuelingAgent`.

    References
    ----------
    @thm-duel-elimination; @urvoy2013generic analyse a related algorithm.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.DuelingBandit([[0.5, 0.1], [0.9, 0.5]], rng)
    >>> agent = bandits.DuelingEliminationAgent(bandit, 0.01, rng)
    >>> rewards = agent.run(200)
    >>> agent.active
    array([False,  True])
    """

    def __init__(self, bandit: Bandit, delta: float, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        self.delta = validate_probability("delta", delta)
        self.active = np.ones(self.k, dtype=bool)
        self.a = self.b = 0  # the latest pair

    def select_action(self) -> np.ndarray:
        """Return the next pair of survivors, or the last survivor twice.

        Returns
        -------
        :
            Two arms.
        """
        if self.active.sum() == 1:
            return np.full(2, self.active.argmax())
        while True:
            self.a, self.b = get_next_pair(self.a, self.b, self.k)
            if self.active[self.a] and self.active[self.b]:
                return np.array([self.a, self.b])

    def update(self, action: Any, reward: float) -> None:
        """Record the duel, and remove an arm if its record against the other is poor.

        Parameters
        ----------
        action
            The two arms.
        reward
            1 if the first arm won, 0 if it lost, and 0.5 for a draw.
        """
        super().update(action, reward)
        a, b = action[0], action[1]
        if a != b and self.active[a] and self.active[b]:
            u = compute_duel_radius(self.N[a, b], self.k, self.delta)
            self.active[a] = self.Q[a, b] + u > 0.5
            self.active[b] = self.Q[b, a] + u > 0.5


class RMEDAgent(DuelingAgent):
    """RMED1: duel each arm that may still be the Condorcet winner against the leader.

    It draws no random numbers: ties go to the arm of lowest index.

    Parameters
    ----------
    bandit
        A bandit that holds duels, as for `DuelingAgent`.
    rng
        A generator, which this agent does not draw from.
    slack
        The term f(k), at least 0. An arm is a candidate while its divergence is within
        ln t + f(k) of the leader's. The default is 0.3 k^1.01.

    Attributes
    ----------
    divergences
        The empirical divergence I of each arm: the evidence that it is not the winner.
    leader
        The arm of least empirical divergence.
    t
        The number of pairs selected.
    wins, N, Q
        As for `DuelingAgent`.

    References
    ----------
    @thm-rmed; @komiyama2015regret.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.DuelingBandit([[0.5, 0.2], [0.8, 0.5]], rng)
    >>> agent = bandits.RMEDAgent(bandit, rng)
    >>> rewards = agent.run(200)
    >>> agent.leader
    1
    """

    def __init__(
        self, bandit: Bandit, rng: np.random.Generator, slack: float | None = None
    ) -> None:
        super().__init__(bandit, rng)
        slack = 0.3 * self.k**1.01 if slack is None else slack
        self.slack = validate_number("slack", slack, low=0)
        self.evidence = np.zeros((self.k, self.k))  # the terms of each divergence
        self.divergences = np.zeros(self.k)
        self.in_this_pass = np.ones(self.k, dtype=bool)
        self.in_next_pass = np.zeros(self.k, dtype=bool)
        self.t = self.leader = self.a = self.b = 0

    def select_action(self) -> np.ndarray:
        """Return each pair once, and then a candidate and its opponent.

        Returns
        -------
        :
            Two arms.
        """
        if self.t < self.k * (self.k - 1) // 2:
            self.a, self.b = get_next_pair(self.a, self.b, self.k)
        else:
            self.a = self.select_candidate()
            self.b = self.select_opponent(self.a)
        self.t += 1
        return np.array([self.a, self.b])

    def select_candidate(self) -> int:
        """Queue the candidates for the next pass, and take the next arm of this one.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        limit = self.divergences[self.leader] + math.log(max(self.t, 1)) + self.slack
        for a in range(self.k):
            if not self.in_this_pass[a] and self.divergences[a] <= limit:
                self.in_next_pass[a] = True
        if not self.in_this_pass.any():
            self.in_this_pass[:] = self.in_next_pass
            self.in_next_pass[:] = False
        a = int(self.in_this_pass.argmax())
        self.in_this_pass[a] = False
        return a

    def select_opponent(self, a: int) -> int:
        """Return the leader if `a` is not ahead of it, or else `a`'s hardest opponent.

        Parameters
        ----------
        a
            The candidate, in 0..k-1.

        Returns
        -------
        :
            An arm; `a` itself if it is ahead of every other.
        """
        if a != self.leader and self.Q[a, self.leader] <= 0.5:
            return self.leader
        opponent = a
        for b in range(self.k - 1, -1, -1):  # downwards, so the lowest index wins ties
            if b != a and self.Q[a, b] <= self.Q[a, opponent]:
                opponent = b
        return opponent

    def update(self, action: Any, reward: float) -> None:
        """Record the duel, then update the two arms' divergences and the leader.

        Parameters
        ----------
        action
            The two arms.
        reward
            1 if the first arm won, 0 if it lost, and 0.5 for a draw.
        """
        super().update(action, reward)
        if action[0] != action[1]:
            for a, b in (action[0], action[1]), (action[1], action[0]):
                kl = bernoulli_kl(min(self.Q[a, b], 0.5), 0.5)
                self.evidence[a, b] = self.N[a, b] * kl
                self.divergences[a] = self.evidence[a].sum()
            self.leader = int(self.divergences.argmin())


def get_next_pair(a: int, b: int, k: int) -> tuple[int, int]:
    """Return the pair after (a, b) in the cycle (0, 1), (0, 2), ..., (k - 2, k - 1)."""
    if b + 1 < k:
        return a, b + 1
    if a + 2 < k:
        return a + 1, a + 2
    return 0, 1


def compute_duel_radius(n: int, k: int, delta: float) -> float:
    """Return the confidence radius after n duels: sqrt(ln(k n (n + 1) / δ) / 2n)."""
    return math.sqrt((math.log(k * (n + 1.0) * n) - math.log(delta)) / (2 * n))

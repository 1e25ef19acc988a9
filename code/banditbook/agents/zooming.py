"""Adaptive discretisation for arms whose true values are Lipschitz."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_point_count
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.base import Bandit
from banditbook.environments.points import validate_points
from banditbook.validation import Array, require_finite, validate_positive


class ZoomingAgent(Agent):
    """Run UCB on a few active arms, and activate any arm that they do not cover.

    An active arm with N rewards has the confidence radius r = `c` / √N. It covers the
    points within a Euclidean distance of r / `lipschitz`. Rewards may arrive late, and
    an inactive arm that is given a reward becomes active. In an `Experiment`, an arm
    that is not available covers no point.

    Parameters
    ----------
    bandit
        The bandit to play.
    points
        The position of each arm: k numbers, or k rows of coordinates.
    lipschitz
        An upper bound L on the change of the true value per unit of distance; positive.
    c
        The confidence radius after one reward; positive. The regret bound needs
        σ sqrt(2 ln(2T² / δ)) for horizon T and σ-sub-Gaussian noise.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q, N
        The average and the number of each arm's rewards.
    indices
        Q + 2r for each active arm (infinite before its first reward), and otherwise -∞.
    active_arms
        The active arms, in order of activation.

    References
    ----------
    @thm-zooming; @kleinberg2008multi.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> x = np.linspace(0, 1, 1001)
    >>> bandit = bandits.GaussianBandit(1 - abs(x - 0.3), rng, sigma=0.1)
    >>> agent = bandits.ZoomingAgent(bandit, x, lipschitz=1, c=0.2, rng=rng)
    >>> rewards = agent.run(500)
    >>> print(len(agent.active_arms) < 50, x[agent.N.argmax()].round(1))
    True 0.3
    """

    def __init__(
        self,
        bandit: Bandit,
        points: ArrayLike,
        lipschitz: float,
        c: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(bandit, rng)
        points = validate_points(points)
        require_point_count(self, "points", len(points))
        self.coordinates = points.reshape(self.k, -1).T.copy()  # a row for each axis
        self.lipschitz = validate_positive("lipschitz", lipschitz)
        self.c = validate_positive("c", c)
        self.Q = np.zeros(self.k)
        self.N = np.zeros(self.k, dtype=int)
        self.indices = np.full(self.k, -np.inf)
        self.active_arms = np.zeros(0, dtype=int)
        self.cover_counts = np.zeros(self.k, dtype=int)  # the balls that hold a point
        self.extents = np.zeros(self.k)  # L × the distance to a ball's farthest point
        self.activate_arm(int(self.rng.integers(self.k)))

    def select_action(self) -> int:
        """Play the active arm with the largest index.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        position = random_argmax(self.indices[self.active_arms], self.rng)
        return self.active_arms[position]

    def update(self, action: int, reward: float) -> None:
        """Update the arm's index, shrink its ball, and restore the cover.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        require_finite(action, reward, self.k)
        if self.indices[action] == -np.inf:  # chosen by an Experiment, not the agent
            self.activate_arm(action)
        self.N[action] += 1
        self.Q[action] += (reward - self.Q[action]) / self.N[action]
        radius = self.c / math.sqrt(self.N[action])
        self.indices[action] = self.Q[action] + 2 * radius
        if radius < self.extents[action]:  # a point has left the ball
            self.shrink_ball(action, radius)
            if self.cover_counts.min() == 0:
                self.activate_arm(random_argmax(self.cover_counts == 0, self.rng))

    def activate_arm(self, arm: int) -> None:
        """Make an inactive arm active, with a ball that covers every point.

        Parameters
        ----------
        arm
            An arm, in 0..k-1.
        """
        self.active_arms = np.append(self.active_arms, arm)
        self.indices[arm] = self.extents[arm] = np.inf
        self.cover_counts += 1

    def shrink_ball(self, arm: int, radius: float) -> None:
        """Stop counting the arm as a cover of the points outside its new radius.

        Parameters
        ----------
        arm
            An active arm.
        radius
            Its new confidence radius.
        """
        distances = self._compute_distances(arm)
        self.cover_counts -= (distances > radius) & (distances <= self.extents[arm])
        self.extents[arm] = np.where(distances <= radius, distances, 0.0).max()

    def probabilities(self) -> Array:
        """Return the probability of playing each arm in the coming round.

        Returns
        -------
        :
            The uniform distribution on the available arms that no available arm covers
            or, if there are none, on the available arms with the largest index.
        """
        is_available = getattr(self.bandit, "is_available", np.ones(self.k, dtype=bool))
        if not np.all(is_available):
            is_uncovered = np.copy(is_available)
            for arm in self.active_arms:
                if is_available[arm]:
                    is_uncovered &= self._compute_distances(arm) > self.extents[arm]
            if is_uncovered.any():
                return is_uncovered / is_uncovered.sum()
        is_best = is_available & (self.indices == self.indices[is_available].max())
        return is_best / is_best.sum()

    def _compute_distances(self, arm: int) -> Array:
        """Return `lipschitz` times the distance from `arm` to every point."""
        squares = np.zeros(self.k)
        for axis in self.coordinates:
            squares += (axis - axis[arm]) ** 2
        return self.lipschitz * np.sqrt(squares)

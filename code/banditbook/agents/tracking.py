"""Track-and-Stop: sample in the proportions that the lower bound calls for."""

import math

import numpy as np

from banditbook.agents.allocation import WeightSolver, compute_glr
from banditbook.agents.base import random_argmax
from banditbook.agents.identification import RacingAgent
from banditbook.environments.base import Bandit
from banditbook.validation import require_binary, validate_probability


class TrackAndStopAgent(RacingAgent):
    """Track the optimal weights of the sample averages until a GLR test stops.

    Rewards must be 0 or 1. It need not stop if several arms are tied for best.

    Parameters
    ----------
    bandit
        A stationary bandit with at least two arms and no context.
    delta
        The largest probability of recommending a suboptimal arm, in (0, 1).
    rng
        The source of all its random numbers.
    proved
        Whether to use the threshold ln(2t(k - 1) / δ). With `False` it stops sooner, at
        ln((ln t + 1) / δ), for which the error probability is not proved.

    Attributes
    ----------
    Q, N
        As for `RacingAgent`.

    References
    ----------
    @thm-track-and-stop; @garivier2016optimal.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.BernoulliBandit([0.2, 0.8], rng)
    >>> agent = bandits.TrackAndStopAgent(bandit, delta=0.05, rng=rng)
    >>> rewards = agent.run(1000)
    >>> len(rewards), agent.recommend()
    (43, 1)
    """

    def __init__(
        self,
        bandit: Bandit,
        delta: float,
        rng: np.random.Generator,
        proved: bool = True,
    ) -> None:
        super().__init__(bandit, rng)
        if not isinstance(proved, bool | np.bool_):
            raise TypeError(f"proved must be True or False, not {proved!r}")
        self.delta, self.proved = validate_probability("delta", delta), bool(proved)
        self.solver = WeightSolver(self.k)

    def select_action(self) -> int:
        """Explore an undersampled arm, or play the one furthest below its weight.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        t = self.received
        if self.N.min() < max(1.0, math.sqrt(t) - self.k / 2):
            return super().select_action()  # an arm with the fewest rewards
        self.solver.solve(self.Q, 1 / math.sqrt(t))
        for a in range(self.k):
            self.scores[a] = t * self.solver.weights[a] - self.N[a]
        return random_argmax(self.scores, self.rng)

    def update(self, action: int, reward: float) -> None:
        """Update as `RacingAgent` does, for a reward of 0 or 1.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        require_binary(action, reward, self.k)
        super().update(action, reward)

    def should_stop(self) -> bool:
        """Stop when the leader's GLR statistic against every other arm is large.

        Returns
        -------
        :
            Whether the search is over.
        """
        if self.N.min() == 0:
            return False
        t, Q, N, b = self.received, self.Q, self.N, self.Q.argmax()
        time_factor = 2.0 * t * (self.k - 1) if self.proved else math.log(t) + 1
        threshold = math.log(time_factor) - math.log(self.delta)
        for a in range(self.k):
            if a != b and compute_glr(Q[b], N[b], Q[a], N[a]) <= threshold:
                return False
        return True

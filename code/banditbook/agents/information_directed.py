"""Information-directed sampling for independent Bernoulli arms."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.base import Agent
from banditbook.agents.beta_integrals import compute_beta_regrets_and_gains
from banditbook.agents.information_ratio import find_best_mixture
from banditbook.environments.base import Bandit
from banditbook.validation import (
    Array,
    require_binary,
    validate_number,
    validate_per_arm,
)

MAX_PRIOR_COUNT = 1e12  # a log density has a rounding error of about count × 1e-16


class IDSAgent(Agent):
    """Minimise squared expected regret per unit of information about the best arm.

    Rewards must be 0 or 1. The integrals follow the posteriors, so they stay accurate
    however many rewards arrive. The time and memory of a round grow at least as k².
    If the bandit has `is_available`, the agent seeks the best available arm.

    Parameters
    ----------
    bandit
        The bandit to play.
    rng
        The source of all its random numbers.
    alpha
        The first parameter of the Beta prior, from 1 to 1e12: a number, or one for each
        arm. The default prior is uniform.
    beta
        The second parameter of the Beta prior, given in the same way.

    Attributes
    ----------
    alpha, beta
        The parameters of each arm's Beta posterior.

    References
    ----------
    @alg-ids and @cor-ids-regret; @russo2018learning.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.IDSAgent(bandits.BernoulliBandit([0.2, 0.8], rng), rng)
    >>> agent.probabilities()
    array([0.5, 0.5])
    >>> agent.update(1, 1.0)
    >>> agent.select_action()
    1
    """

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        alpha: ArrayLike = 1.0,
        beta: ArrayLike = 1.0,
    ) -> None:
        super().__init__(bandit, rng)
        self.alpha = validate_per_arm("alpha", alpha, self.k, _validate_prior_count)
        self.beta = validate_per_arm("beta", beta, self.k, _validate_prior_count)

    def compute_regrets_and_gains(self) -> tuple[Array, Array]:
        """Integrate over the posterior.

        Returns
        -------
        Each arm's expected regret, and each arm's information gain in nats.
        """
        is_available = np.ones(self.k, dtype=bool)
        if hasattr(self.bandit, "is_available"):
            is_available[:] = self.bandit.is_available
        return compute_beta_regrets_and_gains(self.alpha, self.beta, is_available)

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

    def update(self, action: int, reward: float) -> None:
        """Add a success or a failure to the arm's posterior.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        require_binary(action, reward, self.k)
        self.alpha[action] += reward
        self.beta[action] += 1 - reward


def _validate_prior_count(name: str, value: float) -> float:
    return validate_number(name, value, 1, MAX_PRIOR_COUNT)

"""A stochastic bandit whose first rewards are corrupted."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit
from banditbook.validation import (
    require_arm,
    require_same_labels,
    validate_integer,
    validate_number,
    validate_per_arm,
    validate_probability_array,
)


class CorruptedBandit(Bandit):
    """Bernoulli arms that pay with the wrong probabilities in the first rounds.

    The regret is measured by `true_values` in every round, corrupted or not.

    Parameters
    ----------
    true_values
        The mean reward of each arm without corruption, in [0, 1].
    corrupted_values
        The mean reward in a corrupted round: one number, or one for each arm in the
        order of `true_values`.
    corrupted_rounds
        The number of corrupted rounds, at least 0.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    played
        The number of rounds played.

    References
    ----------
    @cor-tsallis-corrupted; @lykouris2018stochastic.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> bandit = bandits.CorruptedBandit([1, 0.5], 0, 2, np.random.default_rng(0))
    >>> [bandit.pull(0) for _ in range(4)]
    [0.0, 0.0, 1.0, 1.0]
    """

    is_stationary = True

    def __init__(
        self,
        true_values: ArrayLike,
        corrupted_values: ArrayLike,
        corrupted_rounds: int,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(validate_probability_array("true_values", true_values), rng)
        require_same_labels(true_values=true_values, corrupted_values=corrupted_values)
        self.corrupted_values = validate_per_arm(
            "corrupted_values",
            corrupted_values,
            self.k,
            lambda name, value: validate_number(name, value, 0, 1),
        )
        self.corrupted_rounds = validate_integer(
            "corrupted_rounds", corrupted_rounds, low=0
        )
        self.played = 0

    def pull(self, action: int) -> float:
        """Draw one reward from the arm.

        Parameters
        ----------
        action
            The arm to pull, in 0..k-1.

        Returns
        -------
        The reward.
        """
        require_arm(action, self.k)
        self.played += 1
        if self.played <= self.corrupted_rounds:
            return float(self.rng.random() < self.corrupted_values[action])
        return float(self.rng.random() < self.true_values[action])

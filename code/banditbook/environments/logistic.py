"""Clicks whose log-odds are linear in the features of the arm."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit
from banditbook.environments.features import validate_feature_table, validate_theta
from banditbook.validation import require_arm


class LogisticBandit(Bandit):
    """Arm a pays 1 with probability 1 / (1 + exp(-`features[a] @ theta`)), or else 0.

    Parameters
    ----------
    features
        A row for each arm and a column for each feature. Include a constant column if
        the model needs an intercept.
    theta
        The parameter that the arms share, with an entry for each feature. A Series is
        matched to the columns of a DataFrame by its labels.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    context
        The k × d array of features, which is the same in every round.
    true_values
        Each arm's probability of paying 1.
    k, d
        The number of arms and of features.

    References
    ----------
    @eq-logistic-model; @filippi2010parametric.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandits.LogisticBandit([[1, 0], [1, 1]], [-2, 2], rng).true_values.round(2)
    array([0.12, 0.5 ])
    """

    is_stationary = True

    def __init__(
        self, features: ArrayLike, theta: ArrayLike, rng: np.random.Generator
    ) -> None:
        self.context = validate_feature_table(features).copy()
        self.d: int = self.context.shape[1]
        self.theta = validate_theta(theta, features, self.d)
        log_odds = self.context @ self.theta
        super().__init__([compute_sigmoid(z) for z in log_odds], rng)

    def pull(self, action: int) -> float:
        """Draw a reward of 0 or 1.

        Parameters
        ----------
        action
            The arm to pull, in 0..k-1.

        Returns
        -------
        :
            The reward.
        """
        require_arm(action, self.k)
        return float(self.rng.random() < self.true_values[action])


def compute_sigmoid(z: float) -> float:
    """Return 1 / (1 + exp(-z)), without overflow."""
    odds = math.exp(-abs(z))
    return (1.0 if z >= 0 else odds) / (1 + odds)

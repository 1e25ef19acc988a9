"""Linear bandits whose arms have feature vectors and share one parameter."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit
from banditbook.environments.features import validate_feature_table, validate_theta
from banditbook.validation import (
    require_arm,
    validate_array,
    validate_integer,
    validate_number,
)


class ArmFeatureBandit(Bandit):
    """Arm a pays `features[a] @ theta` plus normal noise.

    Parameters
    ----------
    features
        An array or DataFrame with a row for each arm and a column for each feature.
    theta
        The shared parameter: one number for each feature. A Series is matched to the
        columns of a DataFrame by its labels.
    rng
        The source of all its random numbers.
    sigma
        The standard deviation of the noise, at least 0.

    Attributes
    ----------
    context
        The k × d features, which are read-only and never change.
    k, d
        The number of arms and of features.

    References
    ----------
    @sec-linear-design; @dani2008stochastic.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandits.ArmFeatureBandit([[1, 0], [0, 1], [1, 1]], [2, 3], rng).true_values
    array([2., 3., 5.])
    """

    is_stationary = True

    def __init__(
        self,
        features: ArrayLike,
        theta: ArrayLike,
        rng: np.random.Generator,
        sigma: float = 1.0,
    ) -> None:
        self.context = validate_feature_table(features)
        self.theta = validate_theta(theta, features, self.context.shape[1])
        super().__init__(self.context @ self.theta, rng)
        self.d = len(self.theta)
        self.sigma = validate_number("sigma", sigma, low=0)

    def pull(self, action: int) -> float:
        """Draw one reward from this arm.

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
        return float(self.true_values[action] + self.sigma * self.rng.standard_normal())


class ChangingArmsBandit(Bandit):
    """Each round offers `k` items from a catalogue; each pays `phi @ theta` plus noise.

    The items of a round are drawn uniformly without replacement, independently of
    earlier rounds. An action is a position in the offer, so its meaning changes.

    Parameters
    ----------
    features
        The catalogue: an array or DataFrame with a row `phi` for each item.
    theta
        The shared parameter, as for `ArmFeatureBandit`.
    k
        The number of items on offer in each round, at most the number of rows.
    rng
        The source of all its random numbers.
    sigma
        The standard deviation of the normal noise, at least 0.

    Attributes
    ----------
    context
        The k × d features of the coming round. Each round has a new array.
    items
        The row of `features` that each arm stands for in the coming round.
    true_values
        Each arm's mean reward in the coming round.

    References
    ----------
    @sec-linear-design; @abbasiyadkori2011improved.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandits.ChangingArmsBandit(np.eye(5), np.arange(5), 2, rng).context.shape
    (2, 5)
    """

    is_stationary = False

    def __init__(
        self,
        features: ArrayLike,
        theta: ArrayLike,
        k: int,
        rng: np.random.Generator,
        sigma: float = 1.0,
    ) -> None:
        self.features = validate_feature_table(features)
        self.theta = validate_theta(theta, features, self.features.shape[1])
        k = validate_integer("k", k, high=len(self.features))
        super().__init__(np.zeros(k), rng)
        self.d = len(self.theta)
        self.sigma = validate_number("sigma", sigma, low=0)
        self.item_values = validate_array(
            "features @ theta", self.features @ self.theta
        )
        self.order = np.arange(len(self.features))
        self.draw_offer()

    def pull(self, action: int) -> float:
        """Draw one reward from this arm, then draw the next round's offer.

        Parameters
        ----------
        action
            A position in the offer, in 0..k-1.

        Returns
        -------
        :
            The reward.
        """
        require_arm(action, self.k)
        reward = self.true_values[action] + self.sigma * self.rng.standard_normal()
        self.draw_offer()
        return float(reward)

    def draw_offer(self) -> None:
        """Draw `k` distinct items, by the first `k` steps of a Fisher-Yates shuffle."""
        for i in range(self.k):
            j = self.rng.integers(i, len(self.order))
            self.order[i], self.order[j] = self.order[j], self.order[i]
        self.items = self.order[: self.k].copy()
        self.context = self.features[self.items]
        self.true_values[:] = self.item_values[self.items]

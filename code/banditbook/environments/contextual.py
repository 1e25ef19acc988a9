"""Bandits that show a context before each choice."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit
from banditbook.environments.features import validate_feature_table
from banditbook.validation import (
    require_arm,
    validate_array,
    validate_number,
)

# Up to this many features, products are written as loops, which allocate nothing when
# compiled. Above it they are array operations, which are also fast when interpreted.
MAX_LOOP_DIMENSION = 12


class LinearBandit(Bandit):
    """In context x, arm a pays `theta[a] @ x` plus normal noise.

    Parameters
    ----------
    theta
        A row for each arm and a column for each feature.
    rng
        The source of all its random numbers.
    sigma
        The standard deviation of the noise, at least 0.
    unit_length
        Whether to scale each context, drawn from N(0, I), to length 1.

    Attributes
    ----------
    context
        The features of the coming round. Each round has a new array, so an agent may
        keep it.
    true_values
        Each arm's mean reward in that context. `pull` overwrites this array.
    k, d
        The number of arms and of features.

    References
    ----------
    @li2010contextual.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LinearBandit([[1, 0], [0, 1]], rng, sigma=0)
    >>> x = bandit.context
    >>> bool(bandit.pull(1) == x[1])
    True
    """

    is_stationary = False

    def __init__(
        self,
        theta: ArrayLike,
        rng: np.random.Generator,
        sigma: float = 1.0,
        unit_length: bool = False,
    ) -> None:
        self.theta = validate_array("theta", theta, ndim=2)
        super().__init__(np.zeros(len(self.theta)), rng)
        self.d: int = self.theta.shape[1]
        self.sigma = validate_number("sigma", sigma, low=0)
        self.unit_length = bool(unit_length)
        self.context = np.zeros(self.d)
        self.next_round()

    def pull(self, action: int) -> float:
        """Draw one reward in the current context, then draw the next context.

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
        reward = self.true_values[action] + self.sigma * self.rng.standard_normal()
        self.next_round()
        return float(reward)

    def next_round(self) -> None:
        """Draw a new context, and compute each arm's true value in it."""
        self.context = self.rng.standard_normal(self.d)
        if self.unit_length:
            squared_length = 0.0
            for i in range(self.d):
                squared_length += self.context[i] * self.context[i]
            self.context /= math.sqrt(squared_length)
        if self.d > MAX_LOOP_DIMENSION:
            self.true_values[:] = self.theta @ self.context
        else:
            for a in range(self.k):
                value = 0.0
                for i in range(self.d):
                    value += self.theta[a, i] * self.context[i]
                self.true_values[a] = value


class ClassificationBandit(Bandit):
    """Predict the label of an example, and learn only whether it was right.

    Arm a predicts `classes(labels)[a]`. It pays 1 if right and 0 if wrong, so the
    regret is the number of mistakes. Examples come in random order, and none comes
    again until all have been shown.

    Parameters
    ----------
    features
        An array or DataFrame of finite numbers, with a row for each example. Bandits
        that are built from equal tables share one read-only copy, and a read-only,
        C-ordered array of 64-bit floats is not copied at all.
    labels
        The label of each example: all numbers or all text.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    context
        The features of the coming round. Each round has a new array, so an agent may
        keep it.
    true_values
        Each arm's mean reward in that context. `pull` overwrites this array.
    k, d
        The number of arms and of features.

    References
    ----------
    @dudik2011doubly turn classification data into bandit feedback in this way.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.ClassificationBandit([[0], [1]], ["cat", "dog"], rng)
    >>> bandit.pull(int(bandit.context[0]))
    1.0
    """

    is_stationary = False

    def __init__(
        self, features: ArrayLike, labels: ArrayLike, rng: np.random.Generator
    ) -> None:
        self.features = validate_feature_table(features)
        classes = self.classes(labels)
        self.arms = np.searchsorted(classes, np.asarray(labels))
        if len(self.arms) != len(self.features):
            raise ValueError(
                f"labels must hold one label for each of the {len(self.features)} "
                f"rows of features, not {len(self.arms)}"
            )
        _require_same_order(features, labels)
        super().__init__(np.zeros(len(classes)), rng)
        self.d = self.features.shape[1]
        self.context = np.zeros(self.d)
        self.order = np.arange(len(self.arms))
        self.shown = 0
        self.next_round()

    @staticmethod
    def classes(labels: ArrayLike) -> np.ndarray:
        """Return the label that each arm stands for.

        Parameters
        ----------
        labels
            The label of each example: all numbers or all text.

        Returns
        -------
        :
            The distinct labels, in sorted order.
        """
        array = np.asarray(labels, dtype=object)  # or NaN among text would become "nan"
        if array.ndim != 1:
            raise ValueError(
                f"labels must be 1-dimensional, not of shape {array.shape}"
            )
        for row, label in enumerate(array):
            is_scalar = isinstance(label, str | int | float | np.number | np.bool_)
            if not is_scalar or label != label:  # only NaN differs from itself
                raise ValueError(
                    f"labels must be numbers or text, but row {row} holds {label!r}"
                )
        if len({isinstance(label, str) for label in array}) > 1:
            raise TypeError("labels must be all numbers or all text, not a mixture")
        return np.unique(np.asarray(labels))

    def pull(self, action: int) -> float:
        """Reward a right prediction, then show the next example.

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
        reward = self.true_values[action]
        self.next_round()
        return float(reward)

    def next_round(self) -> None:
        """Show an example not yet seen in this pass, by a Fisher-Yates step."""
        i = self.shown % len(self.order)
        j = self.rng.integers(i, len(self.order))
        row = self.order[j]
        self.order[j] = self.order[i]
        self.order[i] = row
        self.shown += 1
        self.context = self.features[row].copy()
        self.true_values[:] = 0.0
        self.true_values[self.arms[row]] = 1.0


def _require_same_order(features: Any, labels: Any) -> None:
    """Rows are paired by position, which is wrong if only one side has been sorted."""
    if hasattr(features, "iloc") and hasattr(labels, "iloc"):
        rows = features.index
        if not rows.equals(labels.index) and rows.isin(labels.index).all():
            raise ValueError(
                "features and labels have the same index in different orders; pass "
                "labels.loc[features.index], or labels.to_numpy() to pair by position"
            )

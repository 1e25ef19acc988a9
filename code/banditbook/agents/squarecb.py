"""Agents that turn the predictions of any regression model into probabilities."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.contextual import (
    ContextualAgent,
    require_matching_context,
    require_pending_reward,
)
from banditbook.agents.exp3 import draw_arm
from banditbook.agents.oracles import build_oracle
from banditbook.environments.base import Bandit
from banditbook.validation import (
    REAL_TYPES,
    Array,
    require_finite,
    validate_array,
    validate_number,
)


def compute_inverse_gap_weights(predicted_rewards: ArrayLike, gamma: float) -> Array:
    """Give each arm probability 1 / (k + `gamma` × gap), and the best arm the rest.

    An arm's gap is the largest predicted reward minus its own. Arms that tie for the
    largest share the rest equally.

    Parameters
    ----------
    predicted_rewards
        A finite number for each of the k arms.
    gamma
        How strongly to favour the best arm; at least 0, which is uniform.

    Returns
    -------
    :
        An array of k probabilities that add up to 1.

    References
    ----------
    @eq-inverse-gap and @lem-inverse-gap; @abe1999associative and @foster2020beyond.

    Examples
    --------
    >>> import bandits
    >>> bandits.compute_inverse_gap_weights([0.9, 0.7, 0.2], gamma=10)
    array([0.7, 0.2, 0.1])
    """
    predictions = _validate_predictions(predicted_rewards)
    _require_gamma(gamma)
    gaps = predictions.max() - predictions
    p = 1 / (len(gaps) + gamma * gaps)
    is_best = gaps == 0
    return p + is_best * ((1 - p.sum()) / is_best.sum())


def _validate_predictions(values: Any) -> Array:
    """`validate_array`, with a path for plain arrays that `simulate` can compile."""
    if not isinstance(values, np.ndarray) or isinstance(values, np.ma.MaskedArray):
        return validate_array("predicted_rewards", values)
    if values.ndim != 1 or len(values) == 0 or not isinstance(values[0], REAL_TYPES):
        raise ValueError(
            f"predicted_rewards must hold one number for each arm, not {values}"
        )
    predictions = np.asarray(values, dtype=float)
    if not np.isfinite(predictions).all():
        raise ValueError(f"predicted_rewards must be finite, not {values}")
    return predictions


def _require_gamma(gamma: float) -> None:
    if not isinstance(gamma, REAL_TYPES):
        raise TypeError(f"gamma must be a number, not {gamma!r}")
    if not 0 <= gamma < math.inf:
        raise ValueError(f"gamma must be finite and at least 0, not {gamma}")


class OracleAgent(ContextualAgent):
    """Predict every arm's reward with a model, and draw an arm by those predictions.

    A subclass writes `compute_weights`. Predictions are clipped to the smallest
    interval that holds [0, 1] and every reward so far. Arms that `bandit.is_available`
    excludes get probability 0.

    Parameters
    ----------
    bandit
        A bandit whose `context` is a vector, or has a row for each arm.
    rng
        The source of all its random numbers.
    model
        None for a `LeastSquaresOracle`; a scikit-learn regressor or pipeline, for a
        `RegressorOracle`; or any object with their methods `predict_rewards` and
        `update`. The agent works on its own copy. With a scikit-learn model, pass
        `compiled=False` to `simulate`.

    Attributes
    ----------
    oracle
        The agent's copy of the model, as an oracle.
    context, p
        The context, and each arm's probability, at the last choice.
    reward_count
        The number of rewards received.

    References
    ----------
    @sec-regression-oracles; @foster2020beyond.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> class SoftmaxAgent(bandits.OracleAgent):
    ...     def compute_weights(self, predictions):
    ...         return np.exp(predictions) / np.exp(predictions).sum()
    >>> rng = np.random.default_rng(0)
    >>> SoftmaxAgent(bandits.LinearBandit(np.eye(2), rng), rng).probabilities()
    array([0.5, 0.5])
    """

    def __init__(
        self, bandit: Bandit, rng: np.random.Generator, model: Any = None
    ) -> None:
        super().__init__(bandit, rng)
        self.oracle = build_oracle(model, bandit, rng)
        self.p = np.full(self.k, 1 / self.k)
        self.min_reward, self.max_reward = 0.0, 1.0
        self.reward_count = 0

    def compute_weights(self, predictions: Array) -> Array:
        """Turn predicted rewards into probabilities.

        Parameters
        ----------
        predictions
            The predicted reward of each available arm.

        Returns
        -------
        :
            A probability for each of those arms.
        """
        raise NotImplementedError(f"{type(self).__name__} needs compute_weights")

    def predict_rewards(self, context: ArrayLike) -> Array:
        """Return the model's clipped prediction for every arm.

        Parameters
        ----------
        context
            An array shaped like the bandit's context.

        Returns
        -------
        :
            An array of k predictions.
        """
        features = np.asarray(context, dtype=float)
        require_matching_context(features, self.context)
        predictions = np.asarray(self.oracle.predict_rewards(features))
        is_vector = predictions.ndim == 1 and len(predictions) == self.k
        if not (is_vector and np.isfinite(predictions).all()):
            raise ValueError(
                f"model must predict {self.k} finite rewards, not {predictions}"
            )
        return np.minimum(np.maximum(predictions, self.min_reward), self.max_reward)

    def probabilities(self) -> Array:
        """Return the probability of each arm in the bandit's current context.

        Returns
        -------
        :
            An array of k probabilities.
        """
        predictions = self.predict_rewards(self.bandit.context)
        if not hasattr(self.bandit, "is_available"):
            return self.compute_weights(predictions)
        arms, p = np.flatnonzero(self.bandit.is_available), np.zeros(self.k)
        p[arms] = self.compute_weights(predictions[arms])
        return p

    def select_action(self) -> int:
        """Draw an arm with those probabilities.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        self.p[:] = self.probabilities()
        self.context[:] = self.bandit.context
        self.is_reward_pending = True
        return draw_arm(self.p, self.rng)

    def update(
        self, action: int, reward: float, context: ArrayLike | None = None
    ) -> None:
        """Give the model the context, the arm and its reward.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        context
            The context in which the arm was pulled. By default it is that of the last
            choice, which may be used only once.
        """
        require_finite(action, reward, self.k)
        if context is None:
            require_pending_reward(self.is_reward_pending)
            self.oracle.update(self.context.copy(), action, reward)
            self.is_reward_pending = False
        else:
            features = np.array(context, dtype=float)
            require_matching_context(features, self.context)
            self.oracle.update(features, action, reward)
        self.min_reward = min(self.min_reward, float(reward))
        self.max_reward = max(self.max_reward, float(reward))
        self.reward_count += 1


class SquareCBAgent(OracleAgent):
    """SquareCB: draw an arm by inverse gap weighting of a model's predictions.

    Parameters
    ----------
    bandit
        A bandit whose `context` is a vector, or has a row for each arm.
    gamma
        How strongly to favour the best prediction; at least 0.
        `compute_squarecb_gamma` tunes it for a horizon.
    rng
        The source of all its random numbers.
    model
        None for online least squares, or a scikit-learn regressor or pipeline, or an
        oracle. `OracleAgent` has the details.
    gamma_exponent
        After n rewards the agent uses `gamma` (n + 1)^`gamma_exponent`. It lies in
        [0, 1]; take 0.5 if the horizon is unknown.

    References
    ----------
    @alg-squarecb, @thm-squarecb and @thm-squarecb-high-probability; @foster2020beyond.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.ClassificationBandit([[0], [1]], ["cat", "dog"], rng)
    >>> agent = bandits.SquareCBAgent(bandit, 8, rng, model=KNeighborsRegressor())
    >>> rewards = agent.run(300)
    >>> np.sort(agent.probabilities())
    array([0.1, 0.9])
    """

    def __init__(
        self,
        bandit: Bandit,
        gamma: float,
        rng: np.random.Generator,
        model: Any = None,
        gamma_exponent: float = 0.0,
    ) -> None:
        self.gamma = validate_number("gamma", gamma, low=0)
        self.gamma_exponent = validate_number("gamma_exponent", gamma_exponent, 0, 1)
        super().__init__(bandit, rng, model)

    def compute_weights(self, predictions: Array) -> Array:
        """Weight each arm by the inverse of its predicted gap.

        Parameters
        ----------
        predictions
            The predicted reward of each available arm.

        Returns
        -------
        :
            A probability for each of those arms.
        """
        gamma = self.gamma * (self.reward_count + 1) ** self.gamma_exponent
        return compute_inverse_gap_weights(predictions, gamma)


class OracleGreedyAgent(OracleAgent):
    """ε-greedy on a model's predictions. With `epsilon` 0 it is greedy.

    Parameters
    ----------
    bandit
        A bandit whose `context` is a vector, or has a row for each arm.
    epsilon
        The probability of playing an arm uniformly at random, in [0, 1].
    rng
        The source of all its random numbers.
    model
        None for online least squares, or a scikit-learn regressor or pipeline, or an
        oracle. `OracleAgent` has the details.

    References
    ----------
    @sec-oracle-comparison; @bietti2021contextual.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LinearBandit(np.eye(2), rng)
    >>> bandits.OracleGreedyAgent(bandit, 0.2, rng).compute_weights(np.array([1, 3]))
    array([0.1, 0.9])
    """

    def __init__(
        self,
        bandit: Bandit,
        epsilon: float,
        rng: np.random.Generator,
        model: Any = None,
    ) -> None:
        self.epsilon = validate_number("epsilon", epsilon, 0, 1)
        super().__init__(bandit, rng, model)

    def compute_weights(self, predictions: Array) -> Array:
        """Share `epsilon` among all arms, and the rest among the best.

        Parameters
        ----------
        predictions
            The predicted reward of each available arm.

        Returns
        -------
        :
            A probability for each of those arms.
        """
        is_best = predictions == predictions.max()
        greedy = is_best / is_best.sum()
        return self.epsilon / len(predictions) + (1 - self.epsilon) * greedy

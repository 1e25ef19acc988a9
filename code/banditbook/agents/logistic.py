"""Thompson sampling for logistic models, from an online Laplace approximation."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.agents.contextual import (
    require_pending_reward,
    validate_context,
)
from banditbook.agents.linear import LinearThompsonAgent
from banditbook.agents.ridge import RidgeModels, require_context
from banditbook.environments.base import Bandit
from banditbook.environments.logistic import compute_sigmoid
from banditbook.validation import (
    Array,
    require_unit,
    validate_number,
    validate_positive,
)

MIN_CURVATURE = 1e-250  # keeps the working response finite when the sigmoid saturates
MODE_TOLERANCE = 1e-10
MAX_MODE_ITERATIONS = 1000  # Newton's method takes about ln(variance) steps at worst


class LogisticThompsonAgent(Agent):
    """Draw a shared logistic parameter from a normal posterior; play its best arm.

    The prior is N(0, I / `ridge`). After each reward, which must lie in [0, 1], the
    posterior is replaced by its Laplace approximation. A round takes about kd + d²
    operations. The features may change between rounds, and `bandit.is_available` is
    respected.

    Parameters
    ----------
    bandit
        A bandit whose `context` has a row of features for each arm, such as a
        `LogisticBandit`.
    rng
        The source of all its random numbers.
    scale
        Multiplies the posterior's standard deviations. 0 gives a greedy agent.
    ridge
        The precision of the prior; positive.

    Attributes
    ----------
    models
        `RidgeModels` with one model. `models.theta(0)` is the mean of the posterior,
        and `models.design(0)` its precision matrix.
    features
        The features of the arm last selected.

    References
    ----------
    @alg-laplace-thompson and @prp-laplace-update; @chapelle2011empirical and
    @kveton2020randomized.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LogisticBandit([[1, 0], [1, 1]], [-2, 2], rng)
    >>> agent = bandits.LogisticThompsonAgent(bandit, rng)
    >>> agent.update(0, 1, features=[1, 0])
    >>> agent.models.theta(0).round(2)
    array([0.4, 0. ])
    """

    bandit: Any  # any bandit that has a context

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        scale: float = 1.0,
        ridge: float = 1.0,
    ) -> None:
        super().__init__(bandit, rng)
        context = validate_context(self, bandit)
        require_bandit(
            self,
            bandit,
            context.ndim == 2,
            "a row of features for each arm; for a vector as bandit.context, use "
            "DisjointLogisticThompsonAgent",
        )
        self.scale = validate_number("scale", scale, low=0)
        self.models = RidgeModels(1, context.shape[1], ridge)
        self.features = np.zeros(self.models.d)
        self.is_reward_pending = False

    def draw_parameter(self) -> Array:
        """Draw from the posterior, whose covariance is factorised as Mᵀ D⁻¹ M.

        Returns
        -------
        :
            A parameter of length d.
        """
        models = self.models
        noise = self.rng.standard_normal(models.d) / np.sqrt(models.D[0])
        return (models.c[0] + self.scale * noise) @ models.M[0]

    def select_action(self) -> int:
        """Play the arm with the largest log-odds under a drawn parameter.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        context = np.asarray(self.bandit.context)
        log_odds = context @ self.draw_parameter()
        if hasattr(self.bandit, "is_available"):
            log_odds = np.where(self.bandit.is_available, log_odds, -np.inf)
        action = random_argmax(log_odds, self.rng)
        self.features[:] = context[action]
        self.is_reward_pending = True
        return action

    def note(self, action: int) -> Array:
        """Return the features to which a delayed reward belongs.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            A copy of the arm's features, which `update` later receives.
        """
        return np.array(self.bandit.context[action], dtype=float)

    def update(
        self, action: int, reward: float, features: ArrayLike | None = None
    ) -> None:
        """Replace the posterior by its Laplace approximation, given this reward.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid, in [0, 1].
        features
            The arm's features when it was pulled. By default they are those of the
            last choice, which may be used only once.
        """
        require_unit(action, reward, self.k)
        if features is None:
            require_pending_reward(self.is_reward_pending)
            add_logistic_observation(self.models, 0, self.features, reward)
            self.is_reward_pending = False
        else:
            add_logistic_observation(self.models, 0, np.asarray(features), reward)


class DisjointLogisticThompsonAgent(LinearThompsonAgent):
    """Thompson sampling with a logistic model of the context for each arm.

    It selects as `LinearThompsonAgent` does, on the scale of log-odds, and updates as
    `LogisticThompsonAgent` does. Rewards must lie in [0, 1].

    Parameters
    ----------
    bandit
        A bandit whose `context` is a vector, such as a `ClassificationBandit`.
    rng
        The source of all its random numbers.
    scale
        Multiplies the posterior's standard deviations; positive.
    ridge
        The precision of the prior N(0, I / `ridge`); positive.

    Attributes
    ----------
    models
        The `RidgeModels`. `models.theta(a)` is the mean of arm a's posterior, and
        `models.design(a)` its precision matrix.

    References
    ----------
    @prp-laplace-update; @chapelle2011empirical.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.ClassificationBandit([[-1], [1]], ["cat", "dog"], rng)
    >>> agent = bandits.DisjointLogisticThompsonAgent(bandit, rng)
    >>> agent.update(1, 1, context=[1])
    >>> agent.models.theta(1).round(2)
    array([0.4])
    """

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        scale: float = 1.0,
        ridge: float = 1.0,
    ) -> None:
        super().__init__(bandit, rng, validate_positive("scale", scale), ridge)

    def update(
        self, action: int, reward: float, context: ArrayLike | None = None
    ) -> None:
        """Replace the arm's posterior by its Laplace approximation, given this reward.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid, in [0, 1].
        context
            The context in which the arm was pulled. By default it is that of the last
            choice, which may be used only once.
        """
        require_unit(action, reward, self.k)
        if context is None:
            require_pending_reward(self.is_reward_pending)
            add_logistic_observation(self.models, action, self.context, reward)
            self.is_reward_pending = False
        else:
            add_logistic_observation(self.models, action, np.asarray(context), reward)


def add_logistic_observation(
    models: RidgeModels, index: int, x: Array, reward: float
) -> None:
    """Make a Laplace update, as one observation of a weighted ridge regression."""
    require_context(x, models.d)
    mean, width = models.predict(index, x)
    z = find_posterior_mode(mean, width * width, reward)
    residual, curvature = compute_derivatives(z, reward)
    response = z + residual / curvature
    models.add(index, math.sqrt(curvature) * x, math.sqrt(curvature) * response)


def find_posterior_mode(mean: float, variance: float, reward: float) -> float:
    """Solve z = mean + variance (reward - sigmoid(z)) for the log-odds z.

    The equation is concave in z on one side of 0 and convex on the other, so Newton's
    method, started at 0, approaches the root monotonically.
    """
    z = 0.0
    for _ in range(MAX_MODE_ITERATIONS):
        residual, curvature = compute_derivatives(z, reward)
        step = (mean + variance * residual - z) / (1 + variance * curvature)
        z += step
        if abs(step) <= MODE_TOLERANCE * (1 + abs(z)):
            break
    return z


def compute_derivatives(z: float, reward: float) -> tuple[float, float]:
    """Return the log-likelihood's slope and curvature at the log-odds z."""
    success, failure = compute_sigmoid(z), compute_sigmoid(-z)  # 1 - success can cancel
    residual = reward * failure - (1 - reward) * success
    return residual, max(success * failure, MIN_CURVATURE)

"""Agents that fit one parameter to the feature vectors of all arms."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.agents.ridge import MAX_FEATURE, RidgeModels
from banditbook.environments.base import Bandit
from banditbook.environments.features import validate_feature_table
from banditbook.validation import (
    Array,
    require_arm,
    validate_number,
    validate_positive,
)

WIDTH_MARGIN = 1 + 1e-9  # keeps a stored width an upper bound despite rounding


class SharedLinearAgent(Agent):
    """Fit one ridge regression to the features and rewards of all the arms played.

    A subclass writes `select_action`, which calls `read_features` first.

    Parameters
    ----------
    bandit
        A bandit whose `context` is a k × d array, such as an `ArmFeatureBandit` or a
        `ChangingArmsBandit`. If it `is_stationary`, the features are read only once.
        An arm that `is_available` excludes is never played.
    rng
        The source of all its random numbers.
    ridge
        The regularisation strength; positive.
    features
        Fixed k × d features to use in place of the context. With them, any bandit
        with k arms will do.

    Attributes
    ----------
    model
        `RidgeModels` with one regression: `model.theta(0)` is the estimate, and
        `model.design(0)` the design matrix.
    features
        The arms' features at the last choice.

    References
    ----------
    @sec-linear-design; @abbasiyadkori2011improved.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> class GreedyAgent(bandits.SharedLinearAgent):
    ...     def select_action(self):
    ...         self.read_features()
    ...         values = self.compute_values(self.model.theta(0))
    ...         return bandits.random_argmax(values, self.rng)
    >>> rng = np.random.default_rng(0)
    >>> agent = GreedyAgent(bandits.ArmFeatureBandit([[1], [2]], [1], rng), rng)
    >>> agent.update(0, 1.0)
    >>> agent.select_action()
    1
    """

    bandit: Any  # any bandit that has a context

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        ridge: float = 1.0,
        features: ArrayLike | None = None,
    ) -> None:
        super().__init__(bandit, rng)
        is_stationary = bool(getattr(bandit, "is_stationary", False))
        self.has_fixed_features = features is not None or is_stationary
        # In column-major order, the product with a parameter is faster.
        self.features = validate_feature_table(get_arm_features(self, features).T).T
        self.d = self.features.shape[1]
        self.require_features(self.features)
        self.ridge = validate_positive("ridge", ridge)
        self.model = RidgeModels(1, self.d, self.ridge)

    def require_features(self, features: Array) -> None:
        if features.ndim != 2 or features.shape != (self.k, self.d):
            raise ValueError(
                f"features must have shape {(self.k, self.d)}, not {features.shape}"
            )
        if not np.abs(features).max() <= MAX_FEATURE:
            raise ValueError(f"features must be finite and within ±1e100: {features}")

    def read_features(self) -> None:
        """Copy the coming round's features from the bandit, unless they are fixed."""
        if hasattr(self.bandit, "context") and not self.has_fixed_features:
            features = np.array(self.bandit.context, float)
            self.require_features(features)
            self.features = features

    def compute_values(self, theta: Array) -> Array:
        """Return each arm's value under a parameter, or -inf if it is unavailable.

        Parameters
        ----------
        theta
            A parameter of d numbers.

        Returns
        -------
        :
            An array of length k.
        """
        values = self.features @ theta
        if hasattr(self.bandit, "is_available"):
            return np.where(self.bandit.is_available, values, -math.inf)
        return values

    def note(self, action: int) -> Array:
        """Return the features of the arm just selected, for its delayed reward.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            A copy of its features, which `update` later receives.
        """
        return self.features[action].copy()

    def update(self, action: int, reward: float, phi: ArrayLike | None = None) -> None:
        """Add the arm's features and its reward to the regression.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        phi
            The arm's features when it was pulled; by default those at the last choice.
        """
        require_arm(action, self.k)
        if phi is None:
            self.model.add(0, self.features[action], reward)
        else:
            self.model.add(0, phi, reward)


class OFULAgent(SharedLinearAgent):
    """OFUL: play the arm that is worth most anywhere in the confidence ellipsoid.

    The radius is that of @thm-ellipsoid. To explore less than the theory requires,
    multiply `sigma` and `norm` by a factor below 1.

    Parameters
    ----------
    bandit
        As for `SharedLinearAgent`.
    rng
        The source of all its random numbers.
    sigma
        The sub-Gaussian scale of the noise, at least 0.
    norm
        An upper bound on the length of the true parameter, at least 0.
    delta
        The probability with which the ellipsoid may ever fail, in (0, 1].
    ridge
        The regularisation strength; positive.
    features
        Fixed k × d features to use in place of the context, as an `Experiment` needs.

    Attributes
    ----------
    model, features
        As for `SharedLinearAgent`.

    References
    ----------
    @alg-oful and @cor-oful; @abbasiyadkori2011improved.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> features = [[1, 0], [0, 1], [0.5, 0.5]]
    >>> bandit = bandits.ArmFeatureBandit(features, [0, 1], rng, sigma=0.1)
    >>> agent = bandits.OFULAgent(bandit, rng, sigma=0.1)
    >>> rewards = agent.run(100)
    >>> agent.select_action()
    1
    """

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        sigma: float = 1.0,
        norm: float = 1.0,
        delta: float = 0.05,
        ridge: float = 1.0,
        features: ArrayLike | None = None,
    ) -> None:
        super().__init__(bandit, rng, ridge, features)
        self.sigma = validate_number("sigma", sigma, low=0)
        self.norm = validate_number("norm", norm, low=0)
        self.delta = validate_positive("delta", delta, high=1)
        self.width_bounds = WIDTH_MARGIN * self.compute_widths(self.features)

    def compute_radius(self) -> float:
        """Return the radius of the confidence ellipsoid.

        Returns
        -------
        :
            σ sqrt(2 ln(1/δ) + ln(det V / λ^d)) + sqrt(λ) `norm`, where λ is `ridge`.
        """
        log_volume = np.log(self.model.D[0] / self.ridge).sum()
        noise = self.sigma * math.sqrt(log_volume - 2 * math.log(self.delta))
        return noise + math.sqrt(self.ridge) * self.norm

    def compute_widths(self, features: Array) -> Array:
        """Return the width of each row of `features`.

        Parameters
        ----------
        features
            An array with d columns.

        Returns
        -------
        :
            sqrt(φᵀ V⁻¹ φ) for each row φ.
        """
        z = features @ self.model.M[0].T
        return np.sqrt((z * z) @ (1 / self.model.D[0]))

    def select_action(self) -> int:
        """Play an arm with the largest upper confidence bound.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        return random_argmax(self.compute_scores(), self.rng)

    def compute_scores(self) -> Array:
        """Return the scores: exact for the best arms, upper bounds for the others.

        Returns
        -------
        :
            An array of length k, whose largest entries are those of OFUL's choices.
        """
        self.read_features()
        estimates = self.compute_values(self.model.theta(0))
        radius = self.compute_radius()
        if self.has_fixed_features:
            return self.compute_scores_lazily(estimates, radius)
        return estimates + radius * self.compute_widths(self.features)

    def compute_scores_lazily(self, estimates: Array, radius: float) -> Array:
        # A fixed arm's width never grows, so an old width bounds the new one. Only an
        # arm whose bound reaches the exact score of some other arm can be the best.
        scores = estimates + radius * self.width_bounds
        arm = scores.argmax()
        width = self.model.predict(0, self.features[arm])[1]
        arms = np.flatnonzero(scores >= estimates[arm] + radius * width / WIDTH_MARGIN)
        widths = self.compute_widths(self.features[arms])
        self.width_bounds[arms] = WIDTH_MARGIN * widths
        scores[arms] = estimates[arms] + radius * widths
        return scores

    def probabilities(self) -> Array:
        """Return the probability of playing each arm in the coming round.

        Returns
        -------
        :
            An array of length k, which is uniform on the arms of largest score.
        """
        width_bounds = self.width_bounds.copy()
        scores = self.compute_scores()
        self.width_bounds[:] = width_bounds  # so that select_action rounds identically
        is_best = scores == scores.max()
        return is_best / is_best.sum()


class SharedThompsonAgent(SharedLinearAgent):
    """Draw one parameter from the posterior, and play the arm that is best for it.

    The posterior is exact for normal noise and the prior N(0, `sigma`² I / `ridge`).
    Its propensities have no closed form, so an `Experiment` refuses it.

    Parameters
    ----------
    bandit
        As for `SharedLinearAgent`.
    rng
        The source of all its random numbers.
    sigma
        The standard deviation of the noise; positive.
    ridge
        The regularisation strength; positive.
    features
        Fixed k × d features to use in place of the context.

    Attributes
    ----------
    model, features
        As for `SharedLinearAgent`.

    References
    ----------
    @alg-shared-thompson; @agrawal2013thompson and @abeille2017linear.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> features = [[1, 0], [0, 1], [0.5, 0.5]]
    >>> bandit = bandits.ArmFeatureBandit(features, [0, 1], rng, sigma=0.1)
    >>> agent = bandits.SharedThompsonAgent(bandit, rng, sigma=0.1, ridge=0.01)
    >>> rewards = agent.run(100)
    >>> agent.select_action()
    1
    """

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        sigma: float = 1.0,
        ridge: float = 1.0,
        features: ArrayLike | None = None,
    ) -> None:
        super().__init__(bandit, rng, ridge, features)
        self.sigma = validate_positive("sigma", sigma)

    def select_action(self) -> int:
        """Draw a parameter from N(estimate, σ² V⁻¹), and play its best arm.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        self.read_features()
        M, D = self.model.M[0], self.model.D[0]  # V⁻¹ = Mᵀ diag(1 / D) M
        deviation = (self.rng.standard_normal(self.d) / np.sqrt(D)) @ M
        theta = self.model.theta(0) + self.sigma * deviation
        return random_argmax(self.compute_values(theta), self.rng)


def get_arm_features(agent: Agent, features: ArrayLike | None) -> Array:
    """Return `features`, or else the bandit's context, as a k × d array."""
    name = type(agent).__name__
    if features is None:
        features = getattr(agent.bandit, "context", ())
        require_bandit(
            agent,
            agent.bandit,
            np.ndim(features) == 2,
            "a row of features for each arm; pass features=, or a bandit whose "
            "context is a k × d array, such as ArmFeatureBandit",
        )
    table = validate_feature_table(features)
    if len(table) != agent.k:
        raise ValueError(
            f"{name} needs a row of features for each of the {agent.k} arms, "
            f"not {len(table)} rows"
        )
    return table

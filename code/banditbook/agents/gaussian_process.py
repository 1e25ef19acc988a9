"""Bayesian optimisation: agents that keep a Gaussian-process posterior."""

import math

import numpy as np
from numpy.typing import NDArray

from banditbook.agents.bandit_checks import require_point_count
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.base import Bandit
from banditbook.environments.gaussian_process import GaussianProcess, validate_prior
from banditbook.validation import (
    Array,
    require_finite,
    validate_number,
    validate_positive,
    validate_probability,
)

TIE_TOLERANCE = 1e-9  # relative; scores of symmetric arms differ by rounding errors


class GaussianProcessAgent(Agent):
    """Keep the posterior of a Gaussian process, and play the arm of highest score.

    A subclass writes `compute_scores`. A round takes of order r k operations, where
    r ≤ k is the rank of the prior. Rewards may arrive late and in any order. If the
    bandit has `is_available`, only those arms are played.

    Parameters
    ----------
    bandit
        The bandit to play.
    prior
        A `GaussianProcess` with one point for each arm.
    sigma
        The standard deviation of the noise; positive. For exact measurements use a
        small value, such as a millionth of the prior's standard deviation.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    mean, std
        The posterior mean and standard deviation of each arm's true value.
    factor
        An array for which `factor.T @ factor` is the posterior covariance.
    information_gain
        The information gain of the rewards so far, in nats.
    t
        One more than the number of rewards received.

    References
    ----------
    @lem-gp-posterior and @lem-gp-information-gain.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> prior = bandits.GaussianProcess([[1, 0.5], [0.5, 1]])
    >>> bandit = bandits.GaussianBandit([1, 0], rng)
    >>> agent = bandits.GaussianProcessAgent(bandit, prior, 1.0, rng)
    >>> agent.update(0, 2.0)
    >>> agent.mean.round(3), (agent.std**2).round(3)
    (array([1. , 0.5]), array([0.5  , 0.875]))
    """

    def __init__(
        self,
        bandit: Bandit,
        prior: GaussianProcess,
        sigma: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(bandit, rng)
        require_point_count(self, "prior", validate_prior(prior).k)
        self.sigma = validate_positive("sigma", sigma)
        self.mean = prior.mean.copy()
        self.std = np.sqrt(prior.variance)
        self.factor = prior.factor.copy()
        self.information_gain = 0.0
        self.t = 1

    def compute_scores(self) -> Array:
        """Return the acquisition function at every arm.

        Returns
        -------
        :
            An array of k numbers; the largest is played.
        """
        raise NotImplementedError(f"{type(self).__name__} needs compute_scores")

    def select_action(self) -> int:
        """Play an arm with the highest score.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        return random_argmax(self._find_best_arms(self.compute_scores()), self.rng)

    def update(self, action: int, reward: float) -> None:
        """Condition the posterior of every arm on this reward.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        require_finite(action, reward, self.k)
        z = self.factor[:, action].copy()
        covariance = z @ self.factor  # of each arm with the arm played
        S = z @ z + self.sigma**2  # the variance of the reward
        self.mean += covariance * ((reward - self.mean[action]) / S)
        variance = np.maximum(self.std**2 - covariance**2 / S, 0.0)
        variance[action] = (z @ z) * self.sigma**2 / S  # the same, without cancellation
        self.std[:] = np.sqrt(variance)
        correction = covariance / (S + self.sigma * math.sqrt(S))
        for i, row in enumerate(self.factor):
            row -= z[i] * correction
        self.information_gain += 0.5 * math.log(S / self.sigma**2)
        self.t += 1

    def probabilities(self) -> Array:
        """Return the probability of playing each arm in the coming round.

        Returns
        -------
        :
            The uniform distribution on the arms with the highest score.
        """
        scores = self.compute_scores()
        if not np.array_equal(scores, self.compute_scores(), equal_nan=True):
            raise TypeError(
                f"the propensities of {type(self).__name__} are not known, because its "
                "compute_scores is random: override probabilities()"
            )
        is_best = self._find_best_arms(scores)
        return is_best / is_best.sum()

    def _find_best_arms(self, scores: Array) -> NDArray[np.bool_]:
        """Return a mask of the available arms of highest score, up to rounding."""
        if len(scores) != self.k or not np.isfinite(scores).all():
            raise ValueError(
                f"compute_scores must return {self.k} finite numbers, not {scores}"
            )
        tolerance = TIE_TOLERANCE * min(np.abs(scores).max(), self.std.max())
        scores = self._mask_unavailable(scores)
        return scores >= scores.max() - tolerance

    def _mask_unavailable(self, values: Array) -> Array:
        """Return `values`, with -∞ for each arm that cannot be played this round."""
        if hasattr(self.bandit, "is_available"):
            return np.where(self.bandit.is_available, values, -np.inf)
        return values


class GPUCBAgent(GaussianProcessAgent):
    """GP-UCB: play the largest posterior mean plus √β standard deviations.

    Parameters
    ----------
    bandit
        The bandit to play.
    prior
        A `GaussianProcess` with one point for each arm.
    sigma
        The standard deviation of the noise; positive.
    rng
        The source of all its random numbers.
    delta
        The probability δ with which the regret bound may fail, in (0, 1).
    beta
        A constant β of at least 0, to replace the schedule 2 ln(k π² t² / (6 δ)) and
        its guarantee. With 4, the bonus is two standard deviations.

    References
    ----------
    @thm-gp-ucb; @srinivas2010gaussian.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> x = np.linspace(0, 1, 11)
    >>> prior = bandits.GaussianProcess(lambda u, v: np.exp(-8 * (u - v) ** 2), x)
    >>> bandit = bandits.GaussianBandit(np.sin(5 * x), rng, sigma=0.01)
    >>> agent = bandits.GPUCBAgent(bandit, prior, 0.01, rng)
    >>> rewards = agent.run(15)
    >>> print(x[agent.mean.argmax()].round(1))
    0.3
    """

    def __init__(
        self,
        bandit: Bandit,
        prior: GaussianProcess,
        sigma: float,
        rng: np.random.Generator,
        delta: float = 0.1,
        beta: float | None = None,
    ) -> None:
        super().__init__(bandit, prior, sigma, rng)
        self.delta = validate_probability("delta", delta)
        self.is_beta_fixed = beta is not None
        self.beta = 0.0 if beta is None else validate_number("beta", beta, low=0)

    def compute_scores(self) -> Array:
        """Return every arm's upper confidence bound.

        Returns
        -------
        :
            An array of k numbers.
        """
        if not self.is_beta_fixed:
            self.beta = 2 * math.log(self.k * (math.pi * self.t) ** 2 / 6 / self.delta)
        return self.mean + math.sqrt(self.beta) * self.std


class ExpectedImprovementAgent(GaussianProcessAgent):
    """Play the arm that is expected to exceed the largest posterior mean by most.

    If only some arms are available, the largest posterior mean is taken among those.

    Parameters
    ----------
    bandit
        The bandit to play.
    prior
        A `GaussianProcess` with one point for each arm.
    sigma
        The standard deviation of the noise; positive.
    rng
        The source of all its random numbers.

    References
    ----------
    @prp-expected-improvement; @jones1998efficient.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> prior = bandits.GaussianProcess(np.eye(2), mean=[0, -1])
    >>> bandit = bandits.GaussianBandit([0, 1], rng)
    >>> agent = bandits.ExpectedImprovementAgent(bandit, prior, 1.0, rng)
    >>> agent.compute_scores().round(3)
    array([0.399, 0.083])
    """

    def compute_scores(self) -> Array:
        """Return every arm's expected improvement.

        Returns
        -------
        :
            An array of k numbers.
        """
        incumbent = self._mask_unavailable(self.mean).max()
        scores = np.zeros(self.k)
        for a in range(self.k):
            if self.std[a] > 0:
                z = (self.mean[a] - incumbent) / self.std[a]
                cdf = math.erfc(-z / math.sqrt(2)) / 2
                density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
                scores[a] = self.std[a] * (z * cdf + density)
        return scores

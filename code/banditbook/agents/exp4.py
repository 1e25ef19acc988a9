"""Exponential weights over a finite class of policies."""

import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.base import Agent
from banditbook.agents.contextual import (
    require_pending_reward,
    validate_context,
)
from banditbook.agents.exp3 import draw_arm
from banditbook.environments.base import Bandit
from banditbook.validation import Array, require_unit, validate_number

ADVICE_TOLERANCE = 1e-6  # on the sum of an expert's probabilities
MIN_WEIGHT = 1e-200  # keeps the probability of every advised arm positive


class Exp4Agent(Agent):
    """EXP4: exponential weights over experts, each of which advises on the context.

    Rewards must lie in [0, 1]. A round takes time proportional to Mk, for M experts.
    If `bandit.is_available` excludes some arms, each expert's advice is conditioned on
    the others. An expert that advises none of those is uniform on them.

    Parameters
    ----------
    bandit
        A bandit that has a `context`.
    get_advice
        A function from a context to an M × k array. Row m is the distribution over the
        arms that expert m would play.
    eta
        The learning rate, at least 0. `compute_exp4_eta` tunes it for a horizon.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    losses
        The estimate of each expert's cumulative loss.
    weights
        Each expert's weight, scaled so that they sum to 1.
    advice, p
        The advice, and each arm's probability, at the last choice.

    References
    ----------
    @alg-exp4 and @thm-exp4; @auer2002nonstochastic.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> def get_advice(context):  # one expert follows the feature, and one opposes it
    ...     x = context[0]
    ...     return np.array([[1 - x, x], [x, 1 - x]])
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.ClassificationBandit([[0], [1]], ["cat", "dog"], rng)
    >>> agent = bandits.Exp4Agent(bandit, get_advice, eta=0.5, rng=rng)
    >>> rewards = agent.run(200)
    >>> agent.weights.round(2)
    array([1., 0.])
    """

    bandit: Any  # any bandit that has a context

    def __init__(
        self,
        bandit: Bandit,
        get_advice: Callable[[Array], ArrayLike],
        eta: float,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(bandit, rng)
        context = validate_context(self, bandit)
        if not callable(get_advice):
            raise TypeError(
                "get_advice must be a function from a context to an array with a row "
                f"for each expert, not {reprlib.repr(get_advice)}"
            )
        if getattr(bandit, "has_placeholder_context", False):
            get_advice = self._get_uniform_advice  # until an Experiment's first context
        self.get_advice = get_advice
        self.eta = validate_number("eta", eta, low=0)
        self.advice = np.array(get_advice(context), dtype=float)
        expert_count = max(len(np.atleast_2d(self.advice)), 1)
        require_advice(self.advice, expert_count, self.k)
        self.losses = np.zeros(expert_count)
        self.weights = np.full(expert_count, 1 / expert_count)
        self.p = self.weights @ self.advice
        self.is_reward_pending = False

    def _get_uniform_advice(self, context: Array) -> Array:
        return np.full((1, self.k), 1 / self.k)

    def read_advice(self) -> Array:
        """Return the experts' advice on the bandit's current context, once checked.

        Returns
        -------
        :
            An M × k array.
        """
        advice = np.asarray(self.get_advice(self.bandit.context), dtype=float)
        require_advice(advice, len(self.weights), self.k)
        if hasattr(self.bandit, "is_available"):
            return restrict_advice(advice, np.asarray(self.bandit.is_available))
        return advice

    def select_action(self) -> int:
        """Draw an arm from the weighted average of the experts' advice.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        self.advice[:] = self.read_advice()
        self.p[:] = self.weights @ self.advice
        self.p /= self.p.sum()  # the advice may have been rounded
        self.is_reward_pending = True
        return draw_arm(self.p, self.rng)

    def note(self, action: int) -> Array:
        """Return each expert's probability of this arm, divided by the agent's.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            The M importance weights, which `update` later receives as `ratios`.
        """
        if self.p[action] == 0:
            raise ValueError(f"action must have a positive probability, not {action}")
        return self.advice[:, action] / self.p[action]

    def update(
        self, action: int, reward: float, ratios: ArrayLike | None = None
    ) -> None:
        """Charge each expert its importance-weighted loss, and recompute the weights.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid, in [0, 1].
        ratios
            The result of `note` when the arm was pulled. By default it is that of the
            last choice, which may be used only once.
        """
        require_unit(action, reward, self.k)
        if ratios is None:
            require_pending_reward(self.is_reward_pending)
            self.losses += (1 - reward) * self.note(action)
            self.is_reward_pending = False
        else:
            self.losses += (1 - reward) * validate_ratios(ratios, len(self.losses))
        if reward < 1:  # otherwise no loss has changed
            weights = np.exp(self.eta * (self.losses.min() - self.losses)) + MIN_WEIGHT
            self.weights[:] = weights / weights.sum()


def restrict_advice(advice: Array, is_available: Array) -> Array:
    """Condition each row of `advice` on the available arms, or else make it uniform."""
    if not is_available.any():
        raise ValueError("bandit.is_available must include at least one arm")
    restricted = advice * is_available
    restricted += np.outer(restricted.sum(axis=1) == 0, is_available)
    return restricted / restricted.sum(axis=1)[:, None]


def require_advice(advice: Array, expert_count: int, k: int) -> None:
    """Raise unless `advice` holds a distribution over k arms for each expert."""
    if advice.ndim != 2 or len(advice) != expert_count or advice.shape[-1] != k:
        raise ValueError(
            f"get_advice must return an array with a row for each expert and {k} "
            f"columns, of the same shape in every round, not of shape {advice.shape}"
        )
    errors = np.abs(advice @ np.ones(k) - 1)
    if not (advice.min() >= 0 and errors.max() <= ADVICE_TOLERANCE):
        raise ValueError(
            f"each row of get_advice must be probabilities that add up to 1: {advice}"
        )


def validate_ratios(ratios: ArrayLike, expert_count: int) -> Array:
    """Return `ratios` as an array of one finite, non-negative number per expert."""
    array = np.asarray(ratios, dtype=float)
    is_vector = array.ndim == 1 and len(array) == expert_count
    if not (is_vector and array.min() >= 0 and array.max() < np.inf):
        raise ValueError(
            f"ratios must be {expert_count} finite numbers, at least 0, not {array}"
        )
    return array

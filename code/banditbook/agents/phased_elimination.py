"""Elimination of arms in phases, each of which follows a G-optimal design."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent
from banditbook.agents.optimal_design import (
    compute_span_coordinates,
    optimise_design,
    whiten_features,
)
from banditbook.agents.shared_linear import get_arm_features
from banditbook.environments.base import Bandit
from banditbook.validation import (
    Array,
    require_finite,
    validate_number,
    validate_positive,
)

DESIGN_TOLERANCE = 0.01  # the regret bound allows up to 1


class PhasedEliminationAgent(Agent):
    """Follow a design on the active arms, drop the poor ones, and double the phase.

    Each phase works in the span of its active arms, whatever its dimension. Under
    delay, a phase lasts until the rewards that it planned have arrived; surplus
    rewards are ignored.

    Parameters
    ----------
    bandit
        A bandit whose `context` is a fixed k × d array, such as an `ArmFeatureBandit`.
        Its arms must all be available in every round, so an `Experiment` is refused.
    rng
        Unused: the agent is deterministic.
    sigma
        The sub-Gaussian scale of the noise, at least 0.
    delta
        The probability with which any confidence interval may fail, in (0, 1].
    features
        Fixed k × d features to use in place of the context.

    Attributes
    ----------
    active
        The arms that have not been eliminated, in increasing order.
    phase
        The number of the current phase, from 1.
    planned, remaining
        For each arm, the rewards that this phase needs in all, and still needs.

    References
    ----------
    @alg-phased-elimination and @thm-phased-elimination; @lattimore2020bandit.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> features = [[1, 0], [0, 1], [0.5, 0.5]]
    >>> bandit = bandits.ArmFeatureBandit(features, [0, 1], rng, sigma=0.1)
    >>> agent = bandits.PhasedEliminationAgent(bandit, rng, sigma=0.1)
    >>> rewards = agent.run(100)
    >>> agent.active
    array([1])
    """

    bandit: Any  # any bandit that has a context

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        sigma: float = 1.0,
        delta: float = 0.05,
        features: ArrayLike | None = None,
    ) -> None:
        super().__init__(bandit, rng)
        self.class_name = type(self).__name__
        is_changing = getattr(bandit, "is_stationary", None) is False
        require_bandit(
            self,
            bandit,
            not (is_changing or hasattr(bandit, "is_available")),
            "the same arms, with the same true values, in every round; "
            "OFULAgent accepts arms that change",
        )
        self.features = get_arm_features(self, features)
        self.uses_context = features is None
        self.sigma = validate_number("sigma", sigma, low=0)
        self.delta = validate_positive("delta", delta, high=1)
        self.active, self.phase = np.arange(self.k), 0
        Z, weights = compute_first_design(self.features.tobytes(), self.k)
        self.Z, self.weights = Z.copy(), weights.copy()
        d = self.Z.shape[1]
        self.budget = d * (d + 1) // 2
        self.start_phase()

    def start_phase(self) -> None:
        """Double the budget, and divide it by a design on the active arms."""
        self.phase += 1
        self.budget *= 2
        if len(self.active) < len(self.Z):  # otherwise the last design still applies
            self.Z = compute_span_coordinates(self.features[self.active])
            self.weights = optimise_design(self.Z, DESIGN_TOLERANCE)
        self.planned = np.zeros(self.k)
        self.planned[self.active] = np.ceil(self.budget * self.weights - 1e-9)
        self.remaining, self.reward_sums = self.planned.copy(), np.zeros(self.k)
        self.support = np.flatnonzero(self.planned)

    def select_action(self) -> int:
        """Play the arm with the largest fraction of its planned pulls remaining.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        action, largest_fraction = 0, 0.0
        for arm in self.support:
            fraction = self.remaining[arm] / self.planned[arm]
            if fraction > largest_fraction:
                action, largest_fraction = int(arm), fraction
        self.require_unchanged_features(action)
        return action

    def update(self, action: int, reward: float) -> None:
        """Record the reward, and end the phase if it was the last one planned.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        require_finite(action, reward, self.k)
        if self.remaining[action] > 0:
            self.remaining[action] -= 1
            self.reward_sums[action] += reward
            if self.remaining[action] == 0 and not self.remaining.any():
                self.eliminate_arms()
                self.start_phase()

    def eliminate_arms(self) -> None:
        """Fit least squares to this phase, and keep the arms that may be the best."""
        Y = whiten_features(self.Z, self.planned[self.active])  # in which V = I
        estimates = Y @ (self.reward_sums[self.active] @ Y)
        max_variance = self.sigma**2 * max((Y * Y).sum(axis=1))
        log_term = math.log(2 * self.k * self.phase * (self.phase + 1) / self.delta)
        radius = math.sqrt(2 * max_variance * log_term)
        self.active = self.active[estimates >= max(estimates) - 2 * radius]

    def require_unchanged_features(self, arm: int) -> None:
        if hasattr(self.bandit, "context") and self.uses_context:
            context = np.asarray(self.bandit.context)
            for i in range(self.features.shape[1]):
                if context[arm][i] != self.features[arm, i]:
                    raise ValueError(
                        f"{self.class_name} needs fixed features, but those of arm "
                        f"{arm} changed; OFULAgent accepts arms that change"
                    )


@lru_cache(maxsize=1)  # the runs of a simulation usually share their features
def compute_first_design(feature_bytes: bytes, k: int) -> tuple[Array, Array]:
    """Return the coordinates of all k arms in their span, and a design on them."""
    Z = compute_span_coordinates(np.frombuffer(feature_bytes).reshape(k, -1))
    return Z, optimise_design(Z, DESIGN_TOLERANCE)

"""What agents with a context share: reading it, and pairing it with its reward."""

from typing import Any

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent
from banditbook.agents.ridge import MAX_FEATURE
from banditbook.environments.base import Bandit
from banditbook.validation import Array, validate_array


class ContextualAgent(Agent):
    """An agent whose `select_action` stores `context` and sets `is_reward_pending`."""

    bandit: Any  # any bandit that has a context

    def __init__(self, bandit: Bandit, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        self.context = validate_context(self, bandit)
        self.is_reward_pending = False

    def note(self, action: int) -> Array:
        """Return the context of the last choice, to which its delayed reward belongs.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            A copy of the context, which `update` later receives.
        """
        return self.context.copy()


def validate_context(owner: Any, bandit: Any) -> Array:
    """Return a copy of the bandit's context: a vector, or a row for each arm."""
    require_bandit(
        owner,
        bandit,
        hasattr(bandit, "context"),
        "a bandit with a context, such as LinearBandit or ClassificationBandit",
    )
    ndim = 2 if np.ndim(bandit.context) == 2 else 1
    context = validate_array("bandit.context", bandit.context, ndim)
    if ndim == 2 and len(context) != bandit.k:
        raise ValueError(
            f"bandit.context must be a vector or have a row for each of the {bandit.k} "
            f"arms, but has shape {context.shape}"
        )
    return context


def require_matching_context(context: Array, expected: Array) -> None:
    """Raise unless `context` is finite and has the shape of `expected`."""
    if context.shape != expected.shape:
        raise ValueError(
            f"context must have shape {expected.shape}, not {context.shape}"
        )
    if not np.abs(context).max() <= MAX_FEATURE:
        raise ValueError(f"context must be finite and within ±1e100, not {context}")


def require_pending_reward(is_reward_pending: bool) -> None:
    """Raise if `update` has neither a note nor a choice to which its reward belongs."""
    if not is_reward_pending:
        raise ValueError("update needs a context or note, or select_action first")

"""Agents that take each arm's value to be a linear function of the context."""

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import random_argmax
from banditbook.agents.contextual import ContextualAgent, require_pending_reward
from banditbook.agents.ridge import RidgeModels, require_context
from banditbook.environments.base import Bandit
from banditbook.validation import (
    validate_number,
    validate_positive,
)


class LinearAgent(ContextualAgent):
    """Fit a ridge regression for each arm, and play the arm with the best `score`.

    A subclass writes `score`.

    Parameters
    ----------
    bandit
        A bandit that has a `context`, such as a `LinearBandit`.
    rng
        The source of all its random numbers.
    ridge
        The regularisation strength; positive.

    Attributes
    ----------
    models
        The `RidgeModels`. `models.theta(a)` is arm a's estimate, and `models.design(a)`
        its design matrix.
    context, scores
        The context, and each arm's score, at the last choice.

    References
    ----------
    @li2010contextual.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LinearBandit([[1, 2], [2, 1]], rng, sigma=0.1)
    >>> class GreedyAgent(bandits.LinearAgent):
    ...     def score(self, estimate, width):
    ...         return estimate
    >>> agent = GreedyAgent(bandit, rng)
    >>> agent.update(0, 2.0, context=[1, 0])
    >>> agent.models.theta(0)
    array([1., 0.])
    """

    def __init__(
        self, bandit: Bandit, rng: np.random.Generator, ridge: float = 1.0
    ) -> None:
        super().__init__(bandit, rng)
        require_bandit(
            self,
            bandit,
            self.context.ndim == 1,
            "a vector as bandit.context; for a row of features for each arm, use "
            "OFULAgent, SharedThompsonAgent or LogisticThompsonAgent",
        )
        self.models = RidgeModels(self.k, len(self.context), ridge)
        self.scores = np.zeros(self.k)

    def score(self, estimate: float, width: float) -> float:
        """Return the score of an arm with this estimate and this width.

        Parameters
        ----------
        estimate
            The arm's estimated value in the current context.
        width
            The arm's sqrt(xᵀ V⁻¹ x) in the current context x.

        Returns
        -------
        :
            A number; the largest is played.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a score method")

    def select_action(self) -> int:
        """Score every arm in the bandit's current context, and play the best.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        require_context(np.asarray(self.bandit.context), self.models.d)
        self.context[:] = self.bandit.context
        self.is_reward_pending = True
        estimates, widths = self.models.predict_all(self.context)
        for a in range(self.k):
            self.scores[a] = self.score(estimates[a], widths[a])
        return random_argmax(self.scores, self.rng)

    def update(
        self, action: int, reward: float, context: ArrayLike | None = None
    ) -> None:
        """Add the reward and its context to the arm's regression.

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
        if context is None:
            require_pending_reward(self.is_reward_pending)
            self.models.add(action, self.context, reward)
            self.is_reward_pending = False
        else:
            self.models.add(action, context, reward)


class LinUCBAgent(LinearAgent):
    """LinUCB: play the arm with the largest estimate plus `alpha` times its width.

    In context x an arm's width is sqrt(xᵀ V⁻¹ x). Its design matrix V is `ridge` times
    I, plus x xᵀ for each context that it has learnt from.

    Parameters
    ----------
    bandit
        A bandit that has a `context`, such as a `LinearBandit`.
    alpha
        The confidence radius, at least 0. `ellipsoid_radius` gives one with a
        guarantee.
    rng
        The source of all its random numbers.
    ridge
        The regularisation strength; positive.

    Attributes
    ----------
    models
        The `RidgeModels`. `models.theta(a)` is arm a's estimate, and `models.design(a)`
        its design matrix.
    context, scores
        The context, and each arm's score, at the last choice.

    References
    ----------
    @thm-linucb; @li2010contextual and @abbasiyadkori2011improved.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LinearBandit([[1, 2], [2, 1]], rng, sigma=0.1)
    >>> agent = bandits.LinUCBAgent(bandit, alpha=1, rng=rng)
    >>> rewards = agent.run(200)
    >>> agent.models.theta(0).round(1)
    array([1., 2.])
    """

    def __init__(
        self,
        bandit: Bandit,
        alpha: float,
        rng: np.random.Generator,
        ridge: float = 1.0,
    ) -> None:
        super().__init__(bandit, rng, ridge)
        self.alpha = validate_number("alpha", alpha, low=0)

    def score(self, estimate: float, width: float) -> float:
        """Return the upper confidence bound.

        Parameters
        ----------
        estimate
            The arm's estimated value in the current context.
        width
            The arm's sqrt(xᵀ V⁻¹ x) in the current context x.

        Returns
        -------
        :
            The estimate plus the exploration bonus.
        """
        return estimate + self.alpha * width


class LinearThompsonAgent(LinearAgent):
    """Draw each arm's value in this context from its posterior; play the largest.

    The posterior is exact for normal noise and the prior N(0, `sigma`² I / `ridge`) on
    each arm's parameter.

    Parameters
    ----------
    bandit
        A bandit that has a `context`, such as a `LinearBandit`.
    rng
        The source of all its random numbers.
    sigma
        The standard deviation of the noise; positive.
    ridge
        The regularisation strength; positive.

    Attributes
    ----------
    models
        The `RidgeModels`. `models.theta(a)` is arm a's estimate, and `models.design(a)`
        its design matrix.
    context, scores
        The context, and each arm's score, at the last choice.

    References
    ----------
    @agrawal2013thompson.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.LinearBandit([[1, 2], [2, 1]], rng, sigma=0.1)
    >>> agent = bandits.LinearThompsonAgent(bandit, rng, sigma=0.1)
    >>> rewards = agent.run(200)
    >>> agent.models.theta(0).round(1)
    array([1., 2.])
    """

    def __init__(
        self,
        bandit: Bandit,
        rng: np.random.Generator,
        sigma: float = 1.0,
        ridge: float = 1.0,
    ) -> None:
        super().__init__(bandit, rng, ridge)
        self.sigma = validate_positive("sigma", sigma)

    def score(self, estimate: float, width: float) -> float:
        """Draw the arm's value from its posterior.

        Parameters
        ----------
        estimate
            The arm's estimated value in the current context.
        width
            The arm's sqrt(xᵀ V⁻¹ x) in the current context x.

        Returns
        -------
        :
            The draw.
        """
        return estimate + self.sigma * width * self.rng.standard_normal()

"""Optimism for ranked lists: show the items whose attraction could be the highest."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.agents.ucb import kl_upper_bound
from banditbook.environments.base import Bandit
from banditbook.environments.rankings import (
    Ranking,
    validate_examination,
    validate_ranking,
)
from banditbook.validation import Array, require_binary, require_unit

_MIN_LENGTH_FOR_SORTING = 24  # repeated argmax is faster for shorter lists


class RankingAgent(Agent):
    """List the items in decreasing order of `index`, and learn from every position.

    For a ranking policy of your own, subclass this and write `index`.

    Parameters
    ----------
    bandit
        A `RankingBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q
        The estimate of each item's attraction probability.
    N
        The number of observations of each item.
    t
        One more than the number of lists whose clicks have been received.
    list_length
        The number of items in a list.

    References
    ----------
    @alg-top-m.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> class GreedyAgent(bandits.RankingAgent):
    ...     def index(self, a):
    ...         return self.Q[a]
    >>> agent = GreedyAgent(bandits.SemiBandit([1, 0, 1], 2, rng), rng)
    >>> agent.run(5)[-1].item()
    2.0
    """

    def __init__(self, bandit: Bandit, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        self.list_length = getattr(bandit, "action_length", 0)
        require_bandit(
            self,
            bandit,
            getattr(bandit, "feedback_length", None) == self.list_length,
            "a bandit that takes a list and returns a click for each position, "
            "such as CascadeBandit",
        )
        self.Q = np.zeros(self.k)
        self.N = np.zeros(self.k, dtype=int)
        self.t = 1

    def index(self, a: int) -> float:
        """Return an optimistic attraction for item `a`, which has been observed.

        Parameters
        ----------
        a
            An item, in 0..k-1.

        Returns
        -------
        The item's index.
        """
        raise NotImplementedError(f"{type(self).__name__} needs an index method")

    def select_action(self) -> Ranking:
        """List the items of largest index, with unobserved items first.

        Returns
        -------
        An array of `list_length` distinct items, top position first.
        """
        indices = np.zeros(self.k)
        for a in range(self.k):
            indices[a] = self.index(a) if self.N[a] > 0 else math.inf
        return select_largest(indices, self.list_length, self.rng)

    def update(self, action: ArrayLike, reward: ArrayLike) -> None:
        """Count each position as an observation of its item.

        Parameters
        ----------
        action
            The list that was shown.
        reward
            The clicks: a number in [0, 1] for each position.
        """
        ranking, clicks = self.validate_feedback(action, reward)
        self.t += 1
        for item, click in zip(ranking, clicks, strict=True):
            self.N[item] += 1
            self.Q[item] += (click - self.Q[item]) / self.N[item]

    def validate_feedback(
        self, action: ArrayLike, reward: ArrayLike
    ) -> tuple[Ranking, Array]:
        """Return a list and its clicks as arrays, or raise if either is invalid.

        Parameters
        ----------
        action
            `list_length` distinct items in 0..k-1.
        reward
            A number in [0, 1] for each position.

        Returns
        -------
        The two arrays.
        """
        ranking = validate_ranking(action, self.k, self.list_length)
        clicks = np.asarray(reward)
        if clicks.ndim != 1 or len(clicks) != self.list_length:
            raise ValueError(
                f"reward must hold a click for each of the {self.list_length} "
                f"positions, not {reward!r}"
            )
        for click in clicks:
            require_unit(0, click, self.k)
        return ranking, clicks


class CombUCBAgent(RankingAgent):
    """CombUCB1 for top-m selection, with the index Q + sqrt(1.5 ln t / N).

    Parameters
    ----------
    bandit
        A `RankingBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q, N, t
        As for `RankingAgent`.

    References
    ----------
    @thm-top-m; @kveton2015tight.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.CombUCBAgent(bandits.SemiBandit([0.5] * 4, 3, rng), rng)
    >>> agent.update([2, 0, 3], [0, 1, 0])
    >>> agent.N
    array([1, 0, 1, 1])
    """

    def index(self, a: int) -> float:
        """Return the sample average plus Hoeffding's radius.

        Parameters
        ----------
        a
            An item, in 0..k-1.

        Returns
        -------
        The item's index.
        """
        return self.Q[a] + math.sqrt(1.5 * math.log(self.t) / self.N[a])


class CascadeUCBAgent(CombUCBAgent):
    """CascadeUCB1: the index of CombUCB1, learnt only down to the first click.

    Parameters
    ----------
    bandit
        A `RankingBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q, N, t
        As for `RankingAgent`.

    References
    ----------
    @thm-cascade-ucb; @kveton2015cascading.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.CascadeUCBAgent(bandits.CascadeBandit([0.5] * 4, 3, rng), rng)
    >>> agent.update([2, 0, 3], [0, 1, 0])
    >>> agent.N
    array([1, 0, 1, 0])
    """

    def update(self, action: ArrayLike, reward: ArrayLike) -> None:
        """Count each position as an observation, down to the first click.

        Parameters
        ----------
        action
            The list that was shown.
        reward
            The clicks: 0 or 1 for each position.
        """
        ranking, clicks = self.validate_feedback(action, reward)
        for click in clicks:
            require_binary(0, click, self.k)
        self.t += 1
        for item, click in zip(ranking, clicks, strict=True):
            self.N[item] += 1
            self.Q[item] += (click - self.Q[item]) / self.N[item]
            if click == 1:
                break


class CascadeKLUCBAgent(CascadeUCBAgent):
    """CascadeKL-UCB: the index is the largest q with N kl(Q, q) <= ln t + 3 ln ln t.

    The term 3 ln ln t is left out for t < 3, where it is negative or undefined.

    Parameters
    ----------
    bandit
        A `RankingBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q, N, t
        As for `RankingAgent`.

    References
    ----------
    @sec-cascade-kl; @kveton2015cascading.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.CascadeBandit([0.1, 0.6, 0.1, 0.5], 2, rng)
    >>> agent = bandits.CascadeKLUCBAgent(bandit, rng)
    >>> rewards = agent.run(500)
    >>> np.flatnonzero(agent.N > 100)
    array([1, 3])
    """

    def index(self, a: int) -> float:
        """Return the upper confidence bound that Chernoff's bound gives.

        Parameters
        ----------
        a
            An item, in 0..k-1.

        Returns
        -------
        The item's index.
        """
        log_t = math.log(self.t)
        level = log_t + 3 * math.log(max(log_t, 1.0))
        return kl_upper_bound(self.Q[a], level / self.N[a])


class PositionBasedUCBAgent(RankingAgent):
    """PBM-UCB: divide an item's clicks by its expected number of examinations.

    Parameters
    ----------
    bandit
        A `RankingBandit`.
    examination_probabilities
        For each position, the assumed probability in (0, 1] that it is examined.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    Q, N, t
        As for `RankingAgent`. An entry of `Q` can exceed 1.
    exposures
        For each item, the sum of the examination probabilities of its positions.

    References
    ----------
    @eq-position-based-index; @lagree2016multiple.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.PositionBasedBandit([0.5] * 3, [1, 0.25], rng)
    >>> agent = bandits.PositionBasedUCBAgent(bandit, [1, 0.25], rng)
    >>> agent.update([0, 1], [1, 0])
    >>> agent.update([1, 0], [0, 0])
    >>> agent.Q.round(2)
    array([0.8, 0. , 0. ])
    """

    def __init__(
        self,
        bandit: Bandit,
        examination_probabilities: ArrayLike,
        rng: np.random.Generator,
    ) -> None:
        super().__init__(bandit, rng)
        self.examination = validate_examination(examination_probabilities)
        if len(self.examination) != self.list_length:
            raise ValueError(
                "examination_probabilities must have an entry for each of the "
                f"{self.list_length} positions, not {self.examination}"
            )
        # 0 for the position that is examined most, 1 for the next, and so on.
        self.position_ranks = np.argsort(np.argsort(-self.examination, kind="stable"))
        self.exposures = np.zeros(self.k)

    def index(self, a: int) -> float:
        """Return the estimate plus a radius that is wider after little exposure.

        Parameters
        ----------
        a
            An item, in 0..k-1.

        Returns
        -------
        The item's index.
        """
        deviation = math.sqrt(1.5 * self.N[a] * math.log(self.t))
        return self.Q[a] + deviation / self.exposures[a]

    def select_action(self) -> Ranking:
        """Put the largest index in the position that is examined most, and so on.

        Returns
        -------
        An array of `list_length` distinct items, top position first.
        """
        return super().select_action()[self.position_ranks]

    def update(self, action: ArrayLike, reward: ArrayLike) -> None:
        """Keep `Q` equal to each item's clicks divided by its exposure.

        Parameters
        ----------
        action
            The list that was shown.
        reward
            The clicks: a number in [0, 1] for each position.
        """
        ranking, clicks = self.validate_feedback(action, reward)
        self.t += 1
        for position, item in enumerate(ranking):
            self.N[item] += 1
            self.exposures[item] += self.examination[position]
            error = clicks[position] - self.examination[position] * self.Q[item]
            self.Q[item] += error / self.exposures[item]


def select_largest(values: Array, count: int, rng: np.random.Generator) -> Ranking:
    """Return the indices of the `count` largest values in order, ties at random."""
    if count >= _MIN_LENGTH_FOR_SORTING:
        if np.isnan(values).any():
            raise ValueError(f"values must not hold NaN, as {values} does")
        shuffled = rng.permutation(len(values))
        return shuffled[np.argsort(-values[shuffled], kind="stable")[:count]]
    remaining = np.maximum(values, -1e308)  # so that -inf marks only those selected
    selected = np.zeros(count, dtype=np.int64)
    for position in range(count):
        selected[position] = random_argmax(remaining, rng)
        remaining[selected[position]] = -math.inf
    return selected

"""Agents made for rewards that arrive late."""

import math
from collections import deque
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.base import Bandit
from banditbook.environments.changing import AdvertBandit
from banditbook.validation import require_binary


class CopiesAgent(Agent):
    """Give each round to a copy of an agent that is not waiting for a reward.

    A new copy is built whenever all are waiting, so a fixed delay d makes d + 1.
    Simulate it with `compiled=False`, since the list of copies grows.

    Parameters
    ----------
    bandit
        The bandit to play.
    make_agent
        Called as `make_agent(bandit, rng)` to build each copy.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    copies
        The copies built so far.

    References
    ----------
    @thm-delay-copies; @weinberger2002delayed and @joulani2013online.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.BernoulliBandit([0.2, 0.8], rng)
    >>> agent = bandits.CopiesAgent(bandit, bandits.BernoulliThompsonAgent, rng)
    >>> actions = [agent.select_action() for _ in range(3)]
    >>> len(agent.copies)
    3
    """

    def __init__(
        self, bandit: Bandit, make_agent: Callable[..., Any], rng: np.random.Generator
    ) -> None:
        super().__init__(bandit, rng)
        self.make_agent = make_agent
        self.copies = [make_agent(bandit, rng)]
        self.free = deque([0])
        self.notes: dict[int, Any] = {}  # of the copies that are waiting
        self.last = 0

    def select_action(self) -> int:
        """Let a free copy choose, after building one if none is free.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        if not self.free:
            self.free.append(len(self.copies))
            self.copies.append(self.make_agent(self.bandit, self.rng))
        self.last = self.free.popleft()
        copy = self.copies[self.last]
        action = copy.select_action()
        self.notes[self.last] = []
        if hasattr(copy, "note"):
            self.notes[self.last].append(deepcopy(copy.note(action)))
        return action

    def note(self, action: int) -> int:
        """Return the index of the copy that chose.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            The value that `update` later receives as `copy`.
        """
        return self.last

    def update(self, action: int, reward: float, copy: int | None = None) -> None:
        """Pass the reward to the copy that chose, which is then free.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        copy
            The index of that copy. By default it is the last one that chose.
        """
        i = self.last if copy is None else int(copy)
        if i not in self.notes:
            raise ValueError(f"copy must be one that is waiting for a reward, not {i}")
        self.copies[i].update(action, reward, *self.notes[i])
        del self.notes[i]
        self.free.append(i)


class AdvertAgent(Agent):
    """Show the advert of highest `score`, and reset the counts of each new advert.

    A subclass writes `score`. Rewards must be 0 or 1.

    Parameters
    ----------
    bandit
        An `AdvertBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    clicks, views
        The counts of the advert now on each arm.

    References
    ----------
    @chapelle2011empirical.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.AdvertBandit(2, turnover=0.01, rng=rng)
    >>> class GreedyAgent(bandits.AdvertAgent):
    ...     def score(self, a):
    ...         return (1 + self.clicks[a]) / (2 + self.views[a])
    >>> agent = GreedyAgent(bandit, rng)
    >>> agent.update(1, 1.0)
    >>> agent.select_action()
    1
    """

    bandit: AdvertBandit

    def __init__(self, bandit: AdvertBandit, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        require_bandit(self, bandit, hasattr(bandit, "adverts"), "an AdvertBandit")
        self.adverts = bandit.adverts.copy()
        self.clicks, self.views = np.zeros(self.k), np.zeros(self.k)
        self.scores = np.zeros(self.k)
        self.t = 1

    def score(self, a: int) -> float:
        """Return the score of the advert now on arm `a`.

        Parameters
        ----------
        a
            An arm, in 0..k-1.

        Returns
        -------
        :
            A number; the largest is shown.
        """
        raise NotImplementedError(f"{type(self).__name__} needs a score method")

    def select_action(self) -> int:
        """Reset the arms whose advert has changed, and play the highest score.

        Returns
        -------
        :
            An arm, in 0..k-1.
        """
        for a in range(self.k):
            if self.adverts[a] != self.bandit.adverts[a]:
                self.adverts[a] = self.bandit.adverts[a]
                self.clicks[a] = self.views[a] = 0.0
            self.scores[a] = self.score(a)
        return random_argmax(self.scores, self.rng)

    def note(self, action: int) -> float:
        """Return the advert shown, which may be gone when its click is reported.

        Parameters
        ----------
        action
            The arm just selected.

        Returns
        -------
        :
            Its serial number, which `update` later receives as `advert`.
        """
        return float(self.adverts[action])

    def update(self, action: int, reward: float, advert: float | None = None) -> None:
        """Count the view and any click, unless the advert has been replaced.

        Parameters
        ----------
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        advert
            The serial number of the advert shown. By default it is the current one.
        """
        require_binary(action, reward, self.k)
        self.t += 1
        if advert is None or advert == self.adverts[action]:
            self.clicks[action] += reward
            self.views[action] += 1


class AdvertThompsonAgent(AdvertAgent):
    """Thompson sampling on an `AdvertBandit`, with a uniform prior for each advert.

    Parameters
    ----------
    bandit
        An `AdvertBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    clicks, views
        The counts of the advert now on each arm.

    References
    ----------
    @chapelle2011empirical.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.AdvertBandit(2, turnover=0.01, rng=rng)
    >>> agent = bandits.AdvertThompsonAgent(bandit, rng)
    >>> agent.update(1, 1.0)
    >>> agent.clicks
    array([0., 1.])
    """

    def score(self, a: int) -> float:
        """Draw the advert's click rate from its posterior.

        Parameters
        ----------
        a
            An arm, in 0..k-1.

        Returns
        -------
        :
            The draw.
        """
        return self.rng.beta(1 + self.clicks[a], 1 + self.views[a] - self.clicks[a])


class AdvertUCBAgent(AdvertAgent):
    """UCB on an `AdvertBandit`, with the index Q + sqrt(Q ln t / N) + ln t / N.

    Parameters
    ----------
    bandit
        An `AdvertBandit`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    clicks, views
        The counts of the advert now on each arm.

    References
    ----------
    @chapelle2011empirical.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.AdvertBandit(2, turnover=0.01, rng=rng)
    >>> agent = bandits.AdvertUCBAgent(bandit, rng)
    >>> agent.score(0)
    inf
    """

    def score(self, a: int) -> float:
        """Return the advert's upper confidence bound.

        Parameters
        ----------
        a
            An arm, in 0..k-1.

        Returns
        -------
        :
            The index, which is infinite before the first view.
        """
        if self.views[a] == 0:
            return math.inf
        Q = self.clicks[a] / self.views[a]
        ratio = math.log(self.t) / self.views[a]
        return Q + math.sqrt(Q * ratio) + ratio

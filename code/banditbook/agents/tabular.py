"""Agents that learn a model of an episodic MDP, and plan in it before each episode."""

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.mdp import EpisodicMDP, solve_mdp
from banditbook.validation import (
    Array,
    require_unit,
    validate_number,
    validate_positive,
)


class TabularAgent(Agent):
    """Count what each action does in each state, and act greedily on a table `Q`.

    A subclass writes `start_episode`, which sets `Q`.

    Parameters
    ----------
    bandit
        An `EpisodicMDP`.
    rng
        The source of all its random numbers.

    Attributes
    ----------
    S, H
        The number of states, and the length of an episode.
    N, reward_sums
        The number of visits to each state and action, and their total reward.
    transition_counts
        `transition_counts[s, a, y]` is the number of those visits that led to state y.
    Q
        The action values of the current episode, of shape (H, S, k).

    References
    ----------
    @sec-episodic-mdp.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> class GreedyAgent(bandits.TabularAgent):
    ...     def start_episode(self):
    ...         transitions, rewards = self.estimate_model()
    ...         self.Q = bandits.solve_mdp(transitions, rewards, self.H)
    >>> rng = np.random.default_rng(0)
    >>> agent = GreedyAgent(bandits.make_river_swim(rng), rng)
    >>> rewards = agent.run(40)
    >>> print(agent.N.sum())
    40
    """

    bandit: EpisodicMDP

    def __init__(self, bandit: EpisodicMDP, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        require_bandit(self, bandit, isinstance(bandit, EpisodicMDP), "an EpisodicMDP")
        self.S, self.H = bandit.state_count, bandit.episode_length
        self.N = np.zeros((self.S, self.k), dtype=int)
        self.reward_sums = np.zeros((self.S, self.k))
        self.transition_counts = np.zeros((self.S, self.k, self.S), dtype=int)
        self.Q = np.zeros((self.H, self.S, self.k))

    def start_episode(self) -> None:
        """Set `Q` for the coming episode."""
        raise NotImplementedError(f"{type(self).__name__} needs start_episode")

    def select_action(self) -> int:
        """Take the action with the largest `Q` in the current step and state.

        Returns
        -------
        An action, in 0..k-1.
        """
        h, state = self.bandit.episode_step, self.bandit.state
        return random_argmax(self.Q[h, state], self.rng)

    def update(self, action: int, feedback: Array) -> None:
        """Count one transition and its reward.

        Parameters
        ----------
        action
            The action taken, in 0..k-1.
        feedback
            The state, the reward in [0, 1], and the next state.
        """
        require_unit(action, feedback[1], self.k)
        state = _validate_state(feedback[0], self.S)
        next_state = _validate_state(feedback[2], self.S)
        self.N[state, action] += 1
        self.reward_sums[state, action] += feedback[1]
        self.transition_counts[state, action, next_state] += 1

    def estimate_model(self) -> tuple[Array, Array]:
        """Return the observed frequencies and average rewards; 0 where there are none.

        Returns
        -------
        The transitions and rewards, as `solve_mdp` takes them.
        """
        counts = np.maximum(self.N, 1)
        return self.transition_counts / counts[:, :, None], self.reward_sums / counts


class EpisodicEpsilonGreedyAgent(TabularAgent):
    """Plan in the estimated model, but act at random with probability `epsilon`.

    Parameters
    ----------
    bandit
        An `EpisodicMDP`.
    epsilon
        The probability of a uniformly random action in each round, in [0, 1].
    rng
        The source of all its random numbers.

    References
    ----------
    @prp-chain-dithering.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> chain = bandits.make_chain(rng, state_count=30)
    >>> print(bandits.EpisodicEpsilonGreedyAgent(chain, 0.1, rng).run(300).sum())
    0.0
    """

    def __init__(
        self, bandit: EpisodicMDP, epsilon: float, rng: np.random.Generator
    ) -> None:
        super().__init__(bandit, rng)
        self.epsilon = validate_number("epsilon", epsilon, 0, 1)

    def start_episode(self) -> None:
        """Solve the estimated model."""
        transitions, rewards = self.estimate_model()
        self.Q = solve_mdp(transitions, rewards, self.H)

    def select_action(self) -> int:
        """Take a random action with probability `epsilon`, or else a greedy one.

        Returns
        -------
        An action, in 0..k-1.
        """
        if self.rng.random() < self.epsilon:
            return int(self.rng.integers(self.k))
        return super().select_action()


class UCBVIAgent(TabularAgent):
    """UCBVI: plan in the estimated model, with a bonus added to every reward.

    Parameters
    ----------
    bandit
        An `EpisodicMDP`.
    c
        The bonus after n visits is `c` / sqrt(n); at least 0. `compute_ucbvi_scale`
        gives a value with a guarantee.
    rng
        The source of all its random numbers.

    References
    ----------
    @thm-ucbvi; a simplified form of @azar2017minimax.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.UCBVIAgent(bandits.make_chain(rng, state_count=5), 0, rng)
    >>> agent.run(100)[-5:]
    array([0., 0., 0., 0., 1.])
    """

    def __init__(self, bandit: EpisodicMDP, c: float, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        self.c = validate_number("c", c, low=0)

    def start_episode(self) -> None:
        """Solve the estimated model with optimistic rewards."""
        transitions, rewards = self.estimate_model()
        bonus = np.where(self.N == 0, np.inf, self.c / np.sqrt(np.maximum(self.N, 1)))
        self.Q = solve_mdp(transitions, rewards + bonus, self.H, clip=True)


class PSRLAgent(TabularAgent):
    """Posterior sampling: draw one MDP for each episode, and play its optimal policy.

    Each mean reward has a uniform prior. Its Beta posterior is exact for rewards of 0
    or 1; any other reward r counts as r successes and 1 - r failures.

    Parameters
    ----------
    bandit
        An `EpisodicMDP`.
    rng
        The source of all its random numbers.
    prior_count
        Each row of transitions has a Dirichlet prior whose S parameters are equal and
        sum to this; positive.

    References
    ----------
    @thm-psrl; @strens2000bayesian and @osband2013more.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> agent = bandits.PSRLAgent(bandits.make_river_swim(rng), rng)
    >>> rewards = agent.run(2000)
    >>> print(agent.Q[0, 0].argmax())
    1
    """

    def __init__(
        self, bandit: EpisodicMDP, rng: np.random.Generator, prior_count: float = 1.0
    ) -> None:
        super().__init__(bandit, rng)
        self.prior_count = validate_positive("prior_count", prior_count)

    def start_episode(self) -> None:
        """Draw an MDP from the posterior, and solve it."""
        transitions = np.zeros((self.S, self.k, self.S))
        for s in range(self.S):
            for a in range(self.k):
                alpha = self.prior_count / self.S + self.transition_counts[s, a]
                transitions[s, a] = self.rng.dirichlet(alpha)
        rewards = self.rng.beta(1 + self.reward_sums, 1 + self.N - self.reward_sums)
        self.Q = solve_mdp(transitions, rewards, self.H)


def _validate_state(state: float, state_count: int) -> int:
    """Return a state of the feedback as an index."""
    if not (0 <= state < state_count and state == int(state)):
        raise ValueError(
            f"feedback must hold states in 0..{state_count - 1}, not {state}"
        )
    return int(state)

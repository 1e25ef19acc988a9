"""Monte Carlo tree search, with a bandit algorithm in every position of a game."""

import math

import numpy as np

from banditbook.agents.bandit_checks import require_bandit
from banditbook.agents.base import Agent, random_argmax
from banditbook.environments.game_tree import ILLEGAL, GameBandit, follow_line
from banditbook.validation import require_unit, validate_number


class UCTAgent(Agent):
    """UCT: search a game by playing both sides, with UCB in every position.

    One round is one simulated game. Lines that reach the same position share its
    statistics.

    Parameters
    ----------
    bandit
        A `GameBandit`.
    c
        The factor in the exploration bonus, at least 0. UCB1 has sqrt(2).
    rng
        The source of all its random numbers.

    Attributes
    ----------
    N, Q
        For each position and move, the number of recorded simulations and their average
        outcome for the player who moves. Row `bandit.root` is the position searched.
    root_counts
        That row of `N`, small enough to name in the `keep` or `trace` of `simulate`.

    References
    ----------
    @alg-uct; @kocsis2006bandit.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.GameBandit(bandits.make_tic_tac_toe(), rng, "XX..O....")
    >>> agent = bandits.UCTAgent(bandit, c=1, rng=rng)
    >>> outcomes = agent.run(300)
    >>> agent.recommend()
    2
    """

    bandit: GameBandit

    def __init__(self, bandit: GameBandit, c: float, rng: np.random.Generator) -> None:
        super().__init__(bandit, rng)
        require_bandit(self, bandit, isinstance(bandit, GameBandit), "a GameBandit")
        self.c = validate_number("c", c, low=0)
        self.N = np.zeros(bandit.successors.shape, dtype=int)
        self.Q = np.zeros(bandit.successors.shape)
        self.root_counts = np.zeros(self.k, dtype=int)

    def select_move(self, position: int) -> int:
        """Play an untried move if there is one, and otherwise the largest index.

        Parameters
        ----------
        position
            The index of a position that has a legal move.

        Returns
        -------
        A legal move.
        """
        N, Q = self.N[position], self.Q[position]
        is_legal = self.bandit.successors[position] != ILLEGAL
        untried = np.flatnonzero(is_legal & (N == 0))
        if len(untried) > 0:
            return int(untried[self.rng.integers(len(untried))])
        bonus = self.c * np.sqrt(math.log(N.sum()) / np.maximum(N, 1))
        return random_argmax(np.where(is_legal, Q + bonus, -np.inf), self.rng)

    def select_action(self) -> np.ndarray:
        """Choose both players' moves, from the root to the end of the game.

        Returns
        -------
        The line of moves, padded with zeros.
        """
        line = np.zeros(self.bandit.action_length, dtype=int)
        position, depth = self.bandit.root, 0
        while self.bandit.depths[position] > 0:
            line[depth] = self.select_move(position)
            position = self.bandit.successors[position, line[depth]]
            depth += 1
        return line

    def update(self, action: np.ndarray, reward: float) -> None:
        """Credit the outcome to each move, down to the first new position.

        Parameters
        ----------
        action
            The line of moves that was played.
        reward
            Its outcome for the player who moves at the root, in [0, 1].
        """
        require_unit(action[0], reward, self.k)
        _, depth = follow_line(self.bandit, action)
        self.root_counts[action[0]] += 1
        position = self.bandit.root
        for move in action[:depth]:
            N, Q = self.N[position], self.Q[position]
            N[move] += 1
            Q[move] += (reward - Q[move]) / N[move]
            position, reward = self.bandit.successors[position, move], 1 - reward
            if N.sum() == 1:
                break

    def recommend(self) -> int:
        """Return the most simulated move at the root; the average breaks ties.

        Returns
        -------
        A legal move.
        """
        root = self.bandit.root
        is_legal = self.bandit.successors[root] != ILLEGAL
        scores = self.N[root] + self.Q[root] / 2  # the second term is below one count
        return random_argmax(np.where(is_legal, scores, -np.inf), self.rng)

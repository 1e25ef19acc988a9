"""Small games for two players who alternate, as tables and as bandits to search."""

from collections.abc import Callable, Hashable, Mapping
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from banditbook.environments.base import Bandit
from banditbook.validation import (
    INTEGER_TYPES,
    require_arm,
    validate_integer,
    validate_number,
)

ILLEGAL = -1
MAX_POSITIONS = 200_000
MAX_MOVES = 100
EMPTY_BOARD = "." * 9
WINNING_LINES = (
    *((i, i + 1, i + 2) for i in (0, 3, 6)),
    *((i, i + 3, i + 6) for i in (0, 1, 2)),
    (0, 4, 8),
    (2, 4, 6),
)


class GameTable:
    """Every position of a finite game in which two players alternate.

    The two players' outcomes sum to 1. The game may have at most 200,000 positions,
    and none may recur in one line of play.

    Parameters
    ----------
    start
        The first position: any hashable value.
    list_moves
        `list_moves(position)` returns a dictionary from each legal move, an integer in
        0..99, to the position that it leads to. It is empty when the game is over.
    get_outcome
        `get_outcome(position)` is the outcome of a finished game for the player who
        would move next, in [0, 1]: 0 for a loss, 0.5 for a draw and 1 for a win.

    Attributes
    ----------
    positions
        The positions, starting with `start`. The arrays are indexed like this tuple.
    successors
        `successors[i, move]` is the index of the next position, or -1 if illegal.
    values
        The minimax value of each position, for the player to move.
    depths
        The largest number of moves that can follow each position.

    References
    ----------
    @sec-uct.

    Examples
    --------
    Take one or two counters from a pile. Whoever takes the last one wins.

    >>> import bandits
    >>> def list_moves(pile):
    ...     return {move: pile - 1 - move for move in (0, 1) if move < pile}
    >>> game = bandits.GameTable(4, list_moves, get_outcome=lambda pile: 0)
    >>> game.positions, game.values
    ((4, 3, 2, 1, 0), array([1., 0., 1., 1., 0.]))
    """

    def __init__(
        self,
        start: Hashable,
        list_moves: Callable[[Any], Mapping[int, Hashable]],
        get_outcome: Callable[[Any], float],
    ) -> None:
        self.positions, moves = _enumerate_positions(start, list_moves)
        move_count = 1 + max(max(row, default=0) for row in moves)
        self.successors = np.full((len(moves), move_count), ILLEGAL)
        self.values = np.zeros(len(moves))
        self.depths = np.zeros(len(moves), dtype=int)
        for index in _sort_successors_first(self.positions, moves):
            children = list(moves[index].values())
            if children:
                self.successors[index, list(moves[index])] = children
                self.values[index] = 1 - self.values[children].min()
                self.depths[index] = 1 + self.depths[children].max()
            else:
                position = self.positions[index]
                name = f"get_outcome({position!r})"
                self.values[index] = validate_number(name, get_outcome(position), 0, 1)
        for table in self.successors, self.values, self.depths:
            table.flags.writeable = False  # so that all runs may share them


class GameBandit(Bandit):
    """A position to search. Each round plays one line of moves to the end of the game.

    An action lists both players' moves; entries after the end of the game are ignored.
    The reward is the outcome for the first of the two. The gap is that of the first
    move, and the true values are the moves' minimax values (0 for an illegal move).

    Parameters
    ----------
    game
        A `GameTable`.
    rng
        A generator, which the game does not use.
    position
        One of `game.positions` with a legal move; by default the first.

    Attributes
    ----------
    root
        The index of `position`.
    successors, depths
        The game's tables.

    References
    ----------
    @sec-uct.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> game = bandits.make_tic_tac_toe()
    >>> bandit = bandits.GameBandit(game, np.random.default_rng(0), "XX.OO....")
    >>> print(bandit.pull([2, 0, 0, 0, 0]), bandit.pull([8, 5, 0, 0, 0]))
    1.0 0.0
    """

    def __init__(
        self, game: GameTable, rng: np.random.Generator, position: Hashable = None
    ) -> None:
        if not isinstance(game, GameTable):
            raise TypeError(f"game must be a GameTable, not {game!r}")
        position = game.positions[0] if position is None else position
        if position not in game.positions:
            raise ValueError(f"position must be in game.positions, not {position!r}")
        self.root = game.positions.index(position)
        self.successors, self.depths = game.successors, game.depths
        self._values = game.values
        self.action_length = int(self.depths[self.root])
        if self.action_length == 0:
            raise ValueError(f"position must have a legal move; {position!r} has none")
        children = self.successors[self.root]
        values = np.where(children == ILLEGAL, 0, 1 - game.values[children])
        super().__init__(values, rng)

    def pull(self, action: Any) -> float:
        """Play a line of moves from the root.

        Parameters
        ----------
        action
            An array of `action_length` moves.

        Returns
        -------
        The outcome for the player who moves at the root.
        """
        position, depth = follow_line(self, action)
        return 1 - self._values[position] if depth % 2 else self._values[position]

    def gap(self, action: Any) -> float:
        """Return the minimax value that the first move of a line gives up.

        Parameters
        ----------
        action
            An array of `action_length` moves.

        Returns
        -------
        The best move's value minus that of `action[0]`.
        """
        return self.true_values.max() - self.true_values[action[0]]


def follow_line(bandit: GameBandit, action: Any) -> tuple[int, int]:
    """Return the last position of a line and its depth; raise if a move is illegal."""
    if isinstance(action, INTEGER_TYPES):
        raise ValueError(f"action must be a line of moves, not {action}")
    position, depth = bandit.root, 0
    while bandit.depths[position] > 0:
        if depth == len(action):
            raise ValueError(f"action must reach the end of the game, not {action}")
        move = action[depth]
        require_arm(move, bandit.k)
        position = bandit.successors[position, move]
        if position == ILLEGAL:
            raise ValueError(f"action[{depth}] must be a legal move, not {move}")
        depth += 1
    return position, depth


@cache
def make_tic_tac_toe() -> GameTable:
    """Return noughts and crosses (tic-tac-toe). X moves first.

    Returns
    -------
    A `GameTable`. A position is nine characters from "XO.", row by row, and a move is
    the index of a square.

    Examples
    --------
    >>> import bandits
    >>> game = bandits.make_tic_tac_toe()
    >>> print(len(game.positions), game.values[0])
    5478 0.5
    """
    return GameTable(
        EMPTY_BOARD, _list_board_moves, lambda board: 0 if _has_line(board) else 0.5
    )


def _has_line(board: str) -> bool:
    return any(board[a] == board[b] == board[c] != "." for a, b, c in WINNING_LINES)


def _list_board_moves(board: str) -> dict[int, str]:
    if _has_line(board):
        return {}
    mark = "X" if board.count(".") % 2 else "O"
    return {i: board[:i] + mark + board[i + 1 :] for i in range(9) if board[i] == "."}


def _enumerate_positions(
    start: Hashable, list_moves: Callable[[Any], Mapping[int, Hashable]]
) -> tuple[tuple[Any, ...], list[dict[int, int]]]:
    """Return the reachable positions, and each one's map from a move to an index."""
    positions, indices = [start], {start: 0}
    moves: list[dict[int, int]] = []
    while len(moves) < len(positions):
        children = list_moves(positions[len(moves)])
        if not isinstance(children, Mapping):
            raise TypeError(f"list_moves must return a dictionary, not {children!r}")
        for move, child in children.items():
            validate_integer("each move from list_moves", move, 0, MAX_MOVES - 1)
            if child not in indices:
                indices[child] = len(positions)
                positions.append(child)
        moves.append({move: indices[child] for move, child in children.items()})
        if len(positions) > MAX_POSITIONS:
            raise ValueError(
                f"start={start!r} must lead to at most {MAX_POSITIONS:,} positions"
            )
    return tuple(positions), moves


def _sort_successors_first(
    positions: tuple[Any, ...], moves: list[dict[int, int]]
) -> list[int]:
    """Return the indices of the positions, each after all that can follow it."""
    graph = {index: row.values() for index, row in enumerate(moves)}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        position = positions[error.args[1][0]]
        raise ValueError(
            f"list_moves must not let a position recur, but {position!r} can; "
            "add a move counter to the position"
        ) from None

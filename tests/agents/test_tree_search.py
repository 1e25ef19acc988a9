"""UCT on noughts and crosses, and on a game of the reader's."""

import numpy as np
import pytest

import bandits


def make_agent(bandit, rng):
    return bandits.UCTAgent(bandit, 1, rng)


def make_search(position=None):
    rng = np.random.default_rng(0)
    bandit = bandits.GameBandit(bandits.make_tic_tac_toe(), rng, position)
    return make_agent(bandit, rng)


def test_update_adds_one_position_and_alternates_the_outcome():
    agent, line = make_search(), [0, 3, 1, 4, 2, 0, 0, 0, 0]
    for _ in range(3):
        agent.update(line, 1.0)
    assert agent.N[agent.N > 0].tolist() == [3, 2, 1]
    assert agent.Q[agent.N > 0].tolist() == [1, 0, 1]


def test_update_rejects_illegal_line_and_keeps_its_counts():
    agent = make_search()
    with pytest.raises(ValueError, match="legal move"):
        agent.update([0] * 9, 1.0)
    assert not agent.N.any() and not agent.root_counts.any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("position", "expected"),
    [("XX.OO....", {2}), ("XX..O....", {2}), ("X...O...X", {1, 3, 5, 7})],
)
def test_recommend_wins_blocks_and_avoids_a_fork(position, expected):
    agent = make_search(position)
    agent.run(600)
    assert agent.recommend() in expected


def test_recommend_is_legal_before_any_simulation():
    assert make_search("XOXXOOOX.").recommend() == 8


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 5])
def test_uct_finds_the_winning_move_of_nim(delay):
    def list_moves(pile):
        return {move: pile - 1 - move for move in range(3) if move < pile}

    game = bandits.GameTable(6, list_moves, lambda pile: 0)
    counts = bandits.simulate(
        lambda rng: bandits.GameBandit(game, rng),
        {"": make_agent},
        steps=300,
        runs=3,
        delay=delay,
        keep=["root_counts"],
        compiled=False,
    )[""].kept["root_counts"]
    assert counts.argmax(axis=1).tolist() == [1] * 3
    assert counts.sum(axis=1).tolist() == [300 - delay] * 3


def test_uct_refuses_experiment_by_name():
    with pytest.raises(TypeError, match="UCTAgent .* needs a GameBandit"):
        bandits.Experiment(["a", "b"], make_agent)

from functools import partial
from itertools import combinations

import numpy as np
import pytest
from scipy.special import rel_entr

import bandits

MATRIX = [[0.5, 0.1, 0.9], [0.9, 0.5, 0.8], [0.1, 0.2, 0.5]]


def make_elimination_agent(bandit, rng):
    return bandits.DuelingEliminationAgent(bandit, 0.01, rng)


AGENTS = [bandits.RMEDAgent, make_elimination_agent]


def simulate_agent(matrix, make_agent, steps, runs, **options):
    make_bandit = partial(bandits.DuelingBandit, matrix)
    return bandits.simulate(make_bandit, {"": make_agent}, steps, runs, **options)[""]


def generate_reference_pairs(agent):
    """RMED1 with sets, recomputing every statistic from `agent.wins`."""
    k, t = agent.k, agent.k * (agent.k - 1) // 2

    def compute_statistics():
        N = agent.wins + agent.wins.T
        Q = np.divide(agent.wins, N, out=np.full((k, k), 0.5), where=N > 0)
        terms = N * (rel_entr(Q, 0.5) + rel_entr(1 - Q, 0.5))
        return Q, np.where(Q <= 0.5, terms, 0).sum(axis=1)

    yield from combinations(range(k), 2)
    remaining = set(range(k))
    while True:
        queued = set()
        for a in sorted(remaining):
            Q, divergences = compute_statistics()
            leader = divergences.argmin()
            opponents = [b for b in range(k) if b != a and Q[a, b] <= 0.5]
            use_leader = leader in opponents or not opponents
            yield a, leader if use_leader else min(opponents, key=Q[a].item)
            t += 1
            remaining.remove(a)
            divergences = compute_statistics()[1]
            limit = divergences.min() + np.log(t) + 0.3 * k**1.01
            queued |= set(np.flatnonzero(divergences <= limit)) - remaining
        remaining = queued


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cyclic", "arithmetic"])
def test_rmed_matches_a_reference_implementation(name, rng):
    bandit = bandits.DuelingBandit(bandits.load_preference_matrix(name), rng)
    agent = bandits.RMEDAgent(bandit, rng)
    expected_pairs = generate_reference_pairs(agent)
    for _ in range(800):
        pair = agent.select_action()
        assert tuple(pair) == next(expected_pairs)
        # Fractional results avoid ties that the two would round differently.
        agent.update(pair, abs(bandit.pull(pair) - 0.01 * rng.random()))


@pytest.mark.slow
@pytest.mark.parametrize("name, expected", [("six-rankers", 315), ("cyclic", 86)])
def test_rmed_reproduces_the_published_regret(name, expected):
    matrix = bandits.load_preference_matrix(name)
    result = simulate_agent(matrix, bandits.RMEDAgent, 10**6, 16, compiled=True)
    assert abs(result.regret[-1] - expected) < 3 * result.regret_se[-1] < 0.3 * expected


@pytest.mark.slow
@pytest.mark.parametrize("make_agent", AGENTS)
@pytest.mark.parametrize("delay", [0, 20])
def test_agents_converge_to_the_winner(make_agent, delay):
    result = simulate_agent(MATRIX, make_agent, 1000, 3, delay=delay, compiled=False)
    assert result.optimal[-300:].mean() > 0.98


@pytest.mark.parametrize("make_agent", AGENTS)
def test_agents_play_a_single_arm(make_agent):
    assert simulate_agent([[0.5]], make_agent, 5, 1, compiled=False).regret[-1] == 0


@pytest.mark.parametrize("make_agent", AGENTS)
def test_agents_reject_a_problem_without_duels(make_agent, rng):
    with pytest.raises(TypeError, match="Agent cannot play .* holds duels"):
        make_agent(bandits.BernoulliBandit([0.1, 0.2], rng), rng)
    with pytest.raises(TypeError, match="Agent cannot play .* holds duels"):
        bandits.Experiment(["a", "b"], make_agent)


def test_update_counts_a_draw_as_half_and_rejects_other_results(rng):
    agent = bandits.RMEDAgent(bandits.DuelingBandit(MATRIX, rng), rng)
    agent.update((2, 0), 0.5)
    with pytest.raises(ValueError, match=r"\[0, 1\] for RMEDAgent"):
        agent.update((2, 0), -1)
    assert agent.wins[0, 2] == agent.wins[2, 0] == 0.5 and agent.N[0, 2] == 1


def test_elimination_ignores_late_wins_of_a_removed_arm(rng):
    agent = make_elimination_agent(bandits.DuelingBandit(MATRIX, rng), rng)
    for pair in (0, 1), (1, 2), (2, 0):
        for _ in range(50):
            agent.update(pair, 1)
    assert agent.active.tolist() == [False, False, True]

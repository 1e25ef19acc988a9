"""Agents that play from a precomputed table."""

from functools import cache

import numpy as np
import pytest

import bandits
from banditbook.theory import bayes_optimal
from tests.helpers import make_table_agent


def test_bayes_optimal_agent_infers_the_horizon_from_its_table():
    for horizon in 1, 2, 3, 200, 400:
        table = np.zeros(bayes_optimal.table_shape(horizon), np.int16)
        assert make_table_agent(bandits.BayesOptimalAgent, table).horizon == horizon


@pytest.mark.slow
def test_bayes_optimal_agent_earns_the_optimal_value():
    table = bandits.bayes_optimal_table(60)
    regret = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(rng.random(2), rng),
        {"": lambda bandit, rng: bandits.BayesOptimalAgent(bandit, table, rng)},
        steps=60,
        runs=4000,
        compiled=True,
    )[""]
    expected = 60 * 2 / 3 - bandits.bayes_optimal_value(60)
    assert abs(regret.regret[-1] - expected) < 4 * regret.regret_se[-1]


@pytest.mark.slow
def test_gittins_agent_earns_the_optimal_discounted_reward():
    discount, depth = 0.6, 22
    agent = make_table_agent(
        bandits.GittinsAgent, bandits.gittins_table(discount, depth, 0.3, 0.6)
    )

    @cache
    def value(record, by_index):
        if sum(record) == depth:
            return 0
        agent.S[:], agent.N[:] = record[::2], np.add(record[::2], record[1::2])
        found = []
        for a in [agent.select_action()] if by_index else [0, 1]:
            p = (0.3 + record[2 * a]) / (0.9 + record[2 * a] + record[2 * a + 1])
            won, lost = (
                value(tuple(x + (i == j) for i, x in enumerate(record)), by_index)
                for j in (2 * a, 2 * a + 1)
            )
            found.append(p + discount * (p * won + (1 - p) * lost))
        return max(found)

    start = 3, 2, 0, 0  # the arm with the lower mean has the higher index
    assert value(start, True) == pytest.approx(value(start, False), abs=1e-5)


AGENTS = [
    (bandits.BayesOptimalAgent, bandits.bayes_optimal_table(6)),
    (bandits.GittinsAgent, bandits.gittins_table(0.5, 6)),
]


@pytest.mark.parametrize(("kind", "table"), AGENTS)
def test_agents_break_ties_uniformly_and_reject_invalid_input(kind, table):
    agent = make_table_agent(kind, table)
    assert abs(sum(agent.select_action() for _ in range(1000)) - 500) < 80
    for bad in (0, np.nan), (0, 0.5), (-1, 1):
        with pytest.raises(ValueError, match="reward|action"):
            agent.update(*bad)
    assert agent.S.tolist() == agent.N.tolist() == [0, 0]
    agent.run(6)
    with pytest.raises(ValueError, match="horizon, 6|than 6 pulls"):
        agent.run(20)
    others = [other for _, other in AGENTS if other is not table]
    for wrong in [*others, table[:, 1:], 0.9, 60, None]:
        with pytest.raises(ValueError, match="table must come from"):
            make_table_agent(kind, wrong)

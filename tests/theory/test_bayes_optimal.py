"""The Bayes-optimal value and policy for two arms."""

import tracemalloc
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import bandits
from banditbook.theory import bayes_optimal
from tests.helpers import make_table_agent

PRIORS = [((1, 1), (1, 1)), ((0.5, 30), (0.25, 40)), ((1, 2), (50, 200))]


def compute_exact_values(horizon, alpha, beta):
    """From a record (s0, f0, s1, f1) to the value of each arm, in exact arithmetic."""

    @cache
    def values(record):
        if sum(record) == horizon:
            return (0,)
        found = []
        for a in 0, 1:
            wins = Fraction(alpha[a]) + record[2 * a]
            p = wins / (wins + Fraction(beta[a]) + record[2 * a + 1])
            won, lost = (
                max(values(tuple(x + (i == j) for i, x in enumerate(record))))
                for j in (2 * a, 2 * a + 1)
            )
            found.append(p * (1 + won) + (1 - p) * lost)
        return found

    return values


@pytest.mark.parametrize(
    ("horizon", "value"),
    [(1, 1 / 2), (2, 13 / 12), (3, 5 / 3), (4, 41 / 18), (60, 38.562343246635564)],
)
def test_bayes_optimal_value_matches_reference_values(horizon, value):
    assert bandits.bayes_optimal_value(horizon) == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize(("alpha", "beta"), PRIORS)
def test_bayes_optimal_value_and_table_match_exact_arithmetic(alpha, beta):
    horizon = 13
    values = compute_exact_values(horizon, alpha, beta)
    value = bandits.bayes_optimal_value(horizon, alpha, beta)
    assert value == pytest.approx(float(max(values((0, 0, 0, 0)))), abs=1e-12)
    table = bandits.bayes_optimal_table(horizon, alpha, beta)
    agent = make_table_agent(bandits.BayesOptimalAgent, table)
    for record in np.ndindex((horizon,) * 4):
        if sum(record) < horizon:
            agent.S[:], agent.N[:] = record[::2], np.add(record[::2], record[1::2])
            best = [v == max(values(record)) for v in values(record)]
            assert best[agent.select_action()]
            assert agent.optimal.tolist() == best


@pytest.mark.parametrize("lead", [[[1], [-1]], [[-1, 1]]])
def test_bayes_optimal_table_raises_if_no_threshold_exists(lead, monkeypatch):
    # After one pull, the arm is optimal if it failed but not if it succeeded.
    states = [(1, len(lead) - 1, np.array(lead), 0)]
    monkeypatch.setattr(bayes_optimal, "_backward_induction", lambda *_: states)
    with pytest.raises(ArithmeticError, match="no threshold"):
        bandits.bayes_optimal_table(2)


@pytest.mark.slow
def test_bayes_optimal_table_needs_little_memory_at_horizon_200():
    tracemalloc.start()
    value = bandits.bayes_optimal_value(200)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
    assert 38.57 / 60 < value / 200 < 2 / 3  # a longer game earns more a round


AGENTS = [
    (bandits.BayesOptimalAgent, bandits.bayes_optimal_table(6)),
    (bandits.GittinsAgent, bandits.gittins_table(0.5, 6)),
]


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bandits.bayes_optimal_value, [401], "horizon must be at most 400, not 401"),
        (bandits.bayes_optimal_table, [10**9], "horizon must be at most 400"),
        (bandits.bayes_optimal_value, [0], "horizon must be at least 1"),
        (bandits.bayes_optimal_value, [5, [1, 0]], "alpha must be positive"),
        (bandits.gittins_index, [1, 1, 1], r"discount must be in \[0, 0.999\]"),
        (bandits.gittins_index, [1, 0, 0.9], "beta must be positive"),
        (bandits.gittins_table, [0.995, 5], r"discount must be in \[0, 0.99\]"),
        (bandits.gittins_table, [0.9, 1001], "pulls must be at most 1,000"),
        (make_table_agent, [*AGENTS[0], 3], "bandit must have 2 arms"),
    ],
)
def test_bayesian_solvers_enforce_their_limits(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)

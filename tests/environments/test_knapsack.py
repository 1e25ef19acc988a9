import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog

import bandits


class LastArmAgent(bandits.Agent):
    def select_action(self):
        return self.k - 1

    def update(self, action, reward):
        pass


@pytest.mark.slow
def test_compute_best_mixture_matches_a_general_solver(rng):
    for _ in range(100):
        k = rng.integers(1, 7)
        values, costs = rng.integers(-1, 6, k) / 5, rng.integers(0, 6, k) / 5  # ties
        rho = rng.integers(12) / 10
        mixture = bandits.compute_best_mixture(values, costs, rho)
        optimum = -linprog(-values, [costs, np.ones(k)], [rho, 1]).fun
        assert mixture @ values == pytest.approx(optimum, abs=1e-9)
        assert mixture @ costs <= rho + 1e-12 and mixture.sum() <= 1 + 1e-12
        assert mixture.min() >= 0 and np.count_nonzero(mixture) <= 2


@pytest.mark.parametrize("steps", [100, 150])
def test_regret_counts_idle_rounds_up_to_the_horizon(steps):
    result = bandits.simulate(
        lambda rng: bandits.KnapsackBandit([0.5, 1], [0, 1], 25.5, 100, rng),
        {"": LastArmAgent},
        steps=steps,
        runs=1,
        compiled=False,
    )[""]
    assert result.rounds_played[0] == 25
    assert result.regret[-1] == pytest.approx(25.5 + 74.5 * 0.5 - 25)


def test_pull_is_refused_after_the_horizon(rng):
    bandit = bandits.KnapsackBandit([0.5], [0], 5, 1, rng)
    bandit.pull(0)
    with pytest.raises(ValueError, match="horizon=1"):
        bandit.pull(0)


def test_routing_bandit_takes_reward_and_cost_from_one_row(rng):
    rewards, costs = pd.DataFrame({"a": [True, False]}), pd.DataFrame({"a": [0.2, 1]})
    bandit = bandits.RoutingBandit(rewards, costs, 100, 100, rng)
    assert {tuple(bandit.pull(0)) for _ in range(50)} == {(1, 0.2), (0, 1)}


@pytest.mark.parametrize(
    "costs, message",
    [
        ([10, 200], "divide costs and budget"),
        ([0.1, 0.2, 0.3], "shape"),
        (pd.Series({"b": 1, "a": 0.1}), "same labels"),
    ],
)
def test_routing_bandit_rejects_invalid_costs(costs, message, rng):
    rewards = pd.DataFrame({"a": [1, 0], "b": [1, 1]})
    with pytest.raises(ValueError, match=message):
        bandits.RoutingBandit(rewards, costs, 10, 100, rng)

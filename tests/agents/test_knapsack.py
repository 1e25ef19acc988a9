import numpy as np
import pytest

import bandits


def simulate_agent(values, costs, budget, horizon, **options):
    return bandits.simulate(
        lambda rng: bandits.KnapsackBandit(values, costs, budget, horizon, rng),
        {"": bandits.PrimalDualAgent},
        steps=horizon,
        runs=4,
        keep=["bandit.spent"],
        compiled=True,
        **options,
    )[""]


@pytest.mark.slow
@pytest.mark.parametrize("delay", [0, 30])
def test_primal_dual_learns_the_best_mixture(delay):
    T = 100_000
    result = simulate_agent([0.5, 0.6, 0.9], [0.1, 0.5, 0.9], T / 2, T, delay=delay)
    assert result.pulls.mean(axis=0) / T == pytest.approx([0.5, 0, 0.5], abs=0.03)
    assert result.kept["bandit.spent"].max() <= T / 2
    assert 0 < result.regret[-1] < bandits.compute_primal_dual_bound(T, 3, 0.5)


@pytest.mark.slow
def test_primal_dual_prefers_the_best_ratio_if_no_arm_is_affordable():
    result = simulate_agent([0.1, 0.9], [0.4, 0.8], 10_000, 100_000)
    assert (result.pulls[:, 1] > 0.9 * result.pulls.sum(axis=1)).all()


@pytest.mark.slow
def test_primal_dual_prefers_the_best_reward_if_the_budget_is_ample():
    result = simulate_agent([0.5, 0.9], [0.0, 1.0], 10**6, 10_000)
    assert result.pulls[:, 1].min() > 9500


def test_primal_dual_rejects_a_problem_without_a_budget(rng):
    with pytest.raises(TypeError, match="PrimalDualAgent cannot .* a budget"):
        bandits.PrimalDualAgent(bandits.BernoulliBandit([0.5], rng), rng)
    with pytest.raises(TypeError, match="PrimalDualAgent cannot .* a budget"):
        bandits.Experiment(["a", "b"], bandits.PrimalDualAgent)


@pytest.mark.parametrize("feedback", [[2, 0.5], [0.5, 2], [0.5, np.nan]])
def test_update_rejects_feedback_outside_the_unit_interval(feedback, rng):
    agent = bandits.PrimalDualAgent(bandits.KnapsackBandit([1], [1], 5, 9, rng), rng)
    with pytest.raises(ValueError, match=r"must be in \[0, 1\]"):
        agent.update(0, feedback)
    assert agent.N[0] == 0

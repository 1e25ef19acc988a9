import itertools

import numpy as np
import pytest

import bandits
from banditbook.agents.lucb import LUCBAgent


def make_agent(true_values, seed=0, delta=0.1, epsilon=0.0):
    rng = np.random.default_rng(seed)
    bandit = bandits.GaussianBandit(true_values, rng)
    return LUCBAgent(bandit, delta, 1.0, rng, epsilon)


def compute_pull_limit(k, delta, radius):
    """Return the least count whose confidence radius is at most `radius`."""
    return next(
        n
        for n in itertools.count(1)
        if 2 / n * np.log(2 * k * n * (n + 1) / delta) <= radius**2
    )


def test_select_action_alternates_leader_and_challenger():
    agent = make_agent([0, 0, 0])
    # Arm 1 has the second-largest average, but arm 2 has the larger upper bound.
    for action, reward, count in (0, 1.0, 20), (1, 0.9, 20), (2, 0.0, 1):
        for _ in range(count):
            agent.update(action, reward)
    assert [agent.select_action() for _ in range(4)] == [0, 2, 0, 2]


def test_run_plays_each_arm_once_first():
    agent = make_agent([0, 100, 200, 300])
    agent.run(4)
    assert agent.N.tolist() == [1, 1, 1, 1]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("true_values", "epsilon"), [([0, 2, 1, -1], 0.0), ([2, 0, 2, 1.9], 0.8)]
)
def test_run_meets_sample_complexity_bound(true_values, epsilon, seed):
    agent = make_agent(true_values, seed, epsilon=epsilon)
    gaps = max(true_values) - np.array(true_values)
    radii = np.maximum(np.maximum(gaps, np.sort(gaps)[1]) / 4, epsilon / 2)
    bound = 2 * sum(compute_pull_limit(4, 0.1, radius) for radius in radii)
    agent.run(bound)
    assert agent.should_stop()
    assert gaps[agent.recommend()] <= epsilon


def test_should_stop_is_false_for_tied_arms_without_epsilon():
    assert len(make_agent([1, 1]).run(500)) == 500


def test_simulate_stops_under_batched_delay():
    result = bandits.simulate(
        lambda rng: bandits.GaussianBandit([0, 2, 1], rng),
        {"LUCB": lambda bandit, rng: LUCBAgent(bandit, 0.01, 1.0, rng)},
        steps=5000,
        runs=3,
        delay=bandits.BatchedDelay(50),
        workers=1,
        compiled=False,
    )
    assert result["LUCB"].stopped.all()
    assert result.to_frame().error_rate["LUCB"] == 0


@pytest.mark.parametrize(
    ("name", "value"), [("epsilon", -0.1), ("epsilon", np.nan), ("delta", 1.0)]
)
def test_init_rejects_invalid_arguments(name, value):
    with pytest.raises(ValueError, match=name):
        make_agent([0, 1], **{name: value})

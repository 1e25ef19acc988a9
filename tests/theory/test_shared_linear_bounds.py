"""Tests of the bounds for a shared parameter, against formulas and simulation."""

from itertools import product

import numpy as np
import pytest

import bandits

FEATURES = np.random.default_rng(0).uniform(-1, 1, size=(30, 2)) / np.sqrt(2)


def test_compute_oful_bound_matches_formula():
    log_volume = 3 * np.log(1 + 600 * 4 / 15)
    radius = 0.5 * np.sqrt(2 * np.log(10) + log_volume) + np.sqrt(5) * 7
    bound = bandits.compute_oful_bound(600, 3, 0.5, 7, 0.1, length=2, ridge=5)
    assert bound == pytest.approx(radius * np.sqrt(8 * 600 * log_volume))


def test_compute_phased_elimination_bound_matches_formula():
    expected = 18 * 2 + 18 * np.sqrt(3 * 256 * np.log(2 * 10 * 81 / 0.1))
    bound = bandits.compute_phased_elimination_bound(256, 3, 10, 2, 0.5, 0.1)
    assert bound == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "agent_class, bound",
    [
        (bandits.OFULAgent, bandits.compute_oful_bound(2000, 2, sigma=0.05)),
        (
            bandits.PhasedEliminationAgent,
            bandits.compute_phased_elimination_bound(2000, 2, 30, 2, sigma=0.05),
        ),
    ],
)
def test_upper_bound_lies_between_regret_of_agent_and_of_random_play(
    agent_class, bound
):
    results = bandits.simulate(
        lambda rng: bandits.ArmFeatureBandit(FEATURES, [0.6, 0.8], rng, sigma=0.05),
        {"": lambda bandit, rng: agent_class(bandit, rng, sigma=0.05)},
        steps=2000,
        runs=2,
        compiled=False,
    )
    values = FEATURES @ [0.6, 0.8]
    assert results[""].final_regret.max() < bound < 2000 * (max(values) - values.mean())


@pytest.mark.slow
def test_compute_hypercube_lower_bound_is_below_regret_of_thompson_sampling():
    arms = np.array(list(product([-1, 1], repeat=3)))
    results = bandits.simulate(
        lambda rng: bandits.ArmFeatureBandit(arms, rng.choice(arms) / 10, rng),
        {"": lambda bandit, rng: bandits.SharedThompsonAgent(bandit, rng, ridge=100)},
        steps=100,
        runs=30,
        compiled=False,
    )
    bound = bandits.compute_hypercube_lower_bound(100, 3)
    assert bound == pytest.approx(15 * np.exp(-2))
    assert bound < results[""].regret[-1]


def test_compute_phased_elimination_bound_rejects_negative_gap():
    with pytest.raises(ValueError, match="max_gap must be at least 0"):
        bandits.compute_phased_elimination_bound(10, 2, 5, -1)

"""Optimal weights, and the bounds of best-arm identification."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import rel_entr

import bandits
from banditbook.agents.identification import elimination_radius
from tests.helpers import assert_rate_at_most, simulate_bernoulli

PUBLISHED = [0.5, 0.45, 0.43, 0.4]  # Garivier and Kaufmann (2016), table 1
EASY = [0.3, 0.7, 0.5, 0.2]
CONFIDENT = {
    "Elimination": lambda b, rng: bandits.SuccessiveEliminationAgent(b, 0.05, 0.5, rng),
    "Track": lambda b, rng: bandits.TrackAndStopAgent(b, 0.05, rng),
}


def compute_glr_statistics(q, w):
    """For the first arm against each other, without the library's divergence."""
    m = (w[0] * q[0] + w[1:] * q[1:]) / (w[0] + w[1:])
    kl = lambda p: rel_entr(p, m) + rel_entr(1 - p, 1 - m)  # noqa: E731
    return w[0] * kl(q[0]) + w[1:] * kl(q[1:]), kl(q[0]) / kl(q[1:])


def test_optimal_weights_and_characteristic_time_match_the_paper():
    weights = np.array([0.417, 0.390, 0.136, 0.057])
    assert bandits.optimal_weights(PUBLISHED) == pytest.approx(weights, abs=5e-4)
    assert bandits.optimal_weights(PUBLISHED[::-1]) == pytest.approx(
        weights[::-1], abs=5e-4
    )
    assert bandits.characteristic_time(PUBLISHED) == pytest.approx(989.79, abs=5e-3)


@pytest.mark.parametrize("q", [[0.9, 0.8], [0.1, 0.05, 0.01], [1, 0.6, 0.6, 0]])
def test_optimal_weights_match_a_general_optimiser(q):
    q, k = np.array(q), len(q)
    found = minimize(
        np.sum,
        np.full(k, 100.0),
        bounds=[(1e-3, None)] * k,
        constraints={
            "type": "ineq",
            "fun": lambda n: 100 * (compute_glr_statistics(q, n)[0] - 1),
        },
        tol=1e-12,
    )
    assert bandits.characteristic_time(q) == pytest.approx(found.fun, rel=1e-5)
    assert bandits.optimal_weights(q) == pytest.approx(found.x / found.fun, abs=1e-3)


@pytest.mark.slow
def test_optimal_weights_meet_both_conditions_on_extreme_problems(rng):
    for _ in range(150):
        shape = rng.choice([0.2, 1, 50])
        q = np.unique(rng.beta(shape, shape, 30).round(4))[::-1][: rng.integers(2, 30)]
        gains, ratios = compute_glr_statistics(q, bandits.optimal_weights(q))
        assert gains == pytest.approx(gains[0], rel=1e-5)
        assert ratios.sum() == pytest.approx(1, rel=1e-5)


@pytest.mark.parametrize(
    "Agent, bound, budget",
    [
        (bandits.UniformSamplingAgent, bandits.uniform_sampling_bound, 200),
        (bandits.SequentialHalvingAgent, bandits.sequential_halving_bound, 3000),
    ],
)
@pytest.mark.slow
def test_fixed_budget_bounds_hold_in_simulation(Agent, bound, budget):
    result = simulate_bernoulli(EASY, lambda b, rng: Agent(b, budget, rng), 10**6, 500)
    assert result.stopped.all() and result.stopping_time.max() <= budget
    assert bound(budget, EASY, 0.5) < 0.15
    assert_rate_at_most(result.simple_regret > 0, bound(budget, EASY, 0.5))


def test_identification_bounds_match_hand_calculations():
    assert bandits.uniform_sampling_bound([8, 11], EASY, 0.5) == pytest.approx(
        np.exp([-0.08, -0.32, -0.5]).sum()
    )
    bound = bandits.sequential_halving_bound([7, 800], EASY, 0.5)  # H₂ = 50
    assert np.isnan(bound[0]) and bound[1] == pytest.approx(6 / np.e)
    n = next(n for n in range(1, 999) if 4 * elimination_radius(n, 2, 0.1, 0.5) <= 1)
    assert bandits.successive_elimination_bound(0.1, [0, 1], 0.5) == 2 * n
    assert elimination_radius(4, 5, 0.2, 2) == pytest.approx(np.sqrt(2 * np.log(1000)))


@pytest.mark.parametrize("name", CONFIDENT)
@pytest.mark.slow
def test_fixed_confidence_bounds_hold_in_simulation(name):
    result = simulate_bernoulli(EASY, CONFIDENT[name], 10**6, 200)
    assert result.stopped.all()
    assert_rate_at_most(result.simple_regret > 0, 0.05)
    assert result.stopping_time.mean() > bandits.characteristic_time(EASY) * np.log(5)
    if name == "Elimination":
        most = bandits.successive_elimination_bound(0.05, EASY, 0.5)
        assert_rate_at_most(result.stopping_time > most, 0.05)

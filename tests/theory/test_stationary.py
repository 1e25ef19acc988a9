"""The bounds for arms that never change: their values, and simulations under them."""

import math

import numpy as np
import pytest
from scipy.stats import norm

import bandits

RARE = [0.1] + [0.05] * 3 + [0.02] * 3 + [0.01] * 3
T = np.arange(1, 5001)
BOUNDS = [
    lambda T: bandits.explore_then_commit_bound(T, [0.5, 0.3], 10, 0.5),
    lambda T: bandits.ucb_bound(T, [0.5, 0.3]),
    lambda T: bandits.ucb_gap_free_bound(T, 2),
    lambda T: bandits.moss_bound(T, [0.5, 0.3], 0.5),
    lambda T: bandits.minimax_lower_bound(T, 2),
    lambda T: bandits.lai_robbins_line(T, [0.5, 0.3]),
]


def test_bounds_match_hand_calculations():
    expected = [2 + 16 * 0.670320, 184.2068 + 0.857974, 85.83864 + 8.579736]
    expected += [275.7716 + 0.2, 10 / 27, 0.2 / 0.0822829 * 4.605170]
    assert [bound(100) for bound in BOUNDS] == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("bound", BOUNDS)
def test_bounds_keep_the_shape_of_horizons_and_reject_invalid_ones(bound):
    assert np.shape(bound(10)) == ()
    assert list(bound([10, 100])) == pytest.approx([bound(10), bound(100)])
    for bad in 0, [10, -1], [], math.nan:
        with pytest.raises(ValueError, match="horizons"):
            bound(bad)


def test_bounds_reject_problems_outside_their_theorem():
    for bound in bandits.ucb_bound, bandits.lai_robbins_line:
        with pytest.raises(ValueError, match="true_values"):
            bound(100, [2, 0])
    np.testing.assert_allclose(bandits.minimax_lower_bound([8, 9], 10), [np.nan, 1 / 3])


@pytest.mark.parametrize(
    ("values", "sigma", "constant"),
    [
        ([0.9, 0.8], None, 2.2521),
        (RARE, None, 17.4452),
        ([0.9, 0.8, 0.9], None, 2.2521),
        ([0.5, 0.5], None, 0),
        ([1, 0.5], None, 0),
        ([0.5, 0], None, 0.5 / math.log(2)),
        ([3, 1, -1], 2, 6),
    ],
)
def test_lai_robbins_constant(values, sigma, constant):
    found = bandits.lai_robbins_constant(values, sigma)
    assert found == pytest.approx(constant, abs=5e-5)


def test_lai_robbins_constant_is_finite_when_values_differ_by_rounding():
    assert 0 < bandits.lai_robbins_constant([0.3, 0.1 + 0.2]) < math.inf


@pytest.mark.parametrize("values", [[0.9, 0.1], [0.6, 0.5, 0.3], [0.5, 0.5, 0]])
@pytest.mark.slow
def test_upper_bounds_hold_in_simulation(values):
    results = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(values, rng),
        {
            "commit": lambda b, rng: bandits.ExploreThenCommitAgent(b, 20, rng),
            "UCB1": lambda b, rng: bandits.UCBAgent(b, math.sqrt(2), rng),
            "MOSS": lambda b, rng: bandits.MOSSAgent(b, len(T), 0.5, rng),
        },
        steps=len(T),
        runs=200,
    )
    for name, bound in [
        ("commit", bandits.explore_then_commit_bound(T, values, 20, 0.5)),
        ("UCB1", bandits.ucb_bound(T, values)),
        ("UCB1", bandits.ucb_gap_free_bound(T, len(values))),
        ("MOSS", bandits.moss_bound(len(T), values, 0.5)),
    ]:
        assert np.all(results[name].regret <= bound + 1e-9)


@pytest.mark.parametrize("n", [1, 10, 100, 1000])
def test_bounds_enclose_the_exact_regret_of_explore_then_commit(n):
    gaps = np.geomspace(0.001, 1, 60)
    exact = gaps * (n + (5000 - 2 * n) * norm.cdf(-gaps * math.sqrt(n / 2)))
    upper = [bandits.explore_then_commit_bound(5000, [gap, 0], n, 1) for gap in gaps]
    assert np.all(exact <= np.array(upper) + 1e-9)
    assert exact.max() >= bandits.minimax_lower_bound(5000, 2)


@pytest.mark.slow
def test_thompson_bound_holds_in_simulation():
    result = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(rng.random(2), rng),
        {"": bandits.BernoulliThompsonAgent},
        20_000,
        40,
    )[""]
    bound = bandits.thompson_bound(np.arange(1, 20_001), 2)
    assert np.all(result.regret + 4 * result.regret_se < bound)
    assert bound[-1] < 20_000 / 6  # so choosing at random would break it


def test_thompson_bound_matches_a_hand_calculation():
    assert bandits.thompson_bound(100, 4) == pytest.approx(191.677, abs=1e-3)
    with pytest.raises(ValueError, match="horizons must be at least 1"):
        bandits.thompson_bound([0, 1], 4)

"""Quantiles of the regret."""

import numpy as np
import pytest

import bandits
from banditbook.simulation.quantiles import choose_sample_rounds

QUANTILES = [0.1, 0.5, 0.9]


def simulate_ucb(steps, **options):
    return bandits.simulate(
        lambda rng: bandits.GaussianBandit(rng.normal(size=3), rng),
        {"": lambda bandit, rng: bandits.UCBAgent(bandit, 1, rng)},
        steps,
        runs=21,
        quantiles=QUANTILES,
        trace=["regret"],
        **options,
    )[""]


def test_regret_quantiles_of_short_job_are_exact():
    result = simulate_ucb(30, compiled=False)
    expected = np.quantile(result.trace["regret"], QUANTILES, axis=0)
    np.testing.assert_array_equal(result.regret_quantiles, expected)
    np.testing.assert_array_equal(result.to_frame()["regret_q0.9"], expected[2])


@pytest.mark.slow
def test_regret_quantiles_of_long_job_are_exact_at_quantile_rounds():
    serial, parallel = (simulate_ucb(5000, workers=n, compiled=True) for n in (1, 3))
    np.testing.assert_array_equal(serial.regret_quantiles, parallel.regret_quantiles)
    expected = np.quantile(serial.trace["regret"], QUANTILES, axis=0)
    indices = serial.quantile_rounds - 1
    actual = serial.regret_quantiles
    np.testing.assert_array_equal(actual[:, indices], expected[:, indices])
    following = indices[np.searchsorted(indices, np.arange(5000))]
    assert (actual <= expected[:, following]).all() and (np.diff(actual) >= 0).all()


@pytest.mark.parametrize("steps", [1, 101, 1001, 10**7])
@pytest.mark.parametrize(("runs", "limit"), [(1, 1000), (2000, 500), (10**6, 100)])
def test_choose_sample_rounds_is_bounded_and_spans_horizon(steps, runs, limit):
    rounds = choose_sample_rounds(steps, runs)
    assert (rounds[0], rounds[-1]) == (1, steps) and len(rounds) <= limit
    assert (np.diff(rounds) > 0).all()

import numpy as np
import pytest
from scipy import stats

from banditbook.inference.mean_bounds import (
    compute_betting_bound,
    compute_bootstrap_bound,
)


def test_compute_bootstrap_bound_matches_sampled_quantile():
    rng = np.random.default_rng(0)
    values = rng.lognormal(size=12)
    means = rng.dirichlet(np.ones(13), 200_000) @ np.append(values, 0)
    bound = compute_bootstrap_bound(values, np.ones(12), 0.025)
    assert np.mean(means < bound) == pytest.approx(0.025, abs=0.002)


@pytest.mark.parametrize("trial_count", [1, 2, 10, 200])
def test_bounds_against_exact_binomial_tail(trial_count):
    for successes in range(1, trial_count + 1):
        sample = np.array([0.0, 1.0]), np.array([trial_count - successes, successes])
        bounds = [
            compute_bootstrap_bound(*sample, 0.025),
            compute_betting_bound(*sample, 0.025),
        ]
        bootstrap, betting = stats.binom.sf(successes - 1, trial_count, bounds)
        assert bootstrap == pytest.approx(0.025, abs=0.002)
        assert betting <= 0.025


@pytest.mark.parametrize("trial_count", [1e6, 1e14])
def test_compute_bootstrap_bound_approaches_normal_bound(trial_count):
    counts = np.array([0.7, 0.3]) * trial_count
    bound = compute_bootstrap_bound(np.array([0.0, 1.0]), counts, 0.025)
    radius = 1.96 * np.sqrt(0.21 / trial_count)
    assert 0.3 - bound == pytest.approx(radius, rel=0.01)


@pytest.mark.parametrize("power", [6, 12])
def test_compute_betting_bound_reaches_wealth_threshold(power):
    values = np.random.default_rng(0).lognormal(size=2**power)
    bound = compute_betting_bound(values, np.ones(2**power), 0.05)
    fractions = 0.5 ** np.arange(1, power + 1)
    wealth = [np.prod(1 - f + f * values / bound) for f in fractions]
    assert np.mean(wealth) == pytest.approx(20)

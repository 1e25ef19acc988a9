import numpy as np
import pytest
from scipy import stats

from banditbook.inference.design import (
    METHODS,
    compute_sample_size,
    compute_sequential_boundaries,
)

RUNS = 100_000


def simulate_z(fractions, drift):
    steps = np.diff(fractions, prepend=0)
    rng = np.random.default_rng(0)
    paths = rng.normal(drift * steps, np.sqrt(steps), (RUNS, len(steps))).cumsum(axis=1)
    return paths / np.sqrt(fractions)


def test_compute_sample_size_matches_reference_values():
    assert compute_sample_size(0.10, 0.12) == compute_sample_size(0.12, 0.10) == 3841
    assert compute_sample_size(50, 55, power=0.9, sigma=10) == 85
    assert compute_sample_size(0, 1, 0.025, sigma=5, sides=1) == 393


@pytest.mark.parametrize("ratio", [1, 0.25, 9])
def test_compute_sample_size_gives_stated_power(ratio):
    n = compute_sample_size(0.10, 0.12, ratio=ratio)
    counts = np.array([n, round(ratio * n)])
    totals = np.random.default_rng(0).binomial(counts, [0.10, 0.12], (RUNS, 2))
    pooled = totals.sum(axis=1) / counts.sum()
    z = (totals / counts) @ [-1, 1] / np.sqrt(pooled * (1 - pooled) * sum(1 / counts))
    assert np.mean(z > 1.96) == pytest.approx(0.8, abs=0.01)


@pytest.mark.parametrize(
    ("looks", "pocock", "obrien_fleming"),
    [(1, 1.960, 1.960), (2, 2.178, 1.977), (5, 2.413, 2.040), (20, 2.672, 2.126)],
)
def test_boundaries_match_published_constants(looks, pocock, obrien_fleming):
    """Jennison and Turnbull (2000), tables 2.1 and 2.3."""
    actual = compute_sequential_boundaries(looks, method="pocock")
    assert actual == pytest.approx([pocock] * looks, abs=6e-4)
    actual = compute_sequential_boundaries(looks)
    assert actual[-1] == pytest.approx(obrien_fleming, abs=6e-4)


@pytest.mark.slow
@pytest.mark.parametrize("sides", [1, 2])
@pytest.mark.parametrize("method", [*METHODS, lambda fraction: 0.05 * fraction**2])
def test_design_has_stated_level_and_power_at_uneven_looks(method, sides):
    fractions = np.array([0.05, 0.3, 0.31, 0.8, 1])
    boundaries = compute_sequential_boundaries(fractions, method=method, sides=sides)
    z = simulate_z(fractions, 0)
    is_rejected = ((abs(z) if sides == 2 else z) >= boundaries).any(axis=1)
    assert stats.binomtest(is_rejected.sum(), RUNS, 0.05).pvalue > 1e-4
    n = compute_sample_size(
        0, 0.01, sigma=1, sides=sides, looks=fractions, method=method
    )
    z = simulate_z(fractions, 0.01 * np.sqrt(n / 2))
    assert np.mean((z >= boundaries).any(axis=1)) == pytest.approx(0.8, abs=0.006)


def test_spending_boundaries_do_not_depend_on_later_looks():
    method = "obrien-fleming-spending"
    interim = compute_sequential_boundaries([0.2, 0.4], method=method)
    final = compute_sequential_boundaries([0.2, 0.4, 0.41, 1], method=method)
    assert interim == pytest.approx(final[:2])
    assert interim == pytest.approx([4.877, 3.357], abs=1e-3)


def test_spending_nothing_gives_infinite_boundary():
    boundaries = compute_sequential_boundaries(2, method=lambda f: 0.05 * (f == 1))
    assert boundaries == pytest.approx([np.inf, 1.959964])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: compute_sample_size(10, 12), "unless sigma is given"),
        (lambda: compute_sample_size(0.1, 0.1), "must differ"),
        (lambda: compute_sample_size(0, 0), "must differ"),
        (lambda: compute_sample_size(0.1, 0.2, alpha=0.95), "alpha must be"),
        (lambda: compute_sample_size(0.1, 0.2, power=80), "power must be"),
        (lambda: compute_sample_size(0.1, 0.2, power=0.01), "above alpha"),
        (lambda: compute_sample_size(0.1, 0.2, looks=[0.5]), "end at 1"),
        (lambda: compute_sequential_boundaries(0), "looks must be at least 1"),
        (lambda: compute_sequential_boundaries(10**6), "at most 100"),
        (lambda: compute_sequential_boundaries([100, 200]), "fractions of the final"),
        (lambda: compute_sequential_boundaries([0.6, 0.5, 1]), "increase"),
        (lambda: compute_sequential_boundaries([0.5]), "obrien-fleming-spending"),
        (lambda: compute_sequential_boundaries(2, method="peto"), "not 'peto'"),
        (lambda: compute_sequential_boundaries(2, method=lambda f: f), "alpha = 0.05"),
    ],
)
def test_design_refuses_bad_arguments(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()

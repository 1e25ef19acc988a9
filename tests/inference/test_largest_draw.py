import itertools

import numpy as np
import pytest
from scipy import special, stats

from banditbook.inference.largest_draw import (
    compute_beta_win_probabilities,
    compute_normal_win_probabilities,
    compute_student_win_probabilities,
)

DRAW_COUNT = 20_000


def assert_matches_draws(probabilities, draws):
    is_largest = draws == draws.max(axis=1, keepdims=True)
    rates = (is_largest / is_largest.sum(axis=1, keepdims=True)).mean(axis=0)
    se = np.sqrt((probabilities * (1 - probabilities) + 1e-4) / len(draws))
    assert np.all(abs(rates - probabilities) < 5 * se)


@pytest.mark.parametrize(
    ("alpha", "beta"),
    [
        ([1, 5000], [1, 95000]),
        ([3, 80], [20, 30]),
        ([2, 0.5], [0.5, 40.5]),
        ([100_000, 100_500], [900_000, 899_500]),
    ],
)
def test_beta_win_probabilities_match_closed_form(alpha, beta):
    (_, c), (b, d), i = alpha, beta, np.arange(alpha[0])
    terms = (
        special.betaln(c + i, b + d) - special.betaln(1 + i, b) - special.betaln(c, d)
    )
    expected = (np.exp(terms) / (b + i)).sum()
    actual = compute_beta_win_probabilities(
        np.array(alpha, float), np.array(beta, float)
    )
    assert actual == pytest.approx([expected, 1 - expected], rel=1e-5)


@pytest.mark.parametrize(
    ("alpha", "beta"),
    [
        ([1, 1], [0.01, 0.1]),
        ([1000.25, 1000.25], [0.25, 0.25]),
        ([0.001, 0.002, 0.001], [5, 1, 0.001]),
    ],
)
def test_beta_win_probabilities_include_floating_point_ties(alpha, beta):
    alpha, beta = np.array(alpha, float), np.array(beta, float)
    draws = np.random.default_rng(0).beta(alpha, beta, (DRAW_COUNT, len(alpha)))
    assert_matches_draws(compute_beta_win_probabilities(alpha, beta), draws)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_win_probabilities_match_draws_at_mixed_scales(seed):
    rng = np.random.default_rng(seed)
    k = rng.integers(1, 6)
    shape = DRAW_COUNT, k
    alpha, beta = 10 ** rng.uniform(-2, 5, (2, k))
    actual = compute_beta_win_probabilities(alpha, beta)
    assert_matches_draws(actual, rng.beta(alpha, beta, shape))
    df, scale = 10 ** rng.uniform(-1, 4, k), 10 ** rng.uniform(-3, 2, k)
    centre = rng.normal(size=k)
    actual = compute_normal_win_probabilities(centre, scale)
    assert_matches_draws(actual, rng.normal(centre, scale, shape))
    actual = compute_student_win_probabilities(df, centre, scale)
    assert_matches_draws(actual, centre + scale * rng.standard_t(df, shape))


@pytest.mark.parametrize("counts", [(1, 2, 7), (1, 40, 250), (1, 499)])
def test_beta_win_probabilities_of_integers_match_integration(counts):
    for parameters in itertools.product(counts, repeat=4):
        alpha, beta = np.reshape(parameters, (2, 2)).astype(float)
        integrated = compute_beta_win_probabilities(alpha + 1e-11, beta)
        exact = compute_beta_win_probabilities(alpha, beta)
        assert exact == pytest.approx(integrated, abs=1e-7)
        assert exact.min() > 0


def test_beta_win_probabilities_are_exact_for_1000_arms():
    # A Beta(alpha, 1) draw wins with probability alpha / sum(alpha).
    alpha = np.random.default_rng(0).uniform(1, 100, 1000)
    actual = compute_beta_win_probabilities(alpha, np.ones(1000))
    assert actual == pytest.approx(alpha / alpha.sum(), rel=1e-4)


@pytest.mark.parametrize("gap", [0, 1, 5])
@pytest.mark.parametrize("scale", [1e-6, 1, 1e3])
def test_normal_and_cauchy_win_probabilities_match_closed_forms(gap, scale):
    scales = np.array([1, scale])
    centres = np.array([0, gap * np.hypot(1, scale)])
    actual = compute_normal_win_probabilities(centres, scales)[0]
    assert actual == pytest.approx(stats.norm.sf(gap), rel=1e-4)
    actual = compute_student_win_probabilities(np.ones(2), centres, scales)[0]
    assert actual == pytest.approx(stats.cauchy.sf(centres[1] / (1 + scale)), rel=1e-4)


def test_student_win_probabilities_accept_vague_prior():
    df, scale = np.array([0.002, 0.002, 5]), np.array([30.0, 30, 1])
    actual = compute_student_win_probabilities(df, np.zeros(3), scale)
    assert actual == pytest.approx([0.375, 0.375, 0.25], abs=1e-3)


def test_beta_win_probabilities_refuse_posteriors_beyond_float_precision():
    with pytest.raises(ValueError, match="too concentrated"):
        compute_beta_win_probabilities(np.full(2, 1e15), np.full(2, 3e15))

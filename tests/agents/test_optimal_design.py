"""Tests of G-optimal design against the Kiefer-Wolfowitz theorem."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import bandits
from banditbook.agents.optimal_design import take_frank_wolfe_step

RNG = np.random.default_rng(0)
NORMAL = RNG.normal(size=(300, 5))
SPHERE = NORMAL / np.linalg.norm(NORMAL, axis=1, keepdims=True)
FULL_RANK_FEATURES = {
    "normal": NORMAL,
    "10,000 arms": RNG.normal(size=(10_000, 10)),
    "sphere": SPHERE,
    "perturbed sphere": SPHERE * (1 + 1e-6 * RNG.normal(size=(300, 1))),
    "hypercube": np.array(list(product([-1, 1], repeat=7))),
    "fine grid": np.vander(np.linspace(-1, 1, 2001), 6),
    "duplicates": np.tile(NORMAL[:20], (10, 1)),
    "zero rows": np.vstack([np.zeros((3, 5)), NORMAL]),
    "scaled rows": NORMAL * 10 ** RNG.uniform(-3, 3, size=(300, 1)),
    "one feature": np.array([[1], [-3], [2]]),
    "basis": np.eye(6),
}


def compute_reference_leverages(features, weights):
    V = features.T @ (weights[:, None] * features)
    return (features * np.linalg.solve(V, features.T).T).sum(axis=1)


def assert_optimal(features, weights):
    d = features.shape[1]
    assert weights.min() >= 0 and weights.sum() == pytest.approx(1, abs=1e-12)
    assert np.count_nonzero(weights) <= d * (d + 1) // 2
    leverages = compute_reference_leverages(features, weights)
    assert leverages.max() == pytest.approx(d, rel=1e-8)


@pytest.mark.slow
@pytest.mark.parametrize("name", FULL_RANK_FEATURES)
def test_compute_g_optimal_design_reaches_leverage_d_on_small_support(name):
    features = FULL_RANK_FEATURES[name]
    assert_optimal(features, bandits.compute_g_optimal_design(features))


@pytest.mark.parametrize(
    "features",
    [
        NORMAL * [1e-200, 1e-8, 1, 1e8, 1e200],
        NORMAL @ RNG.normal(size=(5, 12)),
        NORMAL @ RNG.normal(size=(5, 7)) * np.logspace(-9, 9, 7),
        np.column_stack([NORMAL, np.zeros(300), NORMAL[:, 0]]),
    ],
    ids=["scaled", "rank-deficient", "both", "zero and repeated columns"],
)
def test_compute_g_optimal_design_depends_only_on_column_space(features):
    assert_optimal(NORMAL, bandits.compute_g_optimal_design(features))


def test_compute_g_optimal_design_keeps_small_variation_of_timestamps():
    seconds = np.arange(11)
    features = np.column_stack([np.ones(11), 1.7e9 + seconds])
    expected = np.isin(seconds, [0, 10]) / 2
    assert bandits.compute_g_optimal_design(features) == pytest.approx(expected)


def test_compute_g_optimal_design_finds_legendre_points_of_cubic():
    x = np.append(np.linspace(-1, 1, 41), [-(0.2**0.5), 0.2**0.5])
    weights = bandits.compute_g_optimal_design(np.vander(x, 4))
    assert weights[[0, 40, 41, 42]] == pytest.approx([0.25] * 4, abs=1e-6)


@pytest.mark.parametrize(
    "features, expected",
    [
        ([[3, 4]], [1]),
        ([[0, 0], [0, 0]], [1, 0]),
        ([[1, 2, 3], [1, 0, 0]], [0.5, 0.5]),
        (pd.DataFrame({"a": [True, False], "b": [0.0, 2.0]}), [0.5, 0.5]),
    ],
)
def test_compute_g_optimal_design_accepts_small_tables(features, expected):
    assert bandits.compute_g_optimal_design(features) == pytest.approx(expected)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (([[1, np.nan]],), "finite"),
        (([1, 2],), "2-dimensional"),
        ((np.zeros((0, 2)),), "not empty"),
        (([[1]], 0), "tolerance"),
    ],
)
def test_compute_g_optimal_design_rejects_invalid_input(arguments, message):
    with pytest.raises(ValueError, match=message):
        bandits.compute_g_optimal_design(*arguments)


def test_compute_leverages_matches_definition_at_any_scale():
    counts = np.random.default_rng(1).integers(0, 4, size=300)
    expected = compute_reference_leverages(NORMAL, counts)
    features = NORMAL * np.logspace(-20, 20, 5)
    assert bandits.compute_leverages(features, counts) == pytest.approx(expected)


def test_compute_leverages_is_infinite_only_outside_span_of_support():
    features = [[1, 1], [2, 2], [1, 0], [0, 0]]
    leverages = bandits.compute_leverages(features, [4, 0, 0, 0])
    assert leverages == pytest.approx([0.25, 1, np.inf, 0])


@pytest.mark.parametrize("weights", [[1], [1, -1], pd.Series([1, 2], index=[1, 0])])
def test_compute_leverages_rejects_invalid_weights(weights):
    with pytest.raises(ValueError, match="weights"):
        bandits.compute_leverages(pd.DataFrame(np.eye(2)), weights)


def test_take_frank_wolfe_step_lowers_largest_leverage_to_d():
    weights = np.full(300, 1 / 300)
    arm = compute_reference_leverages(NORMAL, weights).argmax()
    new_weights = take_frank_wolfe_step(NORMAL, weights)
    assert compute_reference_leverages(NORMAL, new_weights)[arm] == pytest.approx(5)

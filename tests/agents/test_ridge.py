"""`RidgeModels` against exact and batch solutions."""

from fractions import Fraction

import numpy as np
import pytest

import bandits
from banditbook.environments.contextual import MAX_LOOP_DIMENSION

AGENTS = {
    "LinUCB": lambda bandit, rng: bandits.LinUCBAgent(bandit, 1.0, rng),
    "Thompson": bandits.LinearThompsonAgent,
}
# One dimension for the loops, and one for the array operations.
each_dimension = pytest.mark.parametrize("d", [2, MAX_LOOP_DIMENSION + 1])


def test_predict_and_add_reject_invalid_input():
    models = bandits.RidgeModels(2, 2, 1.0)
    with pytest.raises(ValueError, match="context must hold 2 numbers"):
        models.predict(0, np.ones(3))
    for arm, reward in (-1, 1.0), (0, np.nan):
        with pytest.raises(ValueError, match="action|reward"):
            models.add(arm, [1, 2], reward)


@pytest.mark.parametrize("size", [1e4, 1e9, 1e50])
@each_dimension
def test_predict_is_accurate_after_one_huge_context(d, size):
    models, x = bandits.RidgeModels(1, d, 1.0), np.pad([size, size], (0, d - 2))
    models.add(0, x, 1.0)
    assert models.predict(0, x) == pytest.approx((1, 1))
    orthogonal = np.pad([1.0, -1.0], (0, d - 2))
    assert models.predict(0, orthogonal)[1] == pytest.approx(np.sqrt(2))


@each_dimension
def test_predict_matches_exact_arithmetic_on_badly_scaled_features(d, rng):
    X = (1 + 1e-3 * rng.normal(size=(201, 2))) * [1e9, 1e-1]
    y = rng.normal(size=200)
    models = bandits.RidgeModels(1, d, 1e-9)
    padded = np.pad(X, [(0, 0), (0, d - 2)])
    for x, reward in zip(padded, y, strict=False):
        models.add(0, x, reward)
    exact = np.vectorize(Fraction)
    past, x = exact(X[:-1]), exact(X[-1])
    (p, q), (_, r) = past.T @ past + exact(1e-9 * np.eye(2))
    solved = np.array([[r, -q], [-q, p]]) @ x / (p * r - q * q)
    expected = float(solved @ past.T @ exact(y)), float(solved @ x) ** 0.5
    assert models.predict(0, padded[-1]) == pytest.approx(expected, rel=1e-9)


class ReplayBandit(bandits.Bandit):
    """One arm, and a table of contexts and rewards that is played over and over."""

    def __init__(self, table, rng):
        super().__init__([0.0], rng)
        self.table, self.row, self.context = table, 0, table[0, 1:].copy()

    def pull(self, action):
        reward = self.table[self.row, 0]
        self.row = (self.row + 1) % len(self.table)
        self.context[:] = self.table[self.row, 1:]
        return reward


@pytest.mark.slow
def test_add_matches_a_batch_solution_after_a_million_updates(rng):
    scales = np.array([1e-4, 1.0, 1e4, 1e8])
    X = (1 + 0.01 * rng.normal(size=(100, 4))) * scales
    y = X @ (1 / scales) + rng.normal(size=100)
    kept = bandits.simulate(
        lambda rng: ReplayBandit(np.column_stack([y, X]), rng),
        {"LinUCB": AGENTS["LinUCB"]},
        steps=10**6,
        runs=1,
        keep=["models.M", "models.D", "models.c"],
    )["LinUCB"].kept
    models = bandits.RidgeModels(1, 4, 1.0)
    models.M, models.D, models.c = (kept[f"models.{name}"][0] for name in "MDc")
    # Each row came 10,000 times, which is the same as once at 100 times the size.
    q, r = np.linalg.qr(np.vstack([100 * X, np.eye(4)]) / scales)
    for x in X[:5]:
        z = np.linalg.solve(r.T, x / scales)
        expected = z @ q[:100].T @ (100 * y), np.linalg.norm(z)
        assert models.predict(0, x) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize("method", ["theta", "design"])
def test_theta_and_design_reject_a_negative_arm(method):
    with pytest.raises(ValueError, match="not -1"):
        getattr(bandits.RidgeModels(2, 2, 1.0), method)(-1)

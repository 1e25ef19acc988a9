"""The Gittins index and its table."""

import numpy as np
import pytest
from scipy.optimize import brentq

import bandits


def compute_restart_index(alpha, beta, discount, depth):
    """Katehakis and Veinott: the value of an arm that may be reset, times 1 - γ."""

    def excess(restart):
        s = np.arange(depth + 1)
        V = np.maximum(restart, (alpha + s) / (alpha + beta + depth) / (1 - discount))
        for n in reversed(range(depth)):
            p = (alpha + s[: n + 1]) / (alpha + beta + n)
            pull = p + discount * (p * V[1:] + (1 - p) * V[:-1])
            V = np.maximum(pull, restart)
        return pull[0] - restart

    return (1 - discount) * brentq(excess, 0, 1 / (1 - discount), xtol=1e-9)


@pytest.mark.parametrize(
    ("alpha", "beta", "index"), [(1, 1, 0.7029), (2, 1, 0.8001), (2, 2, 0.6346)]
)
def test_gittins_index_matches_reference_values(alpha, beta, index):
    assert bandits.gittins_index(alpha, beta, 0.9) == pytest.approx(index, abs=5e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("alpha", "beta", "discount"),
    [(1, 1, 0.99), (1, 300, 0.99), (80, 0.5, 0.99), (0.01, 0.03, 0.95), (3, 7, 0.3)],
)
def test_gittins_index_matches_the_restart_problem(alpha, beta, discount):
    expected = compute_restart_index(alpha, beta, discount, round(20 / (1 - discount)))
    index = bandits.gittins_index(alpha, beta, discount)
    assert index == pytest.approx(expected, abs=1e-7)


def test_gittins_index_in_limiting_cases():
    assert bandits.gittins_index(3, 7, 0) == pytest.approx(0.3)
    # One pull reveals whether this arm always pays or never does.
    index = bandits.gittins_index(1e-12, 3e-12, 0.9)
    assert index == pytest.approx(0.25 / (1 - 0.9 * 0.75))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("discount", "pulls", "alpha", "beta"),
    [(0.9, 150, 1, 1), (0.95, 30, 0.5, 200), (0, 3, 2, 1), (0.5, 0, 1, 1)],
)
def test_gittins_table_matches_gittins_index(discount, pulls, alpha, beta):
    table = bandits.gittins_table(discount, pulls, alpha, beta)
    known = np.argwhere(np.isfinite(table))
    assert len(known) == (pulls + 1) * (pulls + 2) // 2
    for s, f in [(0, 0), (pulls, 0), *np.random.default_rng(0).choice(known, 20)]:
        index = bandits.gittins_index(alpha + s, beta + f, discount)
        assert table[s, f] == pytest.approx(index, abs=2e-4)

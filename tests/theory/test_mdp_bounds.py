"""The bounds of chapter 22, against direct sums and simulation."""

import numpy as np
import pytest

import bandits


def test_compute_ucbvi_scale_makes_the_union_bound_one_over_the_horizon():
    T, S, k, H = 600, 5, 3, 4
    c = bandits.compute_ucbvi_scale(T, S, k, H)
    assert 2**S * S * k * T * 2 * np.exp(-2 * c**2 / H**2) == pytest.approx(1 / T)


def test_compute_mdp_regret_bound_sums_the_widths():
    T, S, k, H = 600, 5, 3, 4
    c = bandits.compute_ucbvi_scale(T, S, k, H)
    expected = 4 * c * np.sqrt(S * k * T) + S * k * H**2 + 2 * H
    assert bandits.compute_mdp_regret_bound(T, S, k, H) == pytest.approx(expected)


def test_compute_mdp_regret_bound_needs_whole_episodes_and_does_not_overflow():
    assert np.isfinite(bandits.compute_mdp_regret_bound([20], 5000, 2, 20)).all()
    with pytest.raises(ValueError, match="multiples of episode_length=20, not 30"):
        bandits.compute_mdp_regret_bound([20, 30], 6, 2, 20)


@pytest.mark.slow
def test_compute_chain_regret_bound_is_the_regret_of_greedy():
    """With ε = 0, every episode after the first reward succeeds."""
    result = bandits.simulate(
        lambda rng: bandits.make_chain(rng, 3),
        {"": lambda mdp, rng: bandits.EpisodicEpsilonGreedyAgent(mdp, 0, rng)},
        steps=30,
        runs=200,
        compiled=False,
        workers=1,
    )[""]
    expected = bandits.compute_chain_regret_bound(10, 3)
    assert expected == pytest.approx(sum((7 / 8) ** e for e in range(1, 11)))
    assert abs(result.regret[-1] - expected) < 4 * result.regret_se[-1]

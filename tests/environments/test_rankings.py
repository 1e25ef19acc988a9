from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import bandits

ATTRACTIONS = [0.3, 0.1, 0.7, 0.45, 0.2]
EXAMINATION = [0.5, 1.0, 0.25]
FACTORIES = {
    "semi": lambda rng: bandits.SemiBandit(ATTRACTIONS, 3, rng),
    "cascade": lambda rng: bandits.CascadeBandit(ATTRACTIONS, 3, rng),
    "position": lambda rng: bandits.PositionBasedBandit(ATTRACTIONS, EXAMINATION, rng),
}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("semi", [0.3, 0.7, 0.45]),
        ("cascade", [0.3, 0.7 * 0.7, 0.7 * 0.3 * 0.45]),
        ("position", [0.15, 0.7, 0.1125]),
    ],
)
def test_pull_has_click_rates_of_model(name, expected, rng):
    bandit = FACTORIES[name](rng)
    clicks = np.array([bandit.pull([0, 2, 3]) for _ in range(4000)])
    np.testing.assert_allclose(clicks.mean(axis=0), expected, atol=4 * 0.5 / 4000**0.5)
    assert bandit.compute_expected_reward([0, 2, 3]) == pytest.approx(sum(expected))
    assert (clicks.sum(axis=1).max() == 1) == (name == "cascade")


@pytest.mark.parametrize(
    ("name", "best_count"), [("semi", 6), ("cascade", 6), ("position", 1)]
)
def test_gap_is_zero_exactly_for_best_lists(name, best_count, rng):
    bandit = FACTORIES[name](rng)
    gaps = np.array([bandit.gap(ranking) for ranking in permutations(range(5), 3)])
    assert gaps.min() == 0 and np.count_nonzero(gaps == 0) == best_count


def test_gap_resolves_tiny_attractions(rng):
    bandit = bandits.CascadeBandit([3e-18, 2e-18, 1e-18], 2, rng)
    assert bandit.gap([1, 2]) / 2e-18 == pytest.approx(1)


def test_gap_rejects_wrong_best_ranking(rng):
    class BottomOnlyBandit(bandits.RankingBandit):
        def compute_expected_reward(self, ranking):
            return self.true_values[ranking[-1]]

    bandit = BottomOnlyBandit([0.75, 0.25], 2, rng)
    with pytest.raises(ValueError, match="best_ranking of BottomOnlyBandit"):
        bandit.gap([1, 0])
    bandit.best_ranking = [1, 0]
    assert bandit.gap([0, 1]) == 0.5


@pytest.mark.parametrize(
    "action", [[0, 0, 1], [0, 1], [0, 1, 5], [0, 1, -1], [0.0, 1.0, 2.0], 1]
)
def test_pull_rejects_invalid_list(action, rng):
    with pytest.raises((ValueError, TypeError), match="action must"):
        FACTORIES["cascade"](rng).pull(action)


@pytest.mark.parametrize(
    ("attractions", "list_length", "name"),
    [
        ([0.5, 1.5], 1, "attraction_probabilities"),
        ([0.5, np.nan], 1, "attraction_probabilities"),
        ([], 1, "attraction_probabilities"),
        ([0.5, 0.5], 3, "list_length"),
        ([0.5, 0.5], 0, "list_length"),
        ([0.5, 0.5], 1.5, "list_length"),
    ],
)
def test_cascade_bandit_rejects_invalid_arguments(attractions, list_length, name, rng):
    with pytest.raises((ValueError, TypeError), match=name):
        bandits.CascadeBandit(attractions, list_length, rng)


@pytest.mark.parametrize("examination", [[1, 0], [1, 1, 1], [2], [], 0.5])
def test_position_based_bandit_rejects_invalid_examination(examination, rng):
    with pytest.raises(ValueError, match="examination_probabilities"):
        bandits.PositionBasedBandit([0.5, 0.5], examination, rng)


def test_cascade_bandit_accepts_integer_series(rng):
    bandit = bandits.CascadeBandit(pd.Series([0, 1], index=["x", "y"]), 2, rng)
    assert bandit.pull((0, 1)).tolist() == [0, 1]

"""Tests of the bandits whose arms have features."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits


def test_arm_feature_bandit_pays_inner_product_plus_noise():
    rng = np.random.default_rng(0)
    bandit = bandits.ArmFeatureBandit([[1, 0], [2, -1]], [3, 1], rng, sigma=2)
    rewards = [bandit.pull(1) for _ in range(2000)]
    assert stats.kstest(rewards, stats.norm(5, 2).cdf).pvalue > 1e-4
    assert bandit.gap(0) == 2


def test_arm_feature_bandit_copies_features():
    features = np.eye(2)
    bandit = bandits.ArmFeatureBandit(features, [1, 2], np.random.default_rng(0))
    features[0, 0] = 9
    assert bandit.context[0, 0] == 1


def test_arm_feature_bandit_checks_labels_of_mixed_frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"price": [1.5, 2.0], "is_new": [True, False]})
    theta = pd.Series({"price": -1, "is_new": 2})
    assert bandits.ArmFeatureBandit(frame, theta, rng).true_values.tolist() == [0.5, -2]
    reordered = bandits.ArmFeatureBandit(frame, theta[::-1], rng)
    assert reordered.true_values.tolist() == [0.5, -2]


@pytest.mark.parametrize(
    "features, theta, message",
    [
        ([[1, 2]], [1], "each of the 2 columns"),
        ([1, 2], [1], "2-dimensional"),
        ([[1, np.nan]], [1, 1], "finite"),
    ],
)
def test_arm_feature_bandit_rejects_invalid_model(features, theta, message):
    with pytest.raises(ValueError, match=message):
        bandits.ArmFeatureBandit(features, theta, np.random.default_rng(0))


def test_changing_arms_bandit_offers_uniform_subsets_and_pays_before_changing():
    features = np.arange(8).reshape(4, 2)
    rng, offers = np.random.default_rng(0), Counter()
    bandit = bandits.ChangingArmsBandit(features, [1, 1], 2, rng, sigma=0)
    for _ in range(1200):
        context = bandit.context
        assert (context == features[bandit.items]).all()
        offers[tuple(bandit.items)] += 1
        assert bandit.pull(1) == context[1].sum()
    assert len(offers) == 4 * 3
    assert stats.chisquare(list(offers.values())).pvalue > 1e-4


def test_changing_arms_bandit_rejects_offer_larger_than_catalogue():
    with pytest.raises(ValueError, match="k must be at most 2"):
        bandits.ChangingArmsBandit(np.eye(2), [1, 1], 3, np.random.default_rng(0))

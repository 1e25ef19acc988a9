import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import bandits


def test_logistic_bandit_pays_at_the_sigmoid_of_the_log_odds():
    rng = np.random.default_rng(0)
    bandit = bandits.LogisticBandit([[1, 0], [1, 3], [0, 2000]], [-1, -0.5], rng)
    np.testing.assert_allclose(bandit.true_values, expit([-1, -2.5, -1000]))
    rewards = [bandit.pull(0) for _ in range(4000)]
    assert set(rewards) == {0, 1}
    assert np.mean(rewards) == pytest.approx(expit(-1), abs=4 * 0.007)


def test_logistic_bandit_matches_theta_to_columns_by_label():
    rng, features = np.random.default_rng(0), pd.DataFrame({"a": [1, 0], "b": [0, 1]})
    bandit = bandits.LogisticBandit(features, pd.Series({"b": 2, "a": -1}), rng)
    np.testing.assert_allclose(bandit.true_values, expit([-1, 2]))
    with pytest.raises(ValueError, match="labelled by the columns"):
        bandits.LogisticBandit(features, pd.Series({"b": 2, "c": -1}), rng)


@pytest.mark.parametrize(
    "features, theta, message",
    [
        ([[1, 2]], [1], "theta must hold one number"),
        ([1, 2], [1, 2], "features must be 2-dimensional"),
        ([[1, np.nan]], [1, 2], "features must be finite"),
    ],
)
def test_logistic_bandit_rejects_bad_input(features, theta, message):
    with pytest.raises(ValueError, match=message):
        bandits.LogisticBandit(features, theta, np.random.default_rng(0))

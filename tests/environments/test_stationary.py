import numpy as np
import pytest
from scipy import stats

import bandits

KINDS = [bandits.BernoulliBandit, bandits.GaussianBandit]


def draw_rewards(bandit, action, n):
    return np.array([bandit.pull(action) for _ in range(n)])


@pytest.mark.parametrize("action", range(4))
def test_bernoulli_pull_returns_one_at_the_true_rate(action, rng):
    values = [0, 0.2, 0.7, 1]
    rewards = draw_rewards(bandits.BernoulliBandit(values, rng), action, 4000)
    assert set(rewards) <= {0, 1}
    assert stats.binomtest(int(rewards.sum()), 4000, values[action]).pvalue > 1e-6


@pytest.mark.parametrize(
    "options, scales",
    [({}, [1, 1]), ({"sigma": 3}, [3, 3]), ({"sigma": [0.5, 2]}, [0.5, 2])],
)
def test_gaussian_pull_has_the_given_mean_and_scale(options, scales, rng):
    bandit = bandits.GaussianBandit([-1, 4], rng, **options)
    for action, mean in enumerate([-1, 4]):
        cdf = stats.norm(mean, scales[action]).cdf
        assert stats.kstest(draw_rewards(bandit, action, 4000), cdf).pvalue > 1e-6


def test_gaussian_pull_returns_the_true_value_at_sigma_zero(rng):
    assert bandits.GaussianBandit([1, 2.5], rng, sigma=0).pull(1) == 2.5


@pytest.mark.parametrize("Bandit", KINDS)
def test_gap_is_measured_from_the_best_arm(Bandit, rng):
    bandit = Bandit([0.75, 0.25, 0.75], rng)
    assert [bandit.gap(a) for a in range(bandit.k)] == [0, 0.5, 0]


@pytest.mark.parametrize("Bandit", KINDS)
def test_constructor_copies_true_values(Bandit, rng):
    values = np.array([0.1, 0.9])
    bandit = Bandit(values, rng)
    values[0] = 1
    assert bandit.true_values.tolist() == [0.1, 0.9]


@pytest.mark.parametrize("Bandit", KINDS)
@pytest.mark.parametrize(
    "values", [[], 0.5, [[0.1, 0.2]], [0.1, np.nan], [np.inf], ["a"], [[0.1], []]]
)
def test_constructor_rejects_invalid_true_values(Bandit, values, rng):
    with pytest.raises((ValueError, TypeError), match="true_values"):
        Bandit(values, rng)


@pytest.mark.parametrize("value", [-0.1, 1.1])
def test_bernoulli_bandit_rejects_values_outside_the_unit_interval(value, rng):
    with pytest.raises(ValueError, match=rf"true_values .*\[0, 1\].*{value}"):
        bandits.BernoulliBandit([0.5, value], rng)


@pytest.mark.parametrize("sigma", [-1, np.nan, [1, -1], [1, 1, 1]])
def test_gaussian_bandit_rejects_invalid_sigma(sigma, rng):
    with pytest.raises(ValueError, match="sigma"):
        bandits.GaussianBandit([0, 1], rng, sigma)


@pytest.mark.parametrize("Bandit", KINDS)
def test_constructor_rejects_a_seed_as_rng(Bandit):
    with pytest.raises(TypeError, match="rng"):
        Bandit([0.5], 0)


@pytest.mark.parametrize("Bandit", KINDS)
@pytest.mark.parametrize("action", [-1, 2, 0.5, True, None])
def test_pull_with_an_invalid_action_leaves_later_rewards_unchanged(Bandit, action):
    bandit, twin = (Bandit([0.5, 0.5], np.random.default_rng(1)) for _ in range(2))
    with pytest.raises((ValueError, TypeError), match=r"action .*0\.\.1"):
        bandit.pull(action)
    assert draw_rewards(bandit, 0, 50).tolist() == draw_rewards(twin, 0, 50).tolist()

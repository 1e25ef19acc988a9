"""What the errors for bad input say."""

import numpy as np
import pytest

import bandits


def make_gaussian_bandit(rng):
    return bandits.GaussianBandit([0.5, 5], rng)


@pytest.mark.parametrize("huge", [10**400, -(10**5000)], ids=["large", "unprintable"])
def test_validate_rejects_an_integer_too_large_for_a_float(huge, rng):
    for name, call in [
        ("c", lambda: bandits.UCBAgent(make_gaussian_bandit(rng), huge, rng)),
        ("horizon", lambda: bandits.MOSSAgent(make_gaussian_bandit(rng), huge, 1, rng)),
        ("sigma", lambda: bandits.GaussianBandit([0], rng, huge)),
        ("k", lambda: bandits.exp3_gamma(100, huge)),
    ]:
        with pytest.raises(ValueError, match=f"^{name} must.*about (1e400|-1e5000)$"):
            call()


@pytest.mark.parametrize("kind", [bandits.KLUCBAgent, bandits.BernoulliThompsonAgent])
@pytest.mark.parametrize(
    "compiled", [False, pytest.param(True, marks=pytest.mark.slow)]
)
def test_require_names_the_agent_that_rejects_a_reward(kind, compiled):
    with pytest.raises(ValueError, match=f"reward must be .* for {kind.__name__} on "):
        bandits.simulate(make_gaussian_bandit, {"": kind}, 50, 1, compiled=compiled)


def test_validate_array_rejects_masked_entries(rng):
    values = np.ma.array([0.1, 0.9], mask=[False, True])
    with pytest.raises(ValueError, match="true_values must have no masked entries"):
        bandits.BernoulliBandit(values, rng)

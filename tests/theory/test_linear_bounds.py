"""The confidence ellipsoid, and the regret bound of LinUCB."""

import numpy as np
import pytest

import bandits


@pytest.mark.slow
def test_linucb_bound_holds_in_simulation():
    theta, steps = np.array([[0.6, 0.0], [-0.6, 0.0]]), 4000
    alpha = float(bandits.ellipsoid_radius(steps, 4, 0.1, np.linalg.norm(theta), 0.01))
    result = bandits.simulate(
        lambda rng: bandits.LinearBandit(theta, rng, 0.1, unit_length=True),
        {"LinUCB": lambda bandit, rng: bandits.LinUCBAgent(bandit, alpha, rng)},
        steps,
        runs=3,
    )["LinUCB"]
    bound = bandits.linucb_bound(np.arange(1, steps + 1), 4, alpha)
    assert (result.regret < bound).all()
    assert bound[-1] < steps * 1.2 * 2 / np.pi / 2  # random play would break it


@pytest.mark.parametrize("d", [1, 2, 5])
def test_linucb_bound_holds_for_adversarial_contexts(d):
    models, widths = bandits.RidgeModels(1, d, 4.0), []
    for _ in range(200):
        widest = 2 * np.linalg.eigh(models.design(0))[1][:, 0]
        widths.append(models.predict(0, widest)[1])
        models.add(0, widest, 0.0)
    volume = np.linalg.slogdet(models.design(0) / 4)[1]
    assert np.log1p(np.square(widths)).sum() == pytest.approx(volume)
    bound = bandits.linucb_bound(200, d, alpha=1, length=2, ridge=4)
    assert bound / 3 < 2 * sum(widths) < bound


def test_ellipsoid_radius_and_linucb_bound_match_hand_calculations():
    radius = bandits.ellipsoid_radius(6, 2, 0.5, 3, np.exp(-1), length=2, ridge=4)
    assert radius == pytest.approx(0.5 * np.sqrt(2 + 2 * np.log(4)) + 6)
    bound = bandits.linucb_bound(6, 2, 3, length=2, ridge=4)
    assert bound == pytest.approx(3 * np.sqrt(96 * np.log(4)))
    with pytest.raises(ValueError, match="ridge must be at least 4"):
        bandits.linucb_bound(6, 2, 3, length=2)

import numpy as np
import pandas as pd
import pytest
from sklearn.gaussian_process.kernels import RBF, Matern

import bandits

LINE = np.linspace(0, 1, 41)


def test_discretisation_bound_lies_between_the_two_rates():
    for T in np.geomspace(100, 1e9, 40):
        k = int(np.ceil((2 / (39 * 0.1)) ** (2 / 3) * T ** (1 / 3)))
        upper = bandits.discretisation_bound(T, k, lipschitz=2, sigma=0.1)
        assert bandits.lipschitz_lower_bound(T, 2, 0.1) < upper
        assert upper <= 20 * np.cbrt(0.1**2 * 2 * T**2) + 2 * k


def test_lipschitz_lower_bound_follows_from_the_minimax_bound():
    for T in range(108, 3000, 7):
        k = int(np.cbrt(T / 4) + 1e-9)
        assert bandits.lipschitz_lower_bound(T, 1, 1) <= bandits.minimax_lower_bound(
            T, k
        )


def test_zooming_bound_counts_separated_points_once():
    # The three gaps of 1 are in the first band, whose separation is 0.1.
    bound = bandits.zooming_bound(1e6, [1.05, 0, 1, 1.2], [0, 1, 0, 0], 1, c=1)
    assert bound == pytest.approx(2 * (1 + 9 * 2))


def test_zooming_bound_exceeds_the_measured_regret():
    values, rng = 1 - abs(LINE - 0.3), np.random.default_rng(0)
    c = 0.03 * np.sqrt(2 * np.log(2 * 8000**2 / 0.05)) + 0.01
    agent = bandits.ZoomingAgent(
        bandits.GaussianBandit(values, rng, 0.03), LINE, 1, c, rng
    )
    agent.run(8000)
    bound = bandits.zooming_bound(8000, LINE, values, 1, c)
    assert agent.N @ (1 - values) < bound < 8000 * (1 - values).mean()


@pytest.mark.parametrize("kernel", [RBF(0.2), 9 * Matern(0.2, nu=0.5)])
def test_information_gain_bound_exceeds_the_gain_of_uncertainty_sampling(kernel):
    prior, rng = bandits.GaussianProcess(kernel, LINE), np.random.default_rng(0)
    bandit = bandits.GaussianBandit(np.zeros(41), rng)
    agent = bandits.GaussianProcessAgent(bandit, prior, 0.3, rng)
    bounds = bandits.information_gain_bound(np.arange(1, 201), prior, 0.3)
    for bound in bounds:
        agent.update(agent.std.argmax(), 0.0)
        assert agent.information_gain <= bound
    assert bounds[-1] < 2 * agent.information_gain


def test_gp_ucb_bound_exceeds_the_measured_regret():
    prior = bandits.GaussianProcess(4 * RBF(0.2), LINE)
    result = bandits.simulate(
        lambda rng: bandits.GaussianBandit(prior.draw_values(rng), rng, 0.2),
        {"": lambda bandit, rng: bandits.GPUCBAgent(bandit, prior, 0.2, rng)},
        steps=100,
        runs=10,
        compiled=False,
    )[""]
    assert (result.regret < bandits.gp_ucb_bound(np.arange(1, 101), prior, 0.2)).all()


def test_gp_ucb_bound_scales_with_the_unit_of_reward():
    small, large = (
        bandits.gp_ucb_bound(50, bandits.GaussianProcess(u**2 * RBF(0.2), LINE), u / 5)
        for u in (1, 1000)
    )
    assert large == pytest.approx(1000 * small)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bandits.discretisation_bound, (5, 10, 1, 1), "horizons must be at least 10"),
        (bandits.lipschitz_lower_bound, (100, 1, 1), "horizons must be at least 108"),
        (bandits.zooming_bound, (9, [0, 1], [0, 1], 0.5, 1), "slope"),
        (bandits.zooming_bound, (9, [0, 1], [0, 2], 2, 1), "largest gap"),
        (bandits.zooming_bound, (9, [0, 1], [0, 1], 1, 0.1), "c must be at least"),
    ],
)
def test_bounds_reject_inputs_outside_their_conditions(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        function(*arguments)


def test_zooming_bound_rejects_series_in_different_orders():
    points = pd.Series({"a": 0.0, "b": 0.5, "c": 1.0})
    with pytest.raises(ValueError, match="points and true_values must have the same"):
        bandits.zooming_bound(100, points, points[::-1] / 2, 1, 1)

"""Bounds and tunings for adversarial and changing rewards."""

import math

import numpy as np
import pytest

import bandits
from tests.helpers import make_switching_table


def test_exp3_gamma_and_exp3s_gamma_minimise_their_bounds():
    grid = np.linspace(0.001, 1, 1000)
    assert bandits.exp3_gamma(10_000, 10) == pytest.approx(0.03661, abs=5e-6)
    assert bandits.exp3_gamma(5, 10) == 1
    best = min(grid, key=lambda g: bandits.exp3s_bound(5000, 3, 4, g, 1 / 5000))
    assert bandits.exp3s_gamma(5000, 3, 4) == pytest.approx(best, abs=0.001)
    tuned = bandits.exp3_bound(900, 3, bandits.exp3_gamma(100, 3), copies=9)
    assert tuned == pytest.approx(2 * math.sqrt((math.e - 1) * 9 * 900 * math.log(27)))


@pytest.mark.slow
def test_exp3_bounds_hold_when_the_best_arm_switches():
    T, table = 9000, make_switching_table(9000)
    gamma, eta = bandits.exp3_gamma(T, 3), bandits.exp3_ix_eta(T, 3)
    shared = bandits.exp3s_gamma(T, 3, 2)
    exp3, ix, exp3s = bandits.simulate(
        lambda rng: bandits.TableBandit(table, rng),
        {
            "EXP3": lambda b, rng: bandits.Exp3Agent(b, gamma, rng),
            "EXP3-IX": lambda b, rng: bandits.Exp3IXAgent(b, eta, rng),
            "EXP3.S": lambda b, rng: bandits.Exp3SAgent(b, shared, 1 / T, rng),
        },
        *(T, 100),
    ).values()
    assert (exp3.regret <= bandits.exp3_bound(np.arange(1, T + 1), 3, gamma)).all()
    assert np.mean(ix.final_regret > bandits.exp3_ix_bound(T, 3, eta, 0.05)) <= 0.05
    bound = bandits.exp3s_bound(T, 3, 2, shared, 1 / T)
    assert T - exp3s.total_reward.mean() < bound < T - exp3.total_reward.mean()


@pytest.mark.slow
def test_sliding_window_bound_holds_across_a_switch():
    T, window = 100_000, 5000
    regret = bandits.simulate(
        lambda rng: bandits.SwitchingBandit([[0.9, 0.1], [0.1, 0.9]], [T // 2], rng),
        {"": lambda b, rng: bandits.SlidingWindowUCBAgent(b, 2**0.5, window, rng)},
        *(T, 5),
    )[""].regret
    bound = bandits.sliding_window_bound(np.arange(1, T + 1), 2, 2, window, 0.8)
    assert (regret <= bound).all() and bound[-1] < 0.4 * T  # what guessing costs

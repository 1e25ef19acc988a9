import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import betaln

import bandits
from banditbook.inference.confidence import (
    compute_difference_sequence,
    confidence_sequence,
)

RUNS, STEPS = 2000, 300
MARGIN = 4 * np.sqrt(0.05 * 0.95 / RUNS)


@pytest.mark.parametrize("delta", [0.5, 0.05, 1e-8])
@pytest.mark.parametrize(("s", "n"), [(5, 10), (268, 295), (7.25, 30), (900, 10**6)])
def test_confidence_sequence_limits_solve_martingale_equation(s, n, delta):
    lower, upper = confidence_sequence(s, n, delta)
    assert lower < s / n < upper
    for q in lower, upper:
        log_martingale = (
            betaln(s + 1, n - s + 1) - s * np.log(q) - (n - s) * np.log1p(-q)
        )
        assert log_martingale == pytest.approx(-np.log(delta), abs=1e-3)


def test_confidence_sequence_with_no_pulls_successes_or_failures():
    edge = (0.05 / 21) ** (1 / 20)
    lower, upper = confidence_sequence([0, 0, 20], [0, 20, 20])
    assert lower == pytest.approx([0, 0, edge])
    assert upper == pytest.approx([1, 1 - edge, 1])


def test_confidence_sequence_broadcasts_arrays():
    totals, counts = np.array([[3], [0], [3]]), np.array([4, 9])
    lower, upper = confidence_sequence(totals, counts)
    for i, j in np.ndindex(3, 2):
        expected = confidence_sequence(totals[i, 0], counts[j])
        assert (lower[i, j], upper[i, j]) == expected


@pytest.mark.slow
@pytest.mark.parametrize("q", [0.02, 0.5, 0.83])
def test_confidence_sequence_exact_miscoverage(q):
    surviving_mass = np.ones(1)  # of each total, with no miss so far
    for n in range(1, 201):
        lower, upper = confidence_sequence(np.arange(n + 1), n, 0.1)
        surviving_mass = np.convolve(surviving_mass, [1 - q, q]) * (
            (lower <= q) & (q <= upper)
        )
    assert 0.01 < 1 - surviving_mass.sum() <= 0.1


@pytest.mark.slow
def test_confidence_sequence_covers_fractional_rewards():
    totals = np.random.default_rng(0).choice([0, 0.25, 1], (RUNS, STEPS)).cumsum(1)
    lower, upper = confidence_sequence(totals, np.arange(1, STEPS + 1))
    assert np.mean(((lower > 5 / 12) | (upper < 5 / 12)).any(1)) < 0.05 + MARGIN


@pytest.fixture(scope="module")
def suboptimal_arm():
    """The arm's totals and counts after each round of Thompson sampling."""
    trace = bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.9, 0.8], rng),
        {"": bandits.BernoulliThompsonAgent},
        STEPS,
        RUNS,
        trace=["action", "reward"],
    )[""].trace
    played = trace["action"] == 1
    return (played * trace["reward"]).cumsum(1), played.cumsum(1)


@pytest.mark.slow
def test_confidence_sequence_covers_under_adaptive_sampling(suboptimal_arm):
    lower, upper = confidence_sequence(*suboptimal_arm)
    assert np.mean(((lower > 0.8) | (upper < 0.8)).any(1)) < 0.05 + MARGIN


@pytest.mark.slow
def test_normal_interval_undercovers_under_optional_stopping(suboptimal_arm):
    s, n = suboptimal_arm
    error = np.abs(s - 0.8 * n)
    missed = error > stats.norm.isf(0.025) * np.sqrt(n * 0.8 * 0.2)
    assert missed[:, 50:].any(1).mean() > 0.05 + MARGIN


def test_adaptive_sampling_biases_mean_but_not_noise_sum(suboptimal_arm):
    s, n = (x[:, -1] for x in suboptimal_arm)
    errors, noise = s[n > 0] / n[n > 0] - 0.8, s - 0.8 * n
    assert errors.mean() < -4 * stats.sem(errors)
    assert abs(noise.mean()) < 4 * stats.sem(noise)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1, 2, 0), r"delta must be in \(0, 1\), not 0"),
        ((1, 2, 95), r"delta must be in \(0, 1\), not 95"),
        ((295, 268), "total of 295 has a count of 268"),
        ((-1, 2), "total of -1"),
        ((0, -2), "counts must be whole numbers from 0 up, not -2"),
        ((0, 0.9), "counts must be whole numbers from 0 up, not 0.9"),
        (([1, np.nan], 2), "totals must be finite"),
        (([1, 2], [3, 4, 5]), r"not \(2,\) and \(3,\)"),
        ((pd.Series({"a": 1}), pd.Series({"b": 2})), "must have the same labels"),
        (("1", 2), "totals must be an array of numbers"),
    ],
)
def test_confidence_sequence_refuses_bad_input(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        confidence_sequence(*arguments)


def test_confidence_sequence_matches_series_and_frames_by_label():
    totals, counts = pd.Series({"a": 10, "b": 50}), pd.Series({"b": 1000, "a": 100})
    expected = confidence_sequence([10, 50], [100, 1000])
    assert np.array_equal(confidence_sequence(totals, counts), expected)
    frame = pd.DataFrame([totals, totals], index=["x", "y"])
    assert np.array_equal(confidence_sequence(frame, counts)[0][1], expected[0])
    count_frame = pd.DataFrame([2 * counts, counts], index=["y", "x"])
    assert np.array_equal(confidence_sequence(frame, count_frame)[0][0], expected[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [
        (268, 295, 255, 307),
        (0, 10, 0, 0),
        (5, 5, 0, 5),
        (0, 40, 0, 900),
        (7.5, 9, 30, 30),
    ],
)
def test_difference_sequence_matches_grid_search(data):
    q = np.linspace(1e-9, 1 - 1e-9, 2001)
    first, second = (
        betaln(s + 1, n - s + 1) - s * np.log(q) - (n - s) * np.log1p(-q)
        for s, n in (data[:2], data[2:])
    )
    differences = np.subtract.outer(q, q)[np.add.outer(first, second) < np.log(20)]
    expected = differences.min(), differences.max()
    assert compute_difference_sequence(*data) == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_difference_sequence_covers_under_adaptive_sampling():
    rng, runs = np.random.default_rng(0), np.arange(400)
    totals, counts = np.zeros((2, 2, len(runs)))
    has_missed = np.zeros(len(runs), bool)
    for t in range(1, STEPS + 1):
        arms = rng.beta(1 + totals, 1 + counts - totals).argmax(axis=0)
        totals[arms, runs] += rng.random(len(runs)) < np.where(arms, 0.4, 0.5)
        counts[arms, runs] += 1
        if t % 10 == 0:
            data = totals[0], counts[0], totals[1], counts[1]
            lower, upper = compute_difference_sequence(*data, delta=0.2)
            has_missed |= (lower > 0.1) | (upper < 0.1)
    assert 0 < has_missed.mean() < 0.2

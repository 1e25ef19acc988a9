"""The helpers that checks use."""

from statistics import NormalDist

import numpy as np
import pytest
from scipy.stats import binom

from banditbook.grading import kit
from banditbook.grading.sandbox.protocol import create_in_process_proxy


def get_failure(helper, *args, **kwargs):
    try:
        helper(*args, **kwargs)
    except kit.Failed as failure:
        return str(failure)
    return None


@pytest.mark.slow
@pytest.mark.parametrize("p", [0.002, 0.1, 0.5, 0.97])
def test_expect_rate_false_rejection_probability_is_below_risk(p):
    n = 600
    counts = [
        c for c in range(n + 1) if get_failure(kit.expect_rate, np.arange(n) < c, p, "")
    ]
    assert 1e-22 < binom.pmf(counts, n, p).sum() < kit.RISK


def test_statistical_helpers_accept_correct_and_reject_incorrect_samples():
    rng = np.random.default_rng(0)
    arms, x = rng.choice(3, 2000, p=[0.2, 0.3, 0.5]), rng.normal(size=2000)
    assert not get_failure(kit.expect_choices, arms, [0.2, 0.3, 0.5], "arms")
    assert "arm 0" in get_failure(kit.expect_choices, arms, [0.35, 0.3, 0.35], "arms")
    assert "an arm from 0 to 1" in get_failure(
        kit.expect_choices, arms, [0.5, 0.5], "arms"
    )
    assert "never" in get_failure(kit.expect_rate, [0, 1], [0.5, 0], "event")
    assert not get_failure(kit.expect_mean, x, 0, "x", sigma=1)
    assert get_failure(kit.expect_mean, x, 0.3, "x", sigma=1)
    assert get_failure(kit.expect_mean, [np.nan], 0, "x", sigma=1)
    assert not get_failure(kit.expect_distribution, x, NormalDist().cdf, "x")
    assert get_failure(kit.expect_distribution, x, NormalDist(0, 2).cdf, "x")
    assert get_failure(
        kit.expect_distribution, np.full(99, 9.0) * -1, NormalDist().cdf, "x"
    )
    assert get_failure(kit.expect_distribution, np.full(99, 9.0), NormalDist().cdf, "x")


@pytest.mark.parametrize(
    ("seen", "expected", "message"),
    [
        ([1, 2.5], [1, 2], "Q: got 2.5 at [1], expected 2. Why?"),
        (1.00001, 1, "Q: got 1.00001, expected 1. Why?"),
        (None, 1, "Q: got None, expected a number. Why?"),
        ("1", 1, "Q: got '1', expected a number. Why?"),
        (1, [1, 1], "Q: got shape (), expected shape (2,). Why?"),
        (np.nan, 0, "Q: got nan, expected 0. Why?"),
        ([np.inf, 1 + 1e-9], (np.inf, 1), None),
    ],
)
def test_expect_close_reports_actual_and_expected_values(seen, expected, message):
    assert get_failure(kit.expect_close, seen, expected, "Q", "Why?") == message


def test_expect_raises():
    parse = create_in_process_proxy(lambda x: int(x))
    assert not get_failure(kit.expect_raises, ValueError, lambda: parse("a"), "parse")
    assert "nothing" in get_failure(
        kit.expect_raises, ValueError, lambda: parse("1"), "parse"
    )
    assert "TypeError" in get_failure(
        kit.expect_raises, ValueError, lambda: parse(None), "parse"
    )

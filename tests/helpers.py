"""Constructors and assertions that several test modules share."""

import io
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy import stats

import bandits

MIN_P_VALUE = 1e-6
TABLE_ROUNDS = 100


def make_equal_arms_bandit(k, rng):
    return bandits.BernoulliBandit(np.full(k, 0.5), rng)


def make_testbed_bandit(rng):
    """The ten-armed testbed of Sutton and Barto."""
    return bandits.GaussianBandit(rng.normal(size=10), rng)


def make_linear_bandit(k, d, **options):
    rng = np.random.default_rng(0)
    return bandits.LinearBandit(rng.normal(size=(k, d)), rng, **options)


def make_switching_table(round_count):
    """Arm 0 pays in the first third, arm 1 afterwards, and arm 2 never."""
    return np.eye(3)[(np.arange(round_count) >= round_count // 3).astype(int)]


def make_table_agent(agent_class, table, k=2):
    rng = np.random.default_rng(0)
    return agent_class(make_equal_arms_bandit(k, rng), table, rng)


@cache
def get_bayes_optimal_table():
    return bandits.bayes_optimal_table(TABLE_ROUNDS)


@cache
def get_gittins_table():
    return bandits.gittins_table(0.5, TABLE_ROUNDS)


def simulate_bernoulli(true_values, make_agent, steps, runs, **options):
    """Return one agent's result, by default from compiled code in one thread."""
    make_bandit = partial(bandits.BernoulliBandit, true_values)
    options = {"compiled": True, "workers": 1} | options
    return bandits.simulate(make_bandit, {"": make_agent}, steps, runs, **options)[""]


def round_trip_csv(log, index=False, **read_options):
    return pd.read_csv(io.StringIO(log.to_csv(index=index)), **read_options)


def assert_rate_at_most(events, rate):
    assert stats.binom.sf(events.sum() - 1, len(events), rate) > MIN_P_VALUE

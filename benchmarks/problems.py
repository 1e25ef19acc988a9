"""The bandits and agents that are timed."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from workloads import GAMMA, RARE_REWARDS, measure_seconds

import bandits


def make_testbed(rng: np.random.Generator, k: int = 10) -> bandits.Bandit:
    return bandits.GaussianBandit(rng.normal(size=k), rng)


def make_rare_bandit(rng: np.random.Generator) -> bandits.Bandit:
    return bandits.BernoulliBandit(RARE_REWARDS, rng)


def make_linear_bandit(rng: np.random.Generator, d: int = 10) -> bandits.Bandit:
    return bandits.LinearBandit(rng.normal(0, d**-0.5, (10, d)), rng)


def make_greedy(
    bandit: bandits.Bandit, rng: np.random.Generator, epsilon: float = 0.1
) -> bandits.Agent:
    return bandits.EpsilonGreedyAgent(bandit, epsilon, rng)


def make_linucb(bandit: bandits.Bandit, rng: np.random.Generator) -> bandits.Agent:
    return bandits.LinUCBAgent(bandit, 1.0, rng)


WORKLOADS: dict[str, tuple[str, Callable, Callable]] = {
    "W1": ("ε-greedy", make_testbed, make_greedy),
    "W2": ("UCB1", make_testbed, lambda b, rng: bandits.UCBAgent(b, 2**0.5, rng)),
    "W3": ("Thompson", make_rare_bandit, bandits.BernoulliThompsonAgent),
    "W4": ("KL-UCB", make_rare_bandit, bandits.KLUCBAgent),
    "W5": ("EXP3", make_rare_bandit, lambda b, rng: bandits.Exp3Agent(b, GAMMA, rng)),
    "W6": ("LinUCB", make_linear_bandit, make_linucb),
}


def create_job(
    make_bandit: Callable, make_agent: Callable, steps: int, runs: int, **options: Any
) -> Callable[[], bandits.Results]:
    """Return a call of `simulate` for one agent; by default compiled, on one core."""
    options = {"compiled": True, "workers": 1} | options
    agents = {"": make_agent}
    return partial(bandits.simulate, make_bandit, agents, steps, runs, **options)


def measure_rate(
    make_bandit: Callable, make_agent: Callable, steps: int, runs: int, **options: Any
) -> float:
    """Return the pulls per CPU-second of a call of `simulate`."""
    job = create_job(make_bandit, make_agent, steps, runs, **options)
    return steps * runs / measure_seconds(job)


def simulate_three_epsilons() -> None:
    agents = {e: partial(make_greedy, epsilon=e) for e in (0, 0.01, 0.1)}
    bandits.simulate(make_testbed, agents, steps=1000, runs=2000)

"""Times Tsallis-INF. One row needs SMPyBandits in --rivals; `--no-deps` suffices."""

import sys
from functools import partial

import numpy as np
from problems import measure_rate
from table import print_comparison
from workloads import measure_seconds

import bandits

TRUE_VALUES = np.array([0.5625] + [0.4375] * 7)


def run_numpy(steps):
    rng, losses = np.random.default_rng(0), np.zeros(len(TRUE_VALUES))
    for t in range(1, steps + 1):
        deficits, offset = (losses - losses.min()) / t**0.5, 1.0
        while (total := (p := (deficits + offset) ** -2).sum()) > 1 + 1e-10:
            offset += total * (total**0.5 - 1) / (p @ np.sqrt(p))
        action = p.cumsum().searchsorted(rng.random() * total)
        losses[action] += (rng.random() >= TRUE_VALUES[action]) / p[action]


def run_smpybandits(steps):
    from TsallisInf import TsallisInf

    rng, policy = np.random.default_rng(0), TsallisInf(len(TRUE_VALUES))
    policy.startGame()
    for _ in range(steps):
        action = policy.choice()
        policy.getReward(action, float(rng.random() < TRUE_VALUES[action]))


def report_rates(environment):
    job = "Tsallis-INF, 8 arms"
    make_bandit = partial(bandits.BernoulliBandit, TRUE_VALUES)
    rate = measure_rate(make_bandit, bandits.TsallisINFAgent, 1_000_000, 1)
    seconds = measure_seconds(partial(run_numpy, 10_000))
    print_comparison(job, rate, "NumPy", 10_000 / seconds)
    if environment:
        # Import the one policy, without the dependencies of the whole package.
        [directory] = environment.glob("lib/*/site-packages/SMPyBandits/Policies")
        sys.path.append(str(directory))
        seconds = measure_seconds(partial(run_smpybandits, 2000))
        print_comparison(job, rate, "SMPyBandits", 2000 / seconds)

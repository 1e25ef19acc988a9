"""Times chapter 21's agents. The RMED row needs `duelpy` in --rivals."""

import math
from functools import partial
from itertools import combinations
from pathlib import Path

import numpy as np
from problems import measure_rate
from table import print_comparison
from workloads import measure_script_seconds, measure_seconds

import bandits

MATRIX = bandits.load_preference_matrix("six-rankers")
VALUES, COSTS = np.array([0.5, 0.6, 0.9]), np.array([0.1, 0.5, 0.9])
STEPS, RUNS, DELTA = 20_000, 50, 1e-5
DUELPY_SCRIPT = f"""
import numpy as np
np.float, np.int = float, int  # duelpy 1.0.0 uses aliases that NumPy has removed
from duelpy.algorithms import Rmed1
from duelpy.feedback import MatrixFeedback
def job():
    rng = np.random.RandomState(0)
    feedback = MatrixFeedback(np.array({MATRIX.tolist()}), random_state=rng)
    Rmed1(feedback, {STEPS}, random_state=rng).run()
"""


def run_elimination_loop(rng: np.random.Generator) -> None:
    k, t, n = len(MATRIX), 0, 0
    wins, survivors = np.zeros((k, k)), list(range(k))
    while t < STEPS:
        n += 1
        radius = math.sqrt(math.log(k * n * (n + 1) / DELTA) / (2 * n))
        for a, b in list(combinations(survivors, 2)) or [survivors * 2]:
            if a in survivors and b in survivors:
                t += 1
                wins[a, b] += rng.random() < MATRIX[a, b]
                if a != b and abs(wins[a, b] / n - 0.5) >= radius:
                    survivors.remove(b if wins[a, b] > n / 2 else a)


def run_primal_dual_loop(rng: np.random.Generator) -> None:
    totals, counts = np.zeros((2, 3)), np.zeros(3)
    upper, lower, price = np.ones(3), np.zeros(3), 0.0
    for _ in range(STEPS):
        a = (upper - price * lower).argmax()
        cost = rng.random() < COSTS[a]
        totals[0, a] += rng.random() < VALUES[a]
        totals[1, a] += cost
        counts[a] += 1
        radius = math.sqrt(math.log(STEPS) / counts[a])
        upper[a] = min(totals[0, a] / counts[a] + radius, 1)
        lower[a] = max(totals[1, a] / counts[a] - radius, 0)
        price = min(max(price + (float(cost) - 0.5) / math.sqrt(STEPS / 2), 0), 2)


def report_rates(environment: Path | None) -> None:
    make_duels = partial(bandits.DuelingBandit, MATRIX)
    if environment:
        rate = measure_rate(make_duels, bandits.RMEDAgent, STEPS, RUNS)
        seconds = measure_script_seconds(environment, DUELPY_SCRIPT)
        print_comparison("RMED, six rankers", rate, "duelpy", STEPS / seconds)
    for job, make_bandit, make_agent, run_loop in [
        (
            "Elimination by duels, six rankers",
            make_duels,
            lambda bandit, rng: bandits.DuelingEliminationAgent(bandit, DELTA, rng),
            run_elimination_loop,
        ),
        (
            "Primal-dual, three arms",
            partial(bandits.KnapsackBandit, VALUES, COSTS, STEPS / 2, STEPS),
            bandits.PrimalDualAgent,
            run_primal_dual_loop,
        ),
    ]:
        rate = measure_rate(make_bandit, make_agent, STEPS, RUNS)
        seconds = measure_seconds(partial(run_loop, np.random.default_rng(0)))
        print_comparison(job, rate, "NumPy", STEPS / seconds)

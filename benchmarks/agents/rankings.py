"""Times the cascade agents beside plain NumPy loops."""

from functools import partial

import numpy as np
from problems import measure_rate
from table import print_comparison
from workloads import measure_seconds

import bandits

LIST_LENGTH = 4
ATTRACTIONS = np.array([0.2] * LIST_LENGTH + [0.05] * 12)


def compute_ucb_indices(Q, N, t):
    return Q + np.sqrt(1.5 * np.log(t) / N)


def compute_kl_indices(Q, N, t):
    """Solve for every item at once, by five Newton steps from above the root."""
    level = (np.log(t) + 3 * np.log(max(np.log(t), 1))) / N
    p = np.clip(Q, 1e-9, 1 - 1e-6)
    q = np.minimum(p + np.sqrt(level / 2), 1 - 1e-7)
    for _ in range(5):
        excess = p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q)) - level
        q = np.minimum(q - excess * q * (1 - q) / (q - p), 1 - 1e-7)
    return q


def run_numpy(compute_indices, steps):
    rng, k = np.random.default_rng(0), len(ATTRACTIONS)
    Q, N = (rng.random(k) < ATTRACTIONS).astype(float), np.ones(k)
    for t in range(2, steps + 2):
        for item in np.argsort(-compute_indices(Q, N, t))[:LIST_LENGTH]:
            click = rng.random() < ATTRACTIONS[item]
            N[item] += 1
            Q[item] += (click - Q[item]) / N[item]
            if click:
                break


def report_rates(environment, steps=300_000, rival_steps=10_000):
    make_bandit = partial(bandits.CascadeBandit, ATTRACTIONS, LIST_LENGTH)
    for name, agent_class, compute_indices in (
        ("CascadeUCB1", bandits.CascadeUCBAgent, compute_ucb_indices),
        ("CascadeKL-UCB", bandits.CascadeKLUCBAgent, compute_kl_indices),
    ):
        rate = measure_rate(make_bandit, agent_class, steps, 1)
        seconds = measure_seconds(partial(run_numpy, compute_indices, rival_steps))
        print_comparison(f"{name}, 4 of 16 items", rate, "NumPy", rival_steps / seconds)

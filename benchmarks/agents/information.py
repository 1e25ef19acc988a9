"""Times IDS and top-two sampling beside plain NumPy."""

from functools import partial

import numpy as np
from problems import create_job, measure_rate
from table import print_comparison
from workloads import measure_seconds

import bandits

ARM_COUNT = 10
STEPS = 1000
GRID = (np.arange(1000) + 0.5) / 1000
FIVE_VALUES = np.array([0.5, 0.9, 0.4, 0.45, 0.44999])
DELTA = 0.01


def compute_kl(p, q):
    p, q = np.clip(p, 1e-12, 1 - 1e-12), np.clip(q, 1e-12, 1 - 1e-12)
    return p * np.log(p / q) + (1 - p) * np.log((1 - p) / (1 - q))


def run_numpy_ids(rng):
    """Play IDS on a fixed grid, updating only the played arm's rows."""
    values = rng.random(ARM_COUNT)
    masses = np.full((ARM_COUNT, len(GRID)), 1 / len(GRID))
    cdfs = masses.cumsum(axis=1) - masses / 2
    truncated_means = ((masses * GRID).cumsum(axis=1) - masses * GRID / 2) / cdfs
    hazards = masses / cdfs
    for _ in range(STEPS):
        wins = hazards * cdfs.prod(axis=0)
        best, means = wins.sum(axis=1) + 1e-300, masses @ GRID
        moments = wins @ truncated_means.T
        np.fill_diagonal(moments, wins @ GRID)
        regrets = moments.trace() / best.sum() - means
        gains = best @ compute_kl(moments / best[:, None], means) + 1e-300
        extra_regrets, extra_gains = regrets - regrets[:, None], gains - gains[:, None]
        with np.errstate(all="ignore"):
            q = regrets[:, None] / extra_regrets - 2 * gains[:, None] / extra_gains
            q = np.where(q > 0, np.minimum(q, 1), 0)
            ratios = (regrets[:, None] + q * extra_regrets) ** 2
            ratios /= np.abs(gains[:, None] + q * extra_gains)
        a, b = divmod(ratios.argmin(), ARM_COUNT)
        arm = b if rng.random() < q[a, b] else a
        row = masses[arm] * (GRID if rng.random() < values[arm] else 1 - GRID)
        masses[arm] = row = np.maximum(row / row.sum(), 1e-25)
        cdfs[arm] = row.cumsum() - row / 2
        truncated_means[arm] = ((row * GRID).cumsum() - row * GRID / 2) / cdfs[arm]
        hazards[arm] = row / cdfs[arm]


def run_numpy_top_two(rng):
    """Identify the best arm, redrawing in growing batches; return the stopping time."""
    k = len(FIVE_VALUES)
    successes, counts = np.zeros(k), np.zeros(k)
    while True:
        alpha, beta = 1 + successes, 1 + counts - successes
        arm = leader = rng.beta(alpha, beta).argmax()
        if rng.random() < 0.5:
            batch_size = 8
            while arm == leader:
                winners = rng.beta(alpha, beta, (batch_size, k)).argmax(axis=1)
                arm = winners[(winners != leader).argmax()]
                batch_size = min(2 * batch_size, 4096)
        counts[arm] += 1
        successes[arm] += rng.random() < FIVE_VALUES[arm]
        if counts.min() > 0:
            t, means = counts.sum(), successes / counts
            b = means.argmax()
            pooled = (successes + successes[b]) / (counts + counts[b])
            statistics = counts * compute_kl(means, pooled)
            statistics += counts[b] * compute_kl(means[b], pooled)
            if np.delete(statistics, b).min() > np.log((np.log(t) + 1) / DELTA):
                return t


def compare_ids(runs=5):
    rate = measure_rate(
        lambda rng: bandits.BernoulliBandit(rng.random(ARM_COUNT), rng),
        bandits.IDSAgent,
        STEPS,
        runs,
    )
    seconds = measure_seconds(partial(run_numpy_ids, np.random.default_rng(0)))
    print_comparison("IDS, 10 arms, 1,000 rounds", rate, "NumPy", STEPS / seconds)


def compare_top_two(runs=1000, rival_runs=20):
    simulate = create_job(
        partial(bandits.BernoulliBandit, FIVE_VALUES),
        lambda b, rng: bandits.TopTwoThompsonAgent(b, DELTA, rng, proved=False),
        10_000,
        runs,
    )

    def count_rival_rounds():
        rng = np.random.default_rng(0)
        return sum(run_numpy_top_two(rng) for _ in range(rival_runs))

    # Both are seeded, so every call plays the same number of rounds.
    rate = simulate()[""].stopping_time.sum() / measure_seconds(simulate)
    rival_rate = count_rival_rounds() / measure_seconds(count_rival_rounds)
    print_comparison("Top-two, 5 arms", rate, "NumPy", rival_rate)


def report_rates(environment):
    compare_ids()
    compare_top_two()

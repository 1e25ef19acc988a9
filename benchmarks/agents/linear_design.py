"""Times the shared-parameter agents and optimal design.

One row needs `bayesianbandits` in --rivals; the other rivals are plain NumPy loops.
"""

from functools import partial
from pathlib import Path

import numpy as np
from problems import create_job
from table import print_comparison
from workloads import measure_script_seconds, measure_seconds

import bandits
from banditbook.agents.phased_elimination import compute_first_design

FEATURES = np.random.default_rng(0).uniform(-1, 1, (10_000, 10)) / np.sqrt(10)
THETA = np.ones(10) / np.sqrt(10)
STEPS, PEER_STEPS, ELIMINATION_STEPS = 1000, 50, 200_000
PEER_ARM_COUNT = 1000  # the peer's construction time is quadratic in this
BAYESIANBANDITS_SCRIPT = f"""
import numpy as np, bayesianbandits as peer
rng, context = np.random.default_rng(0), np.ones((1, 1))
features = rng.uniform(-1, 1, ({PEER_ARM_COUNT}, 10)) / np.sqrt(10)
columns, theta = features.T[None], np.array({THETA.tolist()})
agent = peer.LipschitzContextualAgent(
    [peer.Arm(arm) for arm in range({PEER_ARM_COUNT})],
    peer.ThompsonSampling(),
    peer.FunctionArmFeaturizer(
        lambda _, arms: columns if len(arms) > 1 else columns[:, :, arms]
    ),
    peer.NormalRegressor(alpha=1, beta=1),
    random_seed=0,
)
def job():
    for _ in range({PEER_STEPS}):
        [arm] = agent.pull(context)
        agent.update(context, np.array([features[arm] @ theta + rng.normal()]))
"""


def run_numpy_agent(is_optimistic: bool) -> None:
    """OFUL or Thompson sampling, with Sherman-Morrison updates of the inverse."""
    rng, inverse, b, log_volume = np.random.default_rng(0), np.eye(10), np.zeros(10), 0
    for _ in range(STEPS):
        theta = inverse @ b
        if is_optimistic:
            widths = np.sqrt(np.einsum("ij,ij->i", FEATURES @ inverse, FEATURES))
            radius = np.sqrt(2 * np.log(20) + log_volume) + 1
            scores = FEATURES @ theta + radius * widths
        else:
            deviation = np.linalg.cholesky(inverse) @ rng.normal(size=10)
            scores = FEATURES @ (theta + deviation)
        phi = FEATURES[scores.argmax()]
        u = inverse @ phi
        inverse -= np.outer(u, u) / (1 + phi @ u)
        log_volume += np.log1p(phi @ u)
        b += (phi @ THETA + rng.normal()) * phi


def compute_numpy_design(features: np.ndarray, tolerance: float) -> np.ndarray:
    """Frank-Wolfe with away steps, and rank-one updates of the leverages."""
    k, d = features.shape
    weights = np.zeros(k)
    weights[: 2 * d] = 1 / min(k, 2 * d)
    inverse = np.linalg.pinv((features.T * weights) @ features, rcond=1e-10)
    h = np.einsum("ij,ij->i", features @ inverse, features)
    d = round(weights @ h)
    while h.max() > (1 + tolerance) * d:
        best, worst = h.argmax(), np.where(weights > 0, h, np.inf).argmin()
        arm = best if h[best] - d > d - h[worst] else worst
        ratio = (h[arm] - d) / ((d - 1) * h[arm])
        ratio = max(ratio, -weights[arm])
        u = inverse @ features[arm]
        gain = ratio / (1 + ratio * h[arm])
        inverse = (1 + ratio) * (inverse - gain * np.outer(u, u))
        h = (1 + ratio) * (h - gain * (features @ u) ** 2)
        weights[arm] += ratio
        weights /= 1 + ratio
    return weights


def run_numpy_elimination() -> None:
    """Phased elimination that, like an agent, receives one reward in each round."""
    rng, features, t, phase = np.random.default_rng(0), FEATURES, 0, 0
    while t < ELIMINATION_STEPS:
        phase += 1
        counts = np.ceil(55 * 2**phase * compute_numpy_design(features, 0.01))
        sums, values = np.zeros(len(features)), features @ THETA
        arms = np.repeat(np.arange(len(features)), counts.astype(int))
        for arm in arms[: ELIMINATION_STEPS - t]:
            sums[arm] += values[arm] + rng.normal()
        t += len(arms)
        solved = features @ np.linalg.pinv((features.T * counts) @ features)
        estimates = solved @ (sums @ features)
        log_term = np.log(40 * len(FEATURES) * phase * (phase + 1))
        radius = np.sqrt(2 * log_term * (solved * features).sum(axis=1).max())
        features = features[estimates >= estimates.max() - 2 * radius]


def measure_agent(agent_class: type, steps: int, k: int = len(FEATURES)) -> float:
    make_bandit = partial(bandits.ArmFeatureBandit, FEATURES[:k], THETA)
    simulate = create_job(make_bandit, agent_class, steps, 1)

    def play_run() -> None:
        compute_first_design.cache_clear()  # so that every timing includes it
        simulate()

    return steps / measure_seconds(play_run)


def report_rates(environment: Path | None) -> None:
    for name, agent_class in (
        ("OFUL", bandits.OFULAgent),
        ("Shared Thompson", bandits.SharedThompsonAgent),
    ):
        rate = measure_agent(agent_class, STEPS)
        seconds = measure_seconds(partial(run_numpy_agent, name == "OFUL"))
        print_comparison(f"{name}, 10,000 arms", rate, "NumPy", STEPS / seconds)
    if environment:
        job = f"Shared Thompson, {PEER_ARM_COUNT:,} arms"
        rate = measure_agent(bandits.SharedThompsonAgent, STEPS, PEER_ARM_COUNT)
        seconds = measure_script_seconds(environment, BAYESIANBANDITS_SCRIPT)
        print_comparison(job, rate, "bayesianbandits", PEER_STEPS / seconds)

    rate = measure_agent(bandits.PhasedEliminationAgent, ELIMINATION_STEPS)
    rival_rate = ELIMINATION_STEPS / measure_seconds(run_numpy_elimination)
    print_comparison("Phased elimination, 10,000 arms", rate, "NumPy", rival_rate)

    rate, rival_rate = (
        len(FEATURES) / measure_seconds(partial(compute_design, FEATURES, 1e-9))
        for compute_design in (bandits.compute_g_optimal_design, compute_numpy_design)
    )
    print_comparison("G-optimal design to 1e-9, arms", rate, "NumPy", rival_rate)

"""Times GP-UCB, expected improvement and zooming.

The zooming row needs PyXAB in --rivals. Set OMP_NUM_THREADS=1, so that idle threads
are not counted.
"""

from functools import partial

import numpy as np
from problems import measure_rate
from scipy import stats
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern
from table import print_comparison
from workloads import measure_script_seconds, measure_seconds

import bandits

POINTS = np.linspace(0, 1, 1000)[:, None]
VALUES = 1 - abs(POINTS[:, 0] - 0.7)
SIGMA, GP_ROUNDS, ZOOMING_ROUNDS = 0.1, 1000, 50_000
REFIT_COUNT, NUMPY_ROUNDS = 10, 100
PYXAB_SCRIPT = f"""
import random
from PyXAB.algos.Zooming import Zooming
def job():
    random.seed(0)
    agent = Zooming(domain=[[0, 1]])
    for t in range(1, {ZOOMING_ROUNDS} + 1):
        x = agent.pull(t)[0]
        agent.receive_reward(t, 1 - abs(x - 0.7) + random.gauss(0, {SIGMA}))
"""


def make_bandit(rng):
    return bandits.GaussianBandit(VALUES, rng, SIGMA)


def compute_upper_bounds(mean, std):
    return mean + 2 * std


def compute_improvements(mean, std):
    z = (mean - mean.max()) / std
    return std * (z * stats.norm.cdf(z) + stats.norm.pdf(z))


def run_scikit_learn(kernel, compute_scores):
    """Refit with a fixed kernel in evenly spaced rounds of the run."""
    rng = np.random.default_rng(0)
    stride = GP_ROUNDS // REFIT_COUNT
    for t in range(stride // 2, GP_ROUNDS, stride):
        actions = rng.integers(len(POINTS), size=t)
        regressor = GaussianProcessRegressor(kernel, alpha=SIGMA**2, optimizer=None)
        regressor.fit(POINTS[actions], rng.normal(VALUES[actions], SIGMA))
        compute_scores(*regressor.predict(POINTS, return_std=True)).argmax()


def run_numpy(prior_covariance, compute_scores):
    """Update the covariance by rank one, at a cost that is the same each round."""
    mean, covariance = np.zeros(len(POINTS)), prior_covariance.copy()
    rng = np.random.default_rng(0)
    for _ in range(NUMPY_ROUNDS):
        action = compute_scores(mean, np.sqrt(covariance.diagonal())).argmax()
        gain = covariance[action] / (covariance[action, action] + SIGMA**2)
        mean += gain * (rng.normal(VALUES[action], SIGMA) - mean[action])
        covariance -= np.outer(gain, covariance[action])


def compare_gp_agent(job, kernel, agent_class, compute_scores, **options):
    prior = bandits.GaussianProcess(kernel, POINTS)
    rate = measure_rate(
        make_bandit,
        lambda bandit, rng: agent_class(bandit, prior, SIGMA, rng, **options),
        GP_ROUNDS,
        1,
    )
    job += ", 1,000 points"
    seconds = measure_seconds(partial(run_scikit_learn, kernel, compute_scores))
    print_comparison(job, rate, "scikit-learn", REFIT_COUNT / seconds)
    seconds = measure_seconds(partial(run_numpy, kernel(POINTS), compute_scores))
    print_comparison(job, rate, "NumPy", NUMPY_ROUNDS / seconds)


def compare_zooming(environment):
    rate = measure_rate(
        make_bandit,
        lambda bandit, rng: bandits.ZoomingAgent(bandit, POINTS, 1, 0.7, rng),
        ZOOMING_ROUNDS,
        1,
    )
    seconds = measure_script_seconds(environment, PYXAB_SCRIPT)
    print_comparison("Zooming, one peak", rate, "PyXAB", ZOOMING_ROUNDS / seconds)


def report_rates(environment):
    ucb = bandits.GPUCBAgent, compute_upper_bounds
    improvement = bandits.ExpectedImprovementAgent, compute_improvements
    compare_gp_agent("GP-UCB, RBF", RBF(0.1), *ucb, beta=4)
    compare_gp_agent("GP-UCB, Matérn", Matern(0.1, nu=2.5), *ucb, beta=4)
    compare_gp_agent("Expected improvement, RBF", RBF(0.1), *improvement)
    if environment:
        compare_zooming(environment)

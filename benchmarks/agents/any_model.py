"""Times SquareCB, logistic Thompson sampling and EXP4.

The SquareCB rows need `vowpalwabbit` in --rivals. It runs its own C++ loop over its
binary cache of the data, with no Python call in any round. Its oracle is a gradient
step, which costs d operations where our exact update costs d².
"""

import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from problems import measure_rate
from sklearn.datasets import load_breast_cancer, load_digits
from table import print_comparison
from workloads import measure_script_seconds, measure_seconds

import bandits

ROUNDS, RUNS = 20_000, 4
VOWPAL_WABBIT_SCRIPT = """
import sys, vowpalwabbit
def job():  # the warm-up call writes the cache
    vowpalwabbit.Workspace(arg_list=sys.argv[1:]).finish()
"""


def measure_vowpal_wabbit_rate(environment: Path, features: Any, labels: Any) -> float:
    lines = [
        f"{label + 1} | " + " ".join(f"{i}:{x:.4g}" for i, x in enumerate(row) if x)
        for row, label in zip(features, labels, strict=True)
    ]
    order = np.random.default_rng(0).integers(len(lines), size=ROUNDS)
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "data.txt")
        path.write_text("\n".join(lines[i] for i in order))
        options = (
            f"--cbify {labels.max() + 1} --cb_explore_adf --squarecb --gamma_scale 100 "
            "--gamma_exponent 0 --quiet --cache --data"
        )
        arguments = [*options.split(), str(path)]
        return ROUNDS / measure_script_seconds(
            environment, VOWPAL_WABBIT_SCRIPT, *arguments
        )


def compare_squarecb(environment: Path, name: str, table: Any, labels: Any) -> None:
    table = table / table.max(axis=0).clip(1e-9)
    features = np.column_stack([table, np.ones(len(table))])
    our_rate = measure_rate(
        lambda rng: bandits.ClassificationBandit(features, labels, rng),
        lambda bandit, rng: bandits.SquareCBAgent(bandit, 100, rng),
        ROUNDS,
        RUNS,
    )
    rival_rate = measure_vowpal_wabbit_rate(environment, table, labels)
    print_comparison(f"SquareCB, {name}", our_rate, "Vowpal Wabbit", rival_rate)


def compare_logistic_thompson(k: int = 100, d: int = 10, steps: int = 2000) -> None:
    rng = np.random.default_rng(0)
    features, theta = rng.uniform(-1, 1, (k, d)), rng.normal(size=d) / 2
    true_values = 1 / (1 + np.exp(-features @ theta))

    def play_numpy() -> None:  # one Newton step a round, on a root of the covariance
        mean, root = np.zeros(d), np.eye(d)
        for _ in range(steps):
            action = (features @ (mean + root @ rng.standard_normal(d))).argmax()
            reward = rng.random() < true_values[action]
            p = 1 / (1 + np.exp(-features[action] @ mean))
            projection = features[action] @ root
            direction = root @ projection
            growth = 1 + p * (1 - p) * (projection @ projection)
            mean += direction * (reward - p) / growth
            step = p * (1 - p) / (growth + growth**0.5)
            root -= np.outer(step * direction, projection)

    our_rate = measure_rate(
        lambda rng: bandits.LogisticBandit(features, theta, rng),
        bandits.LogisticThompsonAgent,
        ROUNDS,
        RUNS,
    )
    job = f"Logistic Thompson, k = {k}, d = {d}"
    print_comparison(job, our_rate, "NumPy loop", steps / measure_seconds(play_numpy))


def compare_exp4(expert_count: int = 100, k: int = 4, steps: int = 2000) -> None:
    rng = np.random.default_rng(0)
    labels = rng.integers(k, size=50)
    advice = rng.dirichlet(np.ones(k), (len(labels), expert_count))
    features = np.arange(len(labels))[:, None]

    def get_advice(context: Any) -> Any:
        return advice[int(context[0])]

    def play_numpy() -> None:
        losses = np.zeros(expert_count)
        for row in rng.integers(len(labels), size=steps):
            weights = np.exp(0.01 * (losses.min() - losses))
            p = weights @ advice[row] / weights.sum()
            action = p.cumsum()[:-1].searchsorted(rng.random())
            losses += advice[row, :, action] * ((action != labels[row]) / p[action])

    our_rate = measure_rate(
        lambda rng: bandits.ClassificationBandit(features, labels, rng),
        lambda bandit, rng: bandits.Exp4Agent(bandit, get_advice, 0.01, rng),
        ROUNDS,
        RUNS,
    )
    job = f"EXP4, k = {k}, M = {expert_count}"
    print_comparison(job, our_rate, "NumPy loop", steps / measure_seconds(play_numpy))


def report_rates(environment: Path | None) -> None:
    if environment:
        for name, load in (
            ("breast cancer", load_breast_cancer),
            ("digits", load_digits),
        ):
            compare_squarecb(environment, name, *load(return_X_y=True))
    compare_logistic_thompson()
    compare_exp4()

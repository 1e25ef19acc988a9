"""Long jobs, whose curves are merged one window at a time."""

import tracemalloc

import numpy as np
import pytest

import bandits

WINDOW_ROUNDS = 500


@pytest.fixture
def short_windows(monkeypatch):
    for module in "run", "accumulator", "workers":
        path = f"banditbook.simulation.{module}.WINDOW_ROUNDS"
        monkeypatch.setattr(path, WINDOW_ROUNDS)


class FailingBandit(bandits.BernoulliBandit):
    """Raises after WINDOW_ROUNDS pulls, if `true_values[0]` is below `threshold`."""

    def __init__(self, threshold, rng):
        super().__init__(rng.random(2), rng)
        self.threshold = threshold
        self.t = 0

    def pull(self, action):
        self.t += 1
        if self.t > WINDOW_ROUNDS and self.true_values[0] < self.threshold:
            raise RuntimeError("the bandit failed")
        return super().pull(action)


def simulate_greedy(steps, threshold=0.0, **options):
    return bandits.simulate(
        lambda rng: FailingBandit(threshold, rng),
        {"": lambda bandit, rng: bandits.EpsilonGreedyAgent(bandit, 0.1, rng)},
        steps,
        runs=16,
        compiled=True,
        **options,
    )[""]


def test_iterate_windows_gives_means_of_runs_on_any_workers(short_windows):
    steps = 2 * WINDOW_ROUNDS + 5
    serial = simulate_greedy(steps, workers=1, trace=["regret"])
    regret = serial.trace["regret"]
    np.testing.assert_allclose(serial.regret, regret.mean(axis=0))
    np.testing.assert_allclose(serial.regret_se, regret.std(axis=0, ddof=1) / 4)
    assert serial.to_frame().equals(simulate_greedy(steps, workers=8).to_frame())


def test_merge_window_releases_waiting_threads_after_error(short_windows):
    with pytest.raises(RuntimeError, match="the bandit failed"):
        simulate_greedy(3 * WINDOW_ROUNDS, threshold=0.2, workers=8)


@pytest.mark.slow
def test_iterate_windows_keeps_memory_independent_of_workers():
    simulate_greedy(10)
    steps = 2 * 10**6
    tracemalloc.start()
    simulate_greedy(steps, workers=8)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 2 * 40 * steps  # twice the five curves

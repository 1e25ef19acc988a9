"""Several jobs in one call, which overlap when there are threads."""

import threading
from concurrent.futures import wait

import numpy as np
import pytest

import bandits
from banditbook.simulation.scheduler import Scheduler

pytestmark = pytest.mark.slow


class DictionaryAgent(bandits.BernoulliThompsonAgent):
    def select_action(self):
        return {"arm": super().select_action()}["arm"]


class OverflowingAgent(bandits.BernoulliThompsonAgent):
    """It compiles, but its kernel stops in round 40."""

    power = 1

    def select_action(self):
        self.power *= 3
        return super().select_action()


def make_bandit(rng):
    return bandits.BernoulliBandit(rng.random(3), rng)


def make_thompson_factory(beta):
    return lambda bandit, rng: bandits.BernoulliThompsonAgent(bandit, rng, 1, beta)


@pytest.mark.parametrize("workers", [2, 3])
def test_play_jobs_gives_results_of_separate_calls_in_order(workers):
    agents = {beta: make_thompson_factory(beta) for beta in range(1, 30)}
    agents[3], agents[7] = DictionaryAgent, OverflowingAgent
    # With `workers`, an interpreted job would start processes.
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("joblib.cpu_count", lambda: workers)
        results = bandits.simulate(make_bandit, agents, 50, 20)
    assert list(results) == list(agents)
    assert [name for name in agents if not results[name].compiled] == [3, 7]
    for name, make_agent in agents.items():
        expected = bandits.simulate(make_bandit, {"": make_agent}, 50, 20, workers=1)
        assert np.array_equal(results[name].regret_se, expected[""].regret_se)
        assert np.array_equal(results[name].pulls, expected[""].pulls)


def test_play_jobs_stops_later_job_after_error():
    class InvalidAgent(bandits.BernoulliThompsonAgent):
        def select_action(self):
            return 3 if self.alpha.sum() > 500 else super().select_action()

    agents = {"invalid": InvalidAgent, "endless": bandits.BernoulliThompsonAgent}
    thread_count = threading.active_count()
    with pytest.raises(ValueError, match="action must be an arm in 0..2, not 3"):
        bandits.simulate(make_bandit, agents, 10**6, 10**5, workers=2)
    assert threading.active_count() == thread_count


def test_play_jobs_allows_simulate_inside_factory():
    def make_tuned_agent(bandit, rng):
        agents = {beta: make_thompson_factory(beta) for beta in (1, 2)}
        trial = bandits.simulate(make_bandit, agents, 5, 2, workers=2)
        return agents[trial.to_frame().final_regret.idxmin()](bandit, rng)

    results = bandits.simulate(make_bandit, {"": make_tuned_agent}, 5, 2, workers=2)
    assert results[""].compiled


def test_play_jobs_merges_played_jobs_before_starting_more(monkeypatch):
    unmerged_counts, start_job = [], Scheduler._start_compiled_job

    def start_job_after_earlier_ones(scheduler, name, job):
        wait([f for _, _, playback in scheduler.started for f in playback.futures])
        start_job(scheduler, name, job)
        unmerged_counts.append(len(scheduler.started))

    monkeypatch.setattr(Scheduler, "_start_compiled_job", start_job_after_earlier_ones)
    agents = {beta: make_thompson_factory(beta) for beta in range(1, 9)}
    bandits.simulate(make_bandit, agents, 50, 20, workers=2)
    assert len(unmerged_counts) == 8 and max(unmerged_counts) <= 1

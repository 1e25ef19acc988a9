"""What `simulate` promises, whichever way it runs."""

import itertools
import os
import signal
import subprocess
import sys
import tracemalloc
from types import SimpleNamespace
from unittest.mock import patch

import joblib
import numpy as np
import pytest

import bandits
from tests.helpers import make_testbed_bandit


def make_greedy_factory(epsilon):
    return lambda bandit, rng: bandits.EpsilonGreedyAgent(bandit, epsilon, rng)


def simulate_agent(
    agent=None, bandit=make_testbed_bandit, steps=40, runs=20, **options
):
    return bandits.simulate(
        bandit, {"": agent or make_greedy_factory(0.1)}, steps, runs, **options
    )[""]


def assert_identical(first, second):
    assert first.to_frame().equals(second.to_frame())
    np.testing.assert_array_equal(first.final_regret, second.final_regret)
    np.testing.assert_array_equal(first.pulls, second.pulls)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_simulate_curves_match_means_and_standard_errors_of_traces(offset):
    result = simulate_agent(
        bandit=lambda rng: bandits.GaussianBandit(offset + rng.normal(size=10), rng),
        runs=37,
        keep=["bandit.true_values"],
        trace=["action", "reward"],
    )
    values, actions = result.kept["bandit.true_values"], result.trace["action"]
    gaps = values.max(1, keepdims=True) - np.take_along_axis(values, actions, 1)
    traces = {
        "reward": result.trace["reward"],
        "regret": gaps.cumsum(1),
        "optimal": gaps == 0,
    }
    for name, rows in traces.items():
        np.testing.assert_allclose(getattr(result, name), rows.mean(0), rtol=1e-12)
        se = rows.std(0, ddof=1) / np.sqrt(37)
        np.testing.assert_allclose(getattr(result, f"{name}_se"), se, rtol=1e-5)
    np.testing.assert_allclose(result.final_regret, gaps.sum(1))
    assert result.pulls.tolist() == [
        np.bincount(a, minlength=10).tolist() for a in actions
    ]


def test_simulate_gives_every_agent_the_same_problems():
    options = {"steps": 40, "runs": 20, "keep": ["bandit.true_values"]}
    both = bandits.simulate(
        make_testbed_bandit,
        {"a": make_greedy_factory(1), "b": make_greedy_factory(0.1)},
        **options,
    )
    assert_identical(both["b"], simulate_agent())
    first, second = (result.kept["bandit.true_values"] for result in both.values())
    np.testing.assert_array_equal(first, second)
    assert len(np.unique(first)) == first.size


@pytest.mark.slow
def test_simulate_run_depends_only_on_seed_and_index():
    small, large = (
        simulate_agent(trace=["reward"]),
        simulate_agent(steps=70, runs=300, trace=["reward"]),
    )
    np.testing.assert_array_equal(
        small.trace["reward"], large.trace["reward"][:20, :40]
    )
    assert not np.isin(
        simulate_agent(seed=1, trace=["reward"]).trace["reward"], small.trace["reward"]
    ).any()


@pytest.mark.parametrize(
    ("workers", "compiled"),
    [(1, True), (2, True), (1, False), pytest.param(2, False, marks=pytest.mark.slow)],
)
def test_simulate_is_independent_of_workers_and_compilation(workers, compiled):
    assert_identical(
        simulate_agent(workers=workers, compiled=compiled), simulate_agent()
    )


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache by XDG_CACHE_HOME")
def test_simulate_loads_kernel_cached_by_another_process(tmp_path):
    script = (
        "import bandits, sys\n"
        "for k in map(int, sys.argv[1:]):\n"
        "    make_bandit = lambda rng: bandits.BernoulliBandit([0.5] * k, rng)\n"
        "    agents = {'': lambda b, rng: bandits.EpsilonGreedyAgent(b, 0.1, rng)}\n"
        "    results = bandits.simulate(make_bandit, agents, 99, 9, compiled=True)\n"
        "    print(results[''].pulls)\n"
    )
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    first, second = (
        subprocess.check_output([sys.executable, "-c", script, *ks], env=environment)
        for ks in (["2", "3"], ["2"])
    )
    assert first.startswith(second) and len(list(tmp_path.rglob("kernels/*"))) == 2


@pytest.mark.slow
def test_simulate_gives_same_result_on_dask():
    from distributed import Client, get_task_stream

    class Local(bandits.EpsilonGreedyAgent):
        def select_action(self):
            return (super().select_action() + 1) % self.k

    def agent(bandit, rng):
        return Local(bandit, 0.1, rng)

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(host="127.0.0.1", **options):
        for compiled in True, False:
            with joblib.parallel_config(backend="dask"), get_task_stream() as tasks:
                result = simulate_agent(agent, compiled=compiled)
            assert tasks.data
            assert_identical(result, simulate_agent(agent))


class ArrivalRecordingAgent(bandits.Agent):
    """Notes the round of each pull, and the round after which its reward arrived."""

    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.t, self.arrival = 0, np.zeros(60)

    def select_action(self):
        self.t += 1
        return self.t % self.k

    def note(self, action):
        return self.t

    def update(self, action, reward, t=None):
        t = self.t if t is None else t
        # With `assert`, the search for shared state would traverse pytest's modules.
        if not action == t % self.k == reward:
            raise AssertionError(f"round {t} has action {action} and reward {reward}")
        self.arrival[int(t) - 1] = self.t


def get_arrival_rounds(delay, runs=1):
    def exact(rng):
        return bandits.GaussianBandit([0, 1, 2], rng, sigma=0)

    result = simulate_agent(
        ArrivalRecordingAgent,
        exact,
        60,
        runs,
        delay=delay,
        keep=["arrival"],
        compiled=False,
    )
    return result.kept["arrival"]


@pytest.mark.parametrize("d", [0, 1, 7, 59, 60, 10**12])
def test_fixed_delay_dispatches_round_t_after_round_t_plus_d(d):
    assert get_arrival_rounds(d)[0].tolist() == [
        t + d if t + d <= 60 else 0 for t in range(1, 61)
    ]


def test_batched_delay_dispatches_complete_batches():
    assert (
        get_arrival_rounds(bandits.BatchedDelay(25))[0].tolist()
        == [25] * 25 + [50] * 25 + [0] * 10
    )


def test_geometric_delay_has_given_mean_and_drops_no_reward():
    delays = get_arrival_rounds(bandits.GeometricDelay(1), runs=100)[
        :, :30
    ] - np.arange(1, 31)
    assert delays.min() == 0
    assert delays.mean() == pytest.approx(1, abs=5 * np.sqrt(2 / delays.size))


class OwnLoop:
    def __init__(self, bandit, rng):
        self.inner = bandits.EpsilonGreedyAgent(bandit, 0.1, rng)

    def select_action(self):
        return self.inner.select_action()

    def run(self, steps):
        return self.inner.run(steps)


@pytest.mark.slow
def test_simulate_records_class_with_own_loop():
    result = simulate_agent(OwnLoop)
    assert result.compiled
    assert_identical(result, simulate_agent())
    with pytest.raises(ValueError, match="OwnLoop has its own run method"):
        simulate_agent(OwnLoop, delay=1)


def test_simulate_accepts_nonstationary_bandit_without_base_class():
    class Swapping:
        def __init__(self, rng):
            self.k, self.true_values = 2, np.array([1.0, 0.0])

        def pull(self, action):
            reward = self.true_values[action]
            self.true_values[:] = 1 - self.true_values
            return reward

    result = simulate_agent(make_greedy_factory(1), Swapping, compiled=True)
    np.testing.assert_array_equal(result.final_regret, 40 - result.total_reward)


def test_simulate_stops_identification_agent():
    class FirstWin(bandits.IdentificationAgent):
        won = False

        def select_action(self):
            return 0

        def update(self, action, reward):
            self.won = reward == 1

        def should_stop(self):
            return self.won

        def recommend(self):
            return 0 if self.won else 1

    def make_bernoulli_bandit(rng):
        return bandits.BernoulliBandit([0.25, 0], rng)

    result = simulate_agent(
        FirstWin, make_bernoulli_bandit, steps=3, runs=200, compiled=True
    )
    assert set(result.stopping_time[result.stopped]) == {1, 2, 3}
    assert set(result.stopping_time[~result.stopped]) == {3}
    np.testing.assert_array_equal(result.stopped, result.total_reward == 1)
    np.testing.assert_array_equal(result.simple_regret, 0.25 * ~result.stopped)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"steps": 0}, ValueError, "steps must be at least 1, not 0"),
        ({"runs": -1}, ValueError, "runs must be at least 1, not -1"),
        ({"steps": 10.5}, TypeError, "steps must be an integer, not 10.5"),
        ({"delay": -1}, ValueError, "delay must be at least 0"),
        ({"workers": 0}, ValueError, "workers must be at least 1"),
        ({"seed": None}, TypeError, "seed must be an integer"),
        ({"steps": 10**12}, ValueError, "limit is 2 GB"),
        ({"runs": 10**12}, ValueError, "limit is 2 GB"),
        ({"steps": 10**5, "runs": 10**4, "trace": ["Q"]}, ValueError, "limit is 2 GB"),
        ({"keep": ["q"]}, ValueError, "keep must name attributes of Epsilon.*'q'"),
        ({"trace_every": 41}, ValueError, "trace_every must be at most 40, not 41"),
        ({"quantiles": [10, 90]}, ValueError, r"quantiles must be in \[0, 1\]"),
        ({"trace": True}, TypeError, "trace must list names of attributes, not True"),
        (
            {"agent": bandits.UCBAgent},
            TypeError,
            r"agents\[''\] must be a function like",
        ),
        ({"bandit": lambda rng: 3}, TypeError, "make_bandit must return a bandit"),
        ({"agent": lambda b, rng: None}, TypeError, "must return an agent"),
    ],
)
def test_simulate_rejects_invalid_arguments(options, error, message):
    with pytest.raises(error, match=message):
        simulate_agent(**options)


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [None, False])
def test_simulate_raises_same_reward_error_compiled_and_interpreted(compiled):
    def make_low_noise_bandit(rng):
        return bandits.GaussianBandit([0.5] * 10, rng, sigma=0.15)

    with pytest.raises(ValueError, match=r"reward must be in \[0, 1\].*, not -?\d"):
        simulate_agent(
            bandits.KLUCBAgent, make_low_noise_bandit, steps=1000, compiled=compiled
        )


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [True, False])
def test_progress_shows_bar_for_single_long_run(compiled, monkeypatch):
    seconds = itertools.count()
    clock = SimpleNamespace(monotonic=lambda: next(seconds))
    monkeypatch.setattr("banditbook.simulation.progress.time", clock)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with patch("tqdm.tqdm") as tqdm:
        bandits.simulate(
            make_testbed_bandit,
            {"mine": make_greedy_factory(0.1)},
            20_000,
            1,
            compiled=compiled,
        )
    bar, shown = tqdm.return_value, tqdm.call_args.kwargs
    assert shown["desc"] == "mine" and 0 < shown["initial"] < 10_000
    added = sum(call.args[0] for call in bar.update.call_args_list)
    assert shown["initial"] + added == shown["total"] == 20_000
    bar.close.assert_called_once()


@pytest.mark.slow
def test_simulate_memory_is_not_runs_times_steps():
    simulate_agent()
    tracemalloc.start()
    simulate_agent(steps=10_000, runs=2000, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10_000 * 2000 / 4  # a quarter of a byte for each pull


@pytest.mark.slow
def test_simulate_stops_on_keyboard_interrupt(tmp_path):
    script = tmp_path / "long.py"
    script.write_text(
        "import bandits, os, signal, threading\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "make_bandit = lambda rng: bandits.BernoulliBandit([0.5] * 10, rng)\n"
        "agents = {'': bandits.BernoulliThompsonAgent}\n"
        "bandits.simulate(make_bandit, agents, 9, 9)\n"
        "threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()\n"
        "try:\n"
        "    bandits.simulate(make_bandit, agents, 10**6, 10**5)\n"
        "finally:\n"
        "    for thread in threading.enumerate()[1:]:\n"
        "        if thread.name != 'tqdm_monitor':\n"
        "            thread.join()\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, timeout=120)
    assert done.returncode == -signal.SIGINT and b"KeyboardInterrupt" in done.stderr


def test_progress_writes_nothing_to_log_file(monkeypatch, capsys):
    monkeypatch.setattr("banditbook.simulation.progress.BAR_DELAY_SECONDS", -1)
    simulate_agent(steps=3000, runs=1, compiled=False)
    assert capsys.readouterr().err == ""


def test_simulate_accepts_numpy_boolean_for_compiled():
    assert not simulate_agent(compiled=np.False_).compiled


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [True, False])
def test_trace_every_reads_every_nth_round(compiled):
    options = {"trace": ["Q", "regret"], "compiled": compiled}
    full, thinned = simulate_agent(**options), simulate_agent(trace_every=7, **options)
    assert thinned.trace_rounds.tolist() == [7, 14, 21, 28, 35]
    assert_identical(full, thinned)
    for name, rows in thinned.trace.items():
        np.testing.assert_array_equal(rows, full.trace[name][:, 6::7])


class HistoryAgent(bandits.BernoulliThompsonAgent):
    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.wins = []
        self.by_arm = [[], []]
        self.counts = {}

    def update(self, action, reward):
        self.last_reward = reward
        self.wins += [action] * int(reward)
        self.by_arm[action].append(reward)
        self.counts[action] = self.counts.get(action, 0) + 1


def simulate_history(**options):
    def make_bandit(rng):
        return bandits.BernoulliBandit([0.5, 0.5], rng)

    return simulate_agent(HistoryAgent, make_bandit, 10, 9, compiled=False, **options)


def test_keep_stores_ragged_lists():
    result = simulate_history(keep=["wins", "by_arm", "last_reward"])
    assert [len(wins) for wins in result.kept["wins"]] == result.total_reward.tolist()
    lengths = [[len(rewards) for rewards in run] for run in result.kept["by_arm"]]
    assert lengths == result.pulls.tolist()
    assert result.kept["last_reward"].shape == (9,)


def test_trace_copies_dictionary_in_each_round():
    counts = simulate_history(trace=["counts"]).trace["counts"][0]
    assert [sum(each.values()) for each in counts] == list(range(1, 11))


def test_trace_rejects_list_that_grows():
    with pytest.raises(ValueError, match=r"fixed shape, but 'wins'.*use keep"):
        simulate_history(trace=["wins"])

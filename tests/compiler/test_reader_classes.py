"""A reader's class either compiles and agrees with Python, or runs as Python."""

import importlib.util
import math
import pickle
import threading
import traceback
import tracemalloc
from textwrap import dedent, indent

import cloudpickle
import numpy as np
import pytest

import bandits
from banditbook.compiler import program
from banditbook.compiler.backend import native
from banditbook.compiler.frontend import source
from banditbook.simulation import compiled
from tests.compiler.differential import IMPORTS, load_module

pytestmark = pytest.mark.version_dependent

TEMPLATE = """\
{top}
class Mine(bandits.Agent):
    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.Q, self.N, self.t = np.zeros(self.k), np.zeros(self.k, dtype=int), 1
        self.seen = 0.0
{init}
    def select_action(self):
{select}
    def update(self, action, reward):
        self.t += 1
        self.N[action] += 1
        self.Q[action] += (reward - self.Q[action]) / self.N[action]
{update}
"""


def write_source(select="return self.t % self.k", init="", update="", top=""):
    pieces = {"select": select, "init": init, "update": update}
    pieces = {name: indent(dedent(text), " " * 8) for name, text in pieces.items()}
    return TEMPLATE.format(top=dedent(top), **pieces)


def load_agent(**pieces):
    return load_module(write_source(**pieces)).Mine


def simulate_agent(make_agent, compiled=None, steps=120, runs=3, k=3, **options):
    return bandits.simulate(
        lambda rng: bandits.BernoulliBandit(np.linspace(0.2, 0.6, k), rng),
        {"": make_agent},
        steps,
        runs,
        compiled=compiled,
        **{"trace": ["action", "seen"], "workers": 1} | options,
    )[""]


def assert_same_results(make_agent, is_compiled=True, **options):
    result = simulate_agent(make_agent, is_compiled or None, **options)
    expected = simulate_agent(make_agent, False, **options)
    assert result.compiled == is_compiled
    np.testing.assert_array_equal(result.final_regret, expected.final_regret)
    for kind in "trace", "kept":
        for name, values in getattr(expected, kind).items():
            np.testing.assert_array_equal(
                getattr(result, kind)[name], values, strict=True
            )
    return result


QUICK_CASE = "lists of numbers, arrays and objects"
COMPILED_CLASSES = {
    "the maximum of a short array that later shrinks": {
        "init": "self.active = np.arange(3.0)",
        "select": "self.seen = self.active.max()\nreturn int(self.active.argmax())",
        "update": "if self.t == 50:\n    self.active = self.active[self.active < 2]",
    },
    "the extremes of a long array, with ties, infinities and NaN": {
        "init": "self.values = rng.integers(-3, 4, 400) * 1.0",
        "select": """
            self.seen = 1e3 * self.values.argmax() + np.argmin(self.values[::-2])
            return 0
        """,
        "update": """
            self.values[self.rng.integers(400)] = self.rng.normal(0, 3)
            if self.t % 40 == 0:
                self.values[self.rng.integers(400)] = np.inf if self.t < 50 else np.nan
        """,
    },
    "attributes that start as None or unset": {
        "init": "self.p = self.last = None",
        "select": """
            if self.p is None or self.t % 5 == 0:
                self.p = np.exp(self.Q) / np.exp(self.Q).sum()
            self.choice = self.rng.choice(self.k, p=self.p)
            return self.choice
        """,
        "update": """
            self.seen = self.choice + (self.last or 0) + hasattr(self, "late")
            self.last = None if reward else action
            if self.t > 99:
                self.late = True
        """,
    },
    "lists of numbers, arrays and objects": {
        "top": """
            Pull = namedtuple("Pull", "arm reward")
            @dataclass
            class Arm:
                count: int = 0
                rewards: list = field(default_factory=list)
        """,
        "init": """
            self.arms, self.window = [Arm() for _ in range(self.k)], deque(maxlen=7)
            self.snapshots, self.sums = [], [0] * self.k
        """,
        "update": """
            arm = self.arms[action]
            arm.count += 1
            arm.rewards.append(reward)
            if arm.count > 20:
                self.arms[action] = Arm(count=1)
            self.window.append(Pull(action, reward=reward))
            self.snapshots.append(self.Q.copy())
            self.sums[action] += reward / 3
            self.seen = (
                np.mean(arm.rewards) + sum(pull.reward for pull in self.window)
                + self.snapshots[self.t // 2 - 1][0] + np.array(self.sums).max()
            )
        """,
    },
    "arrays with several names": {
        "top": """
            def normalize(weights):
                weights /= weights.sum()
                return weights
        """,
        "init": "self.same, self.head = self.Q, self.Q[:2]",
        "update": """
            old, weights = self.Q, np.exp(self.Q)
            self.p = normalize(weights)
            weights[0] = 0
            self.same[1] += 0.01
            if self.t > 60:
                self.Q = self.Q * 0.9
            self.seen = self.p[0] + old[0] + self.same[1] + self.head[1]
        """,
    },
    "variables set on some paths": {
        "select": """
            best, top, previous = None, -math.inf, self.Q
            for a, conf_bounds in enumerate(self.Q + 1 / (1 + self.N)):
                current = previous + 1
                if conf_bounds > top:
                    best, top, draws = a, conf_bounds, previous
                previous = current
            else:
                self.seen = draws[0] + previous[1]
            return best
        """
    },
    "helpers, properties, inner agents and settings": {
        "top": """
            def scale(agent, x, *others, by=2.0):
                return by * x * len(others) / agent.rounds
            class Schedule:
                def __init__(self, function):
                    self.__function = function
                def __call__(self, t):
                    return self.__function(t)
        """,
        "init": """
            self.inner = bandits.EpsilonGreedyAgent(bandit, 0.3, rng)
            self.verbose = False
            self.up, self.down = Schedule(lambda t: 2 * t), Schedule(lambda t: 1 / t)
            self.phase, self.rounds = "explore", 3
        """,
        "select": "return self.inner.select_action()",
        "update": """
            def count_pulls(a, offset=1):
                return self.N[a] + offset
            self.inner.update(reward=reward, action=action)
            if self.verbose:
                print(action)
            self.phase = "exploit" if self.t > 50 else self.phase
            with np.errstate(divide="ignore"):
                self.seen = scale(self, reward, 1) + self.up(2) + self.down(self.t)
            self.seen += count_pulls(0) * (self.phase == "explore")
            self.seen += getattr(self, "absent", 1)
        """,
    },
}


@pytest.mark.parametrize(
    "case",
    [
        case if case == QUICK_CASE else pytest.param(case, marks=pytest.mark.slow)
        for case in COMPILED_CLASSES
    ],
)
def test_class_compiles_and_agrees(case):
    assert_same_results(load_agent(**COMPILED_CLASSES[case]))


@pytest.mark.slow
def test_garbage_collection_keeps_values_and_aliases(monkeypatch):
    monkeypatch.setattr(compiled, "MAX_HEAP_BYTES", 500)
    for case in "lists of numbers, arrays and objects", "arrays with several names":
        assert_same_results(load_agent(**COMPILED_CLASSES[case]), keep=["Q"])


OWN_LOOP = """
class Mine:
    def __init__(self, bandit, rng):
        self.bandit, self.rng, self.seen = bandit, rng, 0
        self.wins, self.counts = np.zeros(bandit.k), np.zeros(bandit.k)
    def run(self, steps):
        rewards = []
        for _ in range(steps):
            draws = self.rng.beta(1 + self.wins, 1 + self.counts - self.wins)
            arm = np.argmax(draws)
            rewards.append(self.bandit.pull(arm))
            self.wins[arm] += rewards[-1]
            self.counts[arm] += self.bandit.k > 0
        self.seen = np.mean(rewards)
        return np.array(rewards)
class Wrapper(bandits.KLUCBAgent):
    seen = 0
    def run(self, steps):
        self.seen += super().run(steps).sum()
"""


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Mine", "Wrapper"])
def test_own_run_method_compiles(name):
    agent = getattr(load_module(OWN_LOOP), name)
    assert_same_results(agent, trace=["action"] * (name == "Mine"), keep=["seen"])


@pytest.mark.slow
def test_traces_keep_their_dtypes():
    update = """
        self.is_odd, self.won = self.t % 2 == 1, self.Q > 0
        self.total += reward if self.t > 99 else 1
        self.grid[action, self.t % 2] += reward
    """
    agent = load_agent(
        init="self.total, self.grid = 0, np.zeros((3, 2))", update=update
    )
    assert_same_results(agent, trace=["is_odd", "won", "total", "grid", "N", "t"])


INTERPRETED_CLASSES = {
    "self.seen = 2**self.t % 7": "too large",
    "self.seen = float(self.single[0] / 3)": "float32",
    "self.seen = len({action})": "a set is not compiled",
    "self.seen = self.table[0]": "`table` is a dict",
    "self.seen = np.ptp(self.Q)": "`ptp` is not among the compiled functions",
    "self.seen = self.Q.sum(dtype=float)": "dtype",
    "x = self.Q if reward else 0; self.seen = np.sum(x)": "at one time and",
}


@pytest.mark.slow
@pytest.mark.parametrize("line", INTERPRETED_CLASSES)
def test_interpreted_class_gets_line_and_reason(line, capsys):
    init = "self.single, self.table = np.ones(1, np.float32), {0: 1.0}"
    assert_same_results(load_agent(init=init, update=line), is_compiled=False)
    (message,) = capsys.readouterr().err.splitlines()
    assert message.startswith("Mine runs as plain Python: Mine.update, line 19: ")
    assert INTERPRETED_CLASSES[line] in message


def test_all_obstacles_are_in_one_message():
    select = "self.x = np.ptp(self.Q)\nreturn int(self.x)"
    update = "for key in {1}:\n    print(self.x)\nself.seen = np.kron(1, 2)"
    with pytest.raises(ValueError, match="cannot be compiled") as caught:
        simulate_agent(load_agent(select=select, update=update + "\nprint()"), True)
    lines = [line.split(":")[0].strip() for line in str(caught.value).splitlines()[1:]]
    updates = [f"Mine.update, line {number}" for number in (20, 22, 23)]
    assert lines == ["Mine.select_action, line 14", *updates]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("self.Q[self.t // 30] = 0", IndexError),
        ("self.seen = math.log(90 - self.t)", ValueError),
        ("if self.t < 90: x = 1.0\nself.seen = x", UnboundLocalError),
        ("assert self.t < 90, f'{self.t:.1f}'", AssertionError),
    ],
)
def test_late_error_is_raised_by_python_at_its_line(line, error):
    agent = load_agent(update=line)
    assert simulate_agent(agent, steps=60).compiled
    with pytest.raises(error) as caught:
        simulate_agent(agent)
    lines = [frame.line for frame in traceback.extract_tb(caught.tb)]
    assert line.splitlines()[-1] in lines


def test_internal_error_makes_job_interpreted(monkeypatch, capsys):
    monkeypatch.setattr(program.Translator, "translate_block", None)
    assert_same_results(load_agent(), is_compiled=False)
    assert "the compiler failed with TypeError" in capsys.readouterr().err


TABLE = "TABLE = np.arange(3_000_000).reshape(3, -1) % 7\nTABLE.flags.writeable = False"


@pytest.mark.slow
def test_shared_table_is_not_copied():
    agent = load_agent(select="return TABLE[self.t % 3, -self.t] % self.k", top=TABLE)
    assert_same_results(agent)
    tracemalloc.start()
    simulate_agent(agent, compiled=True, runs=9)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 3_000_000  # an eighth of one copy


@pytest.mark.slow
def test_read_only_table_cannot_be_written():
    module = load_module(
        write_source(update="if self.t > 99: TABLE[0, 0] = 5", top=TABLE)
    )
    with pytest.raises(ValueError, match="read-only"):
        simulate_agent(module.Mine)
    assert module.TABLE[0, 0] == 0


@pytest.mark.slow
def test_later_runs_may_have_other_types():
    agent = load_agent(
        init="self.setting = None if rng.random() < 0.1 else 1.0",
        update="self.seen = float(self.setting is None)",
    )
    seen = assert_same_results(agent, steps=1, runs=40).trace["seen"].ravel()
    assert not seen[:2].any() and seen.any()


@pytest.mark.slow
def test_sweep_over_sizes_and_globals_compiles_twice():
    update = """
        self.window[self.t % len(self.window)] = reward
        self.seen = c * self.window.sum()
    """
    module = load_module(
        write_source(init="self.window = np.zeros(size)", update=update)
    )
    kernel_count = len(native._kernels)
    for k, module.size, module.c in (
        (2, 5, 0.5),
        (3, 6, 1.5),
        (4, 200, 2.5),
        (9, 1, 3.5),
    ):
        assert_same_results(module.Mine, k=k)
    assert len(native._kernels) - kernel_count == 2


@pytest.mark.slow
def test_sweep_over_delays_compiles_once():
    module = load_module(write_source(update="self.seen = 0.125"))
    kernel_count = len(native._kernels)
    for delay in 1, 40, 90:
        bandits.simulate(
            lambda rng: bandits.GaussianBandit(rng.normal(size=11), rng),
            {"": module.Mine},
            steps=100,
            runs=2,
            delay=delay,
            compiled=True,
        )
    assert len(native._kernels) - kernel_count == 1


@pytest.mark.slow
def test_redefined_method_and_module_attribute_are_seen():
    module = load_module(write_source("return settings.choose()"))
    module.settings = type(math)("settings")
    for arm in 0, 1:
        module.settings.choose = load_module(f"choose = lambda: {arm}").choose
        assert simulate_agent(module.Mine, True).pulls[0].argmax() == arm
    module.Mine.select_action = load_agent(select="return 2").select_action
    assert simulate_agent(module.Mine, True).pulls[0].argmax() == 2


def test_edited_file_does_not_replace_loaded_code(tmp_path, capsys):
    path = tmp_path / "edited.py"
    path.write_text(IMPORTS + write_source("return 0"))
    specification = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    path.write_text(IMPORTS + write_source("return 1 + 1"))
    assert simulate_agent(module.Mine).pulls[0].argmax() == 0
    assert "has changed" in capsys.readouterr().err


@pytest.mark.slow
def test_class_in_notebook_cell_compiles(tmp_path):
    from IPython.core.interactiveshell import InteractiveShell

    shell = InteractiveShell(ipython_dir=str(tmp_path))
    for arm, magic in (1, ""), (2, "%%time\n"), (1, "%%time\n"):
        shell.run_cell(magic + IMPORTS + write_source(f"return {arm}"))
        assert simulate_agent(shell.user_ns["Mine"], True).pulls[0].argmax() == arm


@pytest.mark.slow
def test_pickled_job_carries_its_source(monkeypatch):
    from banditbook.simulation.job import Job

    agent = load_agent(select="return 1")
    job = Job(
        lambda rng: bandits.BernoulliBandit([0, 1], rng), agent, 5, 0, None, (), ()
    )
    message = cloudpickle.dumps(compiled.CompiledJob(job, 2, threading.Lock()))
    monkeypatch.setattr(source, "known_sources", set())
    monkeypatch.setattr(source.linecache, "cache", {})
    source._find_definition.cache_clear()
    program._programs.clear()
    columns = pickle.loads(message).play(range(2)).columns
    assert columns["run", "total_reward"][0].tolist() == [5, 5]


@pytest.mark.slow
def test_agent_with_empty_array_compiles_once():
    module = load_module(
        write_source(init="self.unused = np.zeros(0)", update="len(self.unused)")
    )
    kernel_count = len(native._kernels)
    assert_same_results(module.Mine, runs=20)
    assert len(native._kernels) - kernel_count == 1


@pytest.mark.slow
def test_memoized_log_matches_python_past_table_size():
    update = (
        "self.n += 1; self.seen = math.log(self.n % 700 + 1) + math.log(1 / self.n)"
    )
    assert_same_results(load_agent(init="self.n = 0", update=update), steps=2000)

"""Set-ups that would give a wrong table raise; harmless ones like them run."""

import copy
import itertools
import random
from functools import partial

import numpy as np
import pytest

import bandits

ENGINES = pytest.mark.parametrize("compiled", [None, False])
OUTER_RNG = np.random.default_rng(0)
round_count = 0


def make_bandit(rng):
    return bandits.BernoulliBandit(rng.random(3), rng)


def make_linear_bandit(rng):
    return bandits.LinearBandit(np.eye(3), rng)


def make_ucb(bandit, rng):
    return bandits.UCBAgent(bandit, 1, rng)


def simulate_agent(make_agent, make_bandit=make_bandit, **options):
    options = {"steps": 150, "runs": 9, "compiled": False, "workers": 1} | options
    return bandits.simulate(make_bandit, {"": make_agent}, **options)[""]


def make_late_agent(choose_arm):
    """Return a class that calls `choose_arm` only from round 121 on."""

    class LateAgent(bandits.Agent):
        t = 0

        def select_action(self):
            return self.t % 3 if self.t < 120 else choose_arm(self)

        def update(self, action, reward):
            self.t += 1

    return LateAgent


def test_require_distinct_factories_rejects_closure_variable():
    agents = {c: lambda b, rng: bandits.UCBAgent(b, c, rng) for c in (1, 2)}  # noqa: B023
    with pytest.raises(ValueError, match=r"late binding.*rng, c=c:"):
        bandits.simulate(make_bandit, agents, 5, 2)


def test_require_distinct_factories_rejects_global_variable():
    scope = {"bandits": bandits, "agents": {}}
    exec(
        "for cls in bandits.KLUCBAgent, bandits.BernoulliThompsonAgent:\n"
        "    agents[cls.__name__] = lambda b, rng: cls(b, rng)",
        scope,
    )
    with pytest.raises(ValueError, match="cls=cls"):
        bandits.simulate(make_bandit, scope["agents"], 5, 2)


def test_require_distinct_factories_accepts_bound_values_and_duplicates():
    agents = {c: lambda b, rng, c=c: bandits.UCBAgent(b, c, rng) for c in (1, 2)}
    agents |= {name: lambda b, rng: make_ucb(b, rng) for name in "ab"}
    agents |= {"c": make_ucb, "d": make_ucb}
    assert len(bandits.simulate(make_bandit, agents, 5, 2, compiled=False)) == 6


@ENGINES
def test_simulate_rejects_one_agent_for_all_runs(compiled):
    agent = make_ucb(make_bandit(OUTER_RNG), OUTER_RNG)
    with pytest.raises(ValueError, match="same UCBAgent object"):
        simulate_agent(lambda bandit, rng: agent, compiled=compiled)


@ENGINES
def test_simulate_rejects_one_stateful_bandit_for_all_runs(compiled):
    bandit = make_bandit(np.random.default_rng(0))
    with pytest.raises(ValueError, match=r"same BernoulliBandit.*bandit\.rng changes"):
        simulate_agent(make_ucb, lambda rng: bandit, compiled=compiled)


def test_simulate_accepts_one_stateless_bandit_for_all_runs():
    class DeterministicBandit(bandits.Bandit):
        def pull(self, action):
            return self.true_values[action]

    bandit = DeterministicBandit([0, 1], np.random.default_rng(0))
    assert simulate_agent(make_ucb, lambda rng: bandit).optimal[-1] == 1


@ENGINES
def test_simulate_rejects_agent_built_on_outer_bandit(compiled):
    outer = make_linear_bandit(np.random.default_rng(0))
    with pytest.raises(ValueError, match="not the bandit of its run"):
        simulate_agent(
            lambda bandit, rng: bandits.LinUCBAgent(outer, 1, rng),
            make_linear_bandit,
            compiled=compiled,
        )


@ENGINES
def test_simulate_rejects_pulls_outside_loop(compiled):
    def make_pretrained_agent(bandit, rng):
        agent = make_ucb(bandit, rng)
        agent.run(3)
        return agent

    with pytest.raises(ValueError, match="pull while it is constructed"):
        simulate_agent(make_pretrained_agent, compiled=compiled)
    peeking_agent = make_late_agent(lambda agent: int(agent.bandit.pull(1)))
    with pytest.raises(ValueError, match="pull in its own methods"):
        simulate_agent(peeking_agent, compiled=compiled)


def test_simulate_accepts_pulls_of_private_model():
    def make_pretrained_agent(bandit, rng):
        agent = make_ucb(copy.deepcopy(bandit), rng)
        agent.run(30)
        return agent

    assert simulate_agent(make_pretrained_agent).pulls.sum() == 9 * 150


def count_in_global(agent):
    global round_count
    round_count += 1
    return round_count // 7 % 3


@pytest.mark.slow
@ENGINES
@pytest.mark.parametrize(
    ("choose_arm", "message"),
    [
        (lambda agent: int(OUTER_RNG.integers(3)), "random numbers from OUTER_RNG"),
        (lambda agent: np.random.randint(3), "random numbers from np.random"),  # noqa: NPY002
        (lambda agent: random.randrange(3), "random numbers from the random module"),
        (count_in_global, "share round_count"),
    ],
)
def test_simulate_rejects_outside_state_first_used_late(choose_arm, message, compiled):
    np.random.seed(0)  # noqa: NPY002
    random.seed(0)
    with pytest.raises(ValueError, match=message):
        simulate_agent(make_late_agent(choose_arm), compiled=compiled)


@pytest.mark.parametrize(
    ("workers", "compiled"),
    [
        (1, False),
        pytest.param(2, False, marks=pytest.mark.slow),
        pytest.param(2, None, marks=pytest.mark.slow),
    ],
)
def test_simulate_rejects_class_level_array(workers, compiled):
    def choose_arm(agent):
        agent.counts[0] += 1
        return int(agent.counts[0] > 20)

    agent_class = make_late_agent(choose_arm)
    agent_class.counts = np.zeros(3)
    with pytest.raises(ValueError, match=r"share LateAgent\.counts"):
        simulate_agent(agent_class, workers=workers, compiled=compiled)


def test_simulate_rejects_array_shared_through_argument():
    def make_agent(bandit, rng, counts):
        agent = make_ucb(bandit, rng)
        agent.N = counts
        return agent

    with pytest.raises(ValueError, match=r"share agent\.N"):
        simulate_agent(partial(make_agent, counts=np.zeros(3, int)))


@ENGINES
@pytest.mark.parametrize(
    ("make_problem", "message"),
    [
        (lambda rng: make_bandit(OUTER_RNG), "from OUTER_RNG"),
        (lambda rng: bandits.BernoulliBandit(OUTER_RNG.random(3), rng), "OUTER_RNG"),
        (lambda rng: make_bandit(np.random.default_rng()), r"from bandit\.rng"),
        (lambda rng: make_bandit(np.random.default_rng(1)), "not the generator that"),
    ],
)
def test_simulate_rejects_bandit_with_other_generator(make_problem, message, compiled):
    with pytest.raises(ValueError, match=message):
        simulate_agent(make_ucb, make_problem, compiled=compiled)


@pytest.mark.parametrize(
    "make_problem",
    [
        lambda rng: make_bandit(np.random.default_rng(rng.integers(2**32))),
        lambda rng: make_bandit(rng.spawn(1)[0]),
        lambda rng: bandits.BernoulliBandit(np.random.default_rng(1).random(3), rng),
    ],
)
def test_simulate_accepts_derived_generator_and_fixed_problem(make_problem):
    assert len(set(simulate_agent(make_ucb, make_problem).final_regret)) > 1


@pytest.mark.slow
def test_simulate_accepts_shared_cache_log_and_serial_number():
    log, serial_numbers = [], itertools.count()

    class CachingAgent(bandits.UCBAgent):
        cache = {}  # noqa: RUF012

        def __init__(self, bandit, rng):
            super().__init__(bandit, 1, rng)
            self.serial_number = next(serial_numbers)

        def update(self, action, reward):
            log.append(action)
            super().update(action, self.cache.setdefault(reward, reward))

    result = simulate_agent(CachingAgent)
    np.testing.assert_array_equal(result.pulls, simulate_agent(make_ucb).pulls)


@pytest.mark.slow
def test_simulate_accepts_factory_that_collects_its_agents():
    agents = []

    def make_agent(bandit, rng):
        agents.append(make_ucb(bandit, rng))
        return agents[-1]

    result = simulate_agent(make_agent)
    np.testing.assert_array_equal(result.pulls, simulate_agent(make_ucb).pulls)

"""Every agent under every kind of delay, and the agents made for delay."""

import numpy as np
import pytest

import bandits
from tests.helpers import get_bayes_optimal_table, get_gittins_table

DELAYS = {
    "fixed": 5,
    "random": bandits.GeometricDelay(5),
    "batched": bandits.BatchedDelay(10),
}


def make_bernoulli_bandit(rng):
    return bandits.BernoulliBandit([0.1, 0.9], rng)


def make_drifting_bandit(rng):
    return bandits.DriftingBernoulliBandit([0.1, 0.9], 0.003, rng)


def make_linear_bandit(rng):
    return bandits.LinearBandit([[3, 0], [-3, 0]], rng)


def make_advert_bandit(rng):
    bandit = bandits.AdvertBandit(2, 0, rng)
    bandit.true_values[:] = 0.1, 0.9
    return bandit


def make_exp3_agent(bandit, rng):
    return bandits.Exp3Agent(bandit, 0.3, rng)


# Each class, with its problem and the arguments that come before and after rng.
STEPS = 100
AGENTS = {
    "EpsilonGreedyAgent": (make_bernoulli_bandit, [0.2], []),
    "ExploreThenCommitAgent": (make_bernoulli_bandit, [5], []),
    "UCBAgent": (make_bernoulli_bandit, [1], []),
    "KLUCBAgent": (make_bernoulli_bandit, [], []),
    "MOSSAgent": (make_bernoulli_bandit, [STEPS, 0.5], []),
    "BernoulliThompsonAgent": (make_bernoulli_bandit, [], []),
    "KnownVarianceThompsonAgent": (make_bernoulli_bandit, [], [0.5, 1, 0.5]),
    "GaussianThompsonAgent": (make_bernoulli_bandit, [], [0.5, 1, 2, 0.5]),
    "Exp3Agent": (make_bernoulli_bandit, [0.3], []),
    "Exp3IXAgent": (make_bernoulli_bandit, [0.2], []),
    "Exp3SAgent": (make_bernoulli_bandit, [0.3, 0.001], []),
    "SlidingWindowUCBAgent": (make_bernoulli_bandit, [0.7, 50], []),
    "DiscountedUCBAgent": (make_bernoulli_bandit, [0.7, 0.98], []),
    "DiscountedThompsonAgent": (make_bernoulli_bandit, [0.98], []),
    "RestartingUCBAgent": (make_bernoulli_bandit, [0.7, 20, 0.6, 0.05], []),
    "CopiesAgent": (make_bernoulli_bandit, [bandits.BernoulliThompsonAgent], []),
    "AdvertThompsonAgent": (make_advert_bandit, [], []),
    "AdvertUCBAgent": (make_advert_bandit, [], []),
    "LinUCBAgent": (make_linear_bandit, [1], []),
    "LinearThompsonAgent": (make_linear_bandit, [], []),
    "BayesOptimalAgent": (make_bernoulli_bandit, get_bayes_optimal_table, []),
    "GittinsAgent": (make_bernoulli_bandit, get_gittins_table, []),
}


def simulate_agent(name, delay, runs, problem=None, **options):
    make_default_bandit, before, after = AGENTS[name]
    if callable(before):  # builds a table, which is too slow for collection
        before = [before()]
    agents = {name: lambda b, rng: getattr(bandits, name)(b, *before, rng, *after)}
    return bandits.simulate(
        problem or make_default_bandit,
        agents,
        STEPS,
        runs,
        delay=delay,
        compiled=False,
        **options,
    )[name]


@pytest.mark.slow
@pytest.mark.parametrize("delay", DELAYS.values(), ids=DELAYS)
@pytest.mark.parametrize("name", AGENTS)
def test_agent_learns_under_delay(name, delay):
    assert simulate_agent(name, delay, 5).optimal[-40:].mean() > 0.7


@pytest.mark.slow
@pytest.mark.parametrize("name", AGENTS)
def test_agent_spreads_pulls_before_any_feedback(name):
    pulls = simulate_agent(name, STEPS, 4).pulls
    assert pulls.min() >= 25  # five standard deviations below an equal share


@pytest.mark.slow
@pytest.mark.parametrize("delay", DELAYS.values(), ids=DELAYS)
def test_delay_combines_with_drift(delay):
    names = "DiscountedThompsonAgent", "SlidingWindowUCBAgent", "Exp3SAgent"
    paths = []
    for name, case_delay in [(name, delay) for name in names] + [(names[0], 0)]:
        result = simulate_agent(
            name,
            case_delay,
            3,
            make_drifting_bandit,
            trace=["action", "bandit.true_values"],
        )
        after = result.trace["bandit.true_values"]
        values = np.insert(after[:, :-1], 0, [0.1, 0.9], axis=1)
        played = np.take_along_axis(values, result.trace["action"][..., None], 2)
        regret = (values.max(axis=2) - played[..., 0]).sum(axis=1)
        assert result.final_regret == pytest.approx(regret)
        assert result.optimal[-40:].mean() > 0.7
        paths.append(after)
    assert all((path == paths[0]).all() for path in paths)


def test_copies_agent_rotates_under_fixed_delay():
    result = simulate_agent("CopiesAgent", 3, 1, trace=["last"])
    assert (result.trace["last"][0] == np.arange(STEPS) % 4).all()


def test_copies_agent_updates_copy_that_chose():
    rng = np.random.default_rng(0)
    agent = bandits.CopiesAgent(make_bernoulli_bandit(rng), make_exp3_agent, rng)
    agent.select_action()
    action = agent.select_action()
    note = agent.note(action)
    agent.select_action()
    with pytest.raises(ValueError, match="reward"):
        agent.update(action, 2, note)
    agent.update(action, 1, note)
    gains = [copy.log_weights.sum() for copy in agent.copies]
    assert gains == pytest.approx([0, 0.3, 0])
    with pytest.raises(ValueError, match="waiting"):
        agent.update(action, 1, note)


@pytest.mark.slow
def test_copies_agent_meets_regret_bound():
    T, gamma = 2000, bandits.exp3_gamma(500, 2)

    def copies(bandit, rng):
        return bandits.CopiesAgent(
            bandit, lambda b, rng: bandits.Exp3Agent(b, gamma, rng), rng
        )

    regret = bandits.simulate(
        lambda rng: bandits.TableBandit(np.tile([1, 0], (T, 1)), rng),
        {"": copies},
        *(T, 3),
        delay=3,
        compiled=False,
    )[""].regret
    assert regret[-1] < bandits.exp3_bound(T, 2, gamma, copies=4) < T / 2


def test_advert_agent_ignores_click_of_replaced_advert():
    rng = np.random.default_rng(0)
    bandit = bandits.AdvertBandit(1, 1, rng)
    agent = bandits.AdvertUCBAgent(bandit, rng)
    agent.update(0, 1)
    old = agent.note(agent.select_action())
    bandit.pull(0)
    new = agent.note(agent.select_action())
    agent.update(0, 1, old)
    agent.update(0, 0, new)
    assert (agent.clicks[0], agent.views[0]) == (0, 1)


def test_advert_agent_rejects_other_bandits():
    rng = np.random.default_rng(0)
    with pytest.raises(TypeError, match="BernoulliBandit: it needs an AdvertBandit"):
        bandits.AdvertThompsonAgent(make_bernoulli_bandit(rng), rng)


@pytest.mark.slow
def test_batched_delay_ranks_agents_as_in_chapelle_and_li():
    ucb, thompson = np.transpose(
        [
            bandits.simulate(
                lambda rng: bandits.AdvertBandit(10, 0.001, rng),
                {"UCB": bandits.AdvertUCBAgent, "TS": bandits.AdvertThompsonAgent},
                *(100_000, 10),
                delay=bandits.BatchedDelay(size),
            )
            .to_frame()
            .final_regret
            for size in (1, 100, 1000)
        ]
    )
    assert (np.diff(thompson) > 0).all() and (np.diff(ucb - thompson) > 0).all()
    assert (ucb > 2 * thompson).all()

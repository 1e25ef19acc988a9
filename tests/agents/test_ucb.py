"""UCB, KL-UCB and MOSS."""

import math

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import rel_entr
from scipy.stats import binomtest

import bandits

AGENTS = {
    "UCB1": lambda bandit, rng: bandits.UCBAgent(bandit, math.sqrt(2), rng),
    "KL-UCB": bandits.KLUCBAgent,
    "MOSS": lambda bandit, rng: bandits.MOSSAgent(bandit, 1000, 0.5, rng),
}
RARE = [0.1] + [0.05] * 3 + [0.02] * 3 + [0.01] * 3
each_agent = pytest.mark.parametrize("name", AGENTS)


def make_updated_agent(name, k, history=()):
    rng = np.random.default_rng(0)
    agent = AGENTS[name](bandits.BernoulliBandit([0.5] * k, rng), rng)
    for action, reward in history:
        agent.update(action, reward)
    return agent


def assert_mean_near(samples, reference, reference_se):
    se = math.hypot(samples.std(ddof=1) / math.sqrt(len(samples)), reference_se)
    assert samples.mean() == pytest.approx(reference, abs=4 * se)


@each_agent
@pytest.mark.parametrize("history", [[], [(0, 1), (1, 0), (2, 1)]])
def test_select_action_breaks_ties_uniformly(name, history):
    agent = make_updated_agent(name, 3, history)
    counts = np.bincount([agent.select_action() for _ in range(1000)], minlength=3)
    shares = [1 / 2, 0, 1 / 2] if history else [1 / 3] * 3
    for count, share in zip(counts, shares, strict=True):
        assert binomtest(count, 1000, share).pvalue > 1e-6


@each_agent
def test_select_action_prefers_an_unplayed_arm(name):
    agent = make_updated_agent(name, 2, [(0, 1)])
    assert {agent.select_action() for _ in range(30)} == {1}


@pytest.mark.parametrize(
    ("name", "index"),
    [("UCB1", 3.0349), ("KL-UCB", 0.99), ("MOSS", math.sqrt(math.log(500)))],
)
def test_index_of_an_idle_arm_in_round_100(name, index):
    agent = make_updated_agent(name, 2, [(0, 0)] + [(1, 1)] * 98)
    agent.select_action()
    assert agent.indices[0] == pytest.approx(index, abs=5e-5)


def test_moss_index_has_no_bonus_after_horizon_over_k_pulls():
    agent = make_updated_agent("MOSS", 2, [(0, 1), (0, 0)] * 300)
    assert agent.index(0) == agent.Q[0] == pytest.approx(0.5)


@pytest.mark.parametrize(
    "make",
    [
        lambda bandit, scale, rng: bandits.UCBAgent(bandit, 2 * scale, rng),
        lambda bandit, scale, rng: bandits.MOSSAgent(bandit, 200, scale, rng),
    ],
)
def test_select_action_is_invariant_to_units(make):
    def rewards(scale):
        rng = np.random.default_rng(0)
        bandit = bandits.GaussianBandit(scale * np.array([0, 0.5, -1]), rng, scale)
        return make(bandit, scale, rng).run(200) / scale

    np.testing.assert_allclose(rewards(1024), rewards(1))


@pytest.mark.parametrize(
    ("name", "action", "reward"),
    [(n, *bad) for n in AGENTS for bad in [(0, math.nan), (-1, 1), (2, 1)]]
    + [("KL-UCB", 0, 1.5), ("KL-UCB", 0, -0.1)],
)
def test_update_with_invalid_arguments_changes_nothing(name, action, reward):
    agent = make_updated_agent(name, 2, [(0, 1)])
    with pytest.raises(ValueError, match="action|reward"):
        agent.update(action, reward)
    assert (agent.t, list(agent.N), list(agent.Q)) == (2, [1, 0], [1, 0])


@pytest.mark.parametrize(
    ("Agent", "arguments", "name"),
    [
        (bandits.UCBAgent, [-1], "c"),
        (bandits.UCBAgent, [math.inf], "c"),
        (bandits.MOSSAgent, [0, 1], "horizon"),
        (bandits.MOSSAgent, [10, 0], "sigma"),
    ],
)
def test_constructor_errors_name_the_argument(Agent, arguments, name):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=f"^{name} must"):
        Agent(bandits.BernoulliBandit([0.5], rng), *arguments, rng)


def compute_kl(p, q):
    return rel_entr(p, q) + rel_entr(1 - p, 1 - q)


def test_bernoulli_kl_agrees_with_scipy():
    grid = [0, 1e-12, 0.01, 0.3, 0.5, 0.9, 1 - 1e-12, 1]
    for p in grid:
        for q in grid:
            assert bandits.bernoulli_kl(p, q) == pytest.approx(
                compute_kl(p, q), abs=1e-14
            )


@pytest.mark.slow
def test_kl_upper_bound_agrees_with_a_root_finder():
    def root(p, level):
        top = math.nextafter(1, 0)
        if p >= top or compute_kl(p, top) <= level:
            return 1
        return brentq(
            lambda q: compute_kl(p, q) - level, p, top, xtol=1e-13, maxiter=500
        )

    edge = np.geomspace(1e-16, 0.1, 16)
    for p in [5e-324, 1e-200, *edge, *np.linspace(0, 1, 21), *(1 - edge)]:
        for level in [0, 1e-300, *np.geomspace(1e-18, 1e3, 64), 1e200, math.inf]:
            q = bandits.kl_upper_bound(float(p), float(level))
            assert p <= q <= 1
            assert q == pytest.approx(root(p, level), abs=1e-6), (p, level)


@pytest.mark.parametrize("function", [bandits.bernoulli_kl, bandits.kl_upper_bound])
@pytest.mark.parametrize("bad", [(-0.1, 0.5), (1.1, 0.5), (0.5, -1), (0.5, math.nan)])
def test_bernoulli_kl_and_kl_upper_bound_reject_invalid_arguments(function, bad):
    with pytest.raises(ValueError, match="must be in"):
        function(*bad)


@pytest.mark.parametrize(("name", "regret"), [("UCB1", 501.0), ("KL-UCB", 111.0)])
@pytest.mark.slow
def test_index_agent_regret_on_rare_rewards_matches_other_libraries(name, regret):
    result = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(RARE, rng),
        {name: AGENTS[name]},
        steps=10_000,
        runs=200,
    )[name]
    assert_mean_near(result.final_regret, regret, reference_se=1.6)


@pytest.mark.slow
def test_index_agent_suboptimal_pulls_match_garivier_and_cappe():
    results = bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.9, 0.8], rng),
        {
            "UCB": lambda bandit, rng: bandits.UCBAgent(bandit, math.sqrt(0.5), rng),
            "KL-UCB": bandits.KLUCBAgent,
        },
        steps=20_000,
        runs=400,
    )
    # The values were read from a plot, to within a tenth.
    assert results["UCB"].pulls[:, 1].mean() == pytest.approx(362, rel=0.1)
    assert results["KL-UCB"].pulls[:, 1].mean() == pytest.approx(175, rel=0.1)


@pytest.mark.slow
def test_ucb_reward_on_the_testbed_spikes_at_step_11():
    result = bandits.simulate(
        lambda rng: bandits.GaussianBandit(rng.normal(size=10), rng),
        {"UCB": lambda bandit, rng: bandits.UCBAgent(bandit, 2, rng)},
        steps=1000,
        runs=2000,
    )["UCB"]
    assert result.reward[-100:].mean() == pytest.approx(1.48, abs=0.05)
    spike = 1.5387527 / math.sqrt(2)
    assert result.reward[10] == pytest.approx(spike, abs=4 * result.reward_se[10])

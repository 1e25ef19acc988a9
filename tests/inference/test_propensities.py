import copy

import numpy as np
import pytest
from scipy import stats

import bandits


def make_bandit(name, rng):
    if name.startswith("Advert"):
        return bandits.AdvertBandit(3, 0.2, rng)
    if name.startswith("Lin"):
        return bandits.ClassificationBandit(np.eye(4) + 1, [0, 1, 2, 2], rng)
    return bandits.BernoulliBandit([0.4, 0.6, 0.5][: 3 - (name == "BayesOptimal")], rng)


@pytest.fixture
def make_agent(factories):
    def make_seeded_agent(name):
        rng = np.random.default_rng(0)
        return factories[name](make_bandit(name, rng), rng)

    return make_seeded_agent


def select_next_action(agent):
    if isinstance(agent, bandits.CopiesAgent):  # a selection would use up the copy
        return agent.copies[agent.free[0]].select_action()
    return agent.select_action()


@pytest.mark.slow
@pytest.mark.parametrize("steps", [1, 14])
def test_action_probabilities_match_selection_frequencies(
    make_agent, agent_name, steps
):
    agent = make_agent(agent_name)
    agent.run(steps)
    probabilities = bandits.action_probabilities(agent)
    actions = [select_next_action(agent) for _ in range(600)]
    counts = np.bincount(actions, minlength=agent.k)
    for count, p in zip(counts, probabilities, strict=True):
        assert stats.binomtest(count, 600, p).pvalue > 1e-6


def test_record_log_leaves_run_unchanged(make_agent, agent_name):
    log = bandits.record_log(make_agent(agent_name), 12)
    assert np.array_equal(log.reward, make_agent(agent_name).run(12))


def test_record_log_writes_context_and_all_probabilities(make_agent):
    log = bandits.record_log(make_agent("LinearThompson"), 12, all_probabilities=True)
    assert np.array_equal(log.reward, log.action == log.x1 + 2 * (log.x2 + log.x3) - 5)
    table = log[["probability[0]", "probability[1]", "probability[2]"]].to_numpy()
    assert table[0] == pytest.approx([1 / 3] * 3)
    assert np.array_equal(table[log.index, log.action], log.propensity)


def test_action_probabilities_of_thompson_sampling_by_hand():
    rng = np.random.default_rng(0)
    bandit = bandits.BernoulliBandit([0.5, 0.5], rng)
    agent = bandits.BernoulliThompsonAgent(bandit, rng, [2, 1], [1, 2])
    assert bandits.action_probabilities(agent) == pytest.approx([5 / 6, 1 / 6])
    agent = bandits.BernoulliThompsonAgent(bandit, rng, 1000.25, 0.25)
    assert bandits.action_probabilities(agent) == pytest.approx([0.5, 0.5])


class FixedArmAgent(bandits.EpsilonGreedyAgent):
    def select_action(self):
        return 0


class FixedArmExp3Agent(bandits.Exp3Agent):
    def select_action(self):
        return 0


class RandomIndexAgent(bandits.UCBAgent):
    def index(self, a):
        return self.Q[a] + 9 * (self.rng.random() < 0.001)


class PrivateGeneratorAgent(bandits.UCBAgent):
    noise = np.random.default_rng(0)

    def index(self, a):
        return self.Q[a] + self.noise.normal()


class RandomScoreAgent(bandits.LinUCBAgent):
    def score(self, estimate, width):
        return estimate + width * self.rng.random()


class ShiftedThompsonAgent(bandits.LinearThompsonAgent):
    def __init__(self, bandit, sigma, rng):
        super().__init__(bandit, rng, sigma)

    def score(self, estimate, width):
        return super().score(estimate, width) + width


@pytest.mark.parametrize(
    "agent_class",
    [
        FixedArmAgent,
        FixedArmExp3Agent,
        RandomIndexAgent,
        PrivateGeneratorAgent,
        RandomScoreAgent,
        ShiftedThompsonAgent,
    ],
)
def test_record_log_refuses_unknown_propensities(agent_class):
    rng = np.random.default_rng(0)
    agent = agent_class(make_bandit("LinUCB", rng), 0.1, rng)
    with pytest.raises(TypeError, match=f"propensities of {agent_class.__name__} are"):
        bandits.record_log(agent, 10)


def test_action_probabilities_refuse_patched_instance(make_agent):
    agent = make_agent("Exp3")
    agent.select_action = lambda: 0
    with pytest.raises(TypeError, match="propensities of Exp3Agent"):
        bandits.action_probabilities(agent)


def test_action_probabilities_accept_deterministic_index():
    class PessimisticAgent(bandits.IndexAgent):
        def index(self, a):
            return self.Q[a] - a

    rng = np.random.default_rng(0)
    agent = PessimisticAgent(bandits.BernoulliBandit([1, 1], rng), rng)
    agent.run(2)
    state = copy.deepcopy(rng.bit_generator.state)
    assert bandits.action_probabilities(agent).tolist() == [1, 0]
    assert rng.bit_generator.state == state


@pytest.mark.parametrize(
    ("declared", "message"),
    [([0.0, 1.0], "played arm 0 at probability 0"), ([0.5, 0.6], "add up to 1")],
)
def test_record_log_refuses_false_declared_probabilities(declared, message):
    class DeclaringAgent(FixedArmAgent):
        def probabilities(self):
            return declared

    rng = np.random.default_rng(0)
    agent = DeclaringAgent(bandits.BernoulliBandit([0, 1], rng), 0.1, rng)
    with pytest.raises((TypeError, ValueError), match=message):
        bandits.record_log(agent, 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["EpsilonGreedy", "BernoulliThompson"])
def test_record_log_gives_unbiased_inverse_propensity_estimate(factories, name):
    rng, estimates = np.random.default_rng(0), []
    for _ in range(150):
        agent = factories[name](bandits.BernoulliBandit([0.5, 0.7], rng), rng)
        log = bandits.record_log(agent, 40)
        estimates.append((log.reward * (log.action == 0) / log.propensity).mean())
    assert abs(np.mean(estimates) - 0.5) < 4 * stats.sem(estimates)

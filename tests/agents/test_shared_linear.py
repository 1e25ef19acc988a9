"""Tests of OFUL and Thompson sampling with a shared parameter."""

from itertools import product

import numpy as np
import pytest
from scipy import stats

import bandits

FEATURES = np.random.default_rng(0).normal(size=(200, 3))
THETA = np.array([0.6, -0.8, 0.0])
AGENT_CLASSES = [bandits.OFULAgent, bandits.SharedThompsonAgent]


def make_fixed_bandit(rng):
    return bandits.ArmFeatureBandit(FEATURES, THETA, rng)


def make_changing_bandit(rng):
    return bandits.ChangingArmsBandit(FEATURES, THETA, 5, rng)


@pytest.mark.parametrize("make_bandit", [make_fixed_bandit, make_changing_bandit])
def test_oful_agent_maximises_score_of_definition(make_bandit):
    rng = np.random.default_rng(1)
    bandit = make_bandit(rng)
    agent = bandits.OFULAgent(bandit, rng, sigma=0.5, norm=3, delta=0.1, ridge=2)
    V, b = 2 * np.eye(3), np.zeros(3)
    for _ in range(300):
        features, inverse = bandit.context, np.linalg.inv(V)
        radius = 0.5 * np.sqrt(np.log(100 * np.linalg.det(V) / 8)) + 3 * np.sqrt(2)
        widths = np.sqrt((features @ inverse * features).sum(axis=1))
        action = agent.select_action()
        assert action == (features @ inverse @ b + radius * widths).argmax()
        reward = bandit.pull(action)
        agent.update(action, reward)
        V += np.outer(features[action], features[action])
        b += reward * features[action]


def test_oful_agent_breaks_ties_uniformly():
    rng = np.random.default_rng(0)
    bandit = bandits.ArmFeatureBandit([[1, 0], [0.5, 0], [0, 1]], [0, 0], rng)
    agent = bandits.OFULAgent(bandit, rng)
    assert agent.probabilities().tolist() == [0.5, 0, 0.5]
    counts = np.bincount([agent.select_action() for _ in range(400)])
    assert counts[1] == 0 and stats.binomtest(counts[0], 400).pvalue > 1e-4


def test_oful_agent_logs_propensities_on_symmetric_arms():
    rng, features = np.random.default_rng(0), list(product([-1, 1], repeat=5))
    agent = bandits.OFULAgent(bandits.ArmFeatureBandit(features, np.ones(5), rng), rng)
    propensities = bandits.record_log(agent, 100).propensity
    assert propensities[0] == 1 / 32 and propensities.min() > 0


def test_oful_agent_runs_in_experiment_and_restarts():
    def make_agent(bandit, rng):
        return bandits.OFULAgent(bandit, rng, 0.1, features=[[1, 0], [0, 1], [-1, 0]])

    experiment = bandits.Experiment(["a", "b", "c"], make_agent, 0.05, seed=0)
    decisions = [experiment.select_arm(available=["a", "b"]) for _ in range(30)]
    assert {decision.arm for decision in decisions} == {"a", "b"}
    for decision in reversed(decisions):
        experiment.record_reward(decision.id, -1.0 * (decision.arm == "a"))
    restarted = bandits.Experiment.from_frame(experiment.to_frame(), make_agent)
    assert restarted.select_arm().arm == "c"


def test_shared_thompson_agent_matches_posterior_probability():
    rng, features = np.random.default_rng(0), np.array([[1, 2], [2, 1.5]])
    bandit = bandits.ArmFeatureBandit(features, [0, 0], rng)
    agent = bandits.SharedThompsonAgent(bandit, rng, sigma=0.7, ridge=2)
    agent.update(0, 1.0)
    agent.update(1, 3.0)
    inverse = np.linalg.inv(2 * np.eye(2) + features.T @ features)
    difference = features[1] - features[0]
    mean = difference @ inverse @ features.T @ [1, 3]
    expected = stats.norm.cdf(mean / (0.7 * np.sqrt(difference @ inverse @ difference)))
    count = sum(agent.select_action() for _ in range(4000))
    assert stats.binomtest(count, 4000, expected).pvalue > 1e-4


def test_shared_thompson_agent_is_refused_by_experiment():
    with pytest.raises(TypeError, match="propensities of SharedThompsonAgent"):
        bandits.Experiment(
            ["a", "b"],
            lambda b, rng: bandits.SharedThompsonAgent(b, rng, features=np.eye(2)),
        )


@pytest.mark.parametrize("agent_class", AGENT_CLASSES)
def test_shared_linear_agent_credits_delayed_reward_to_features_at_pull(agent_class):
    results = bandits.simulate(
        lambda rng: bandits.ChangingArmsBandit(FEATURES, THETA, 5, rng, sigma=0),
        {"": lambda bandit, rng: agent_class(bandit, rng, ridge=1e-9)},
        steps=30,
        runs=1,
        delay=7,
        keep=["model"],
        compiled=False,
    )
    assert results[""].kept["model"][0].theta(0) == pytest.approx(THETA, abs=1e-6)


@pytest.mark.parametrize("agent_class", AGENT_CLASSES)
def test_shared_linear_agent_skips_unavailable_arms(agent_class):
    rng = np.random.default_rng(0)
    bandit = make_fixed_bandit(rng)
    bandit.is_available = bandit.true_values < 0
    agent = agent_class(bandit, rng)
    assert agent.run(200).mean() < 0.3  # run raises if an arm is unavailable


@pytest.mark.parametrize("agent_class", AGENT_CLASSES)
def test_shared_linear_agent_learns_from_large_dependent_features(agent_class):
    rng = np.random.default_rng(0)
    features = 1e8 * FEATURES[:, [0, 1, 1, 2]]
    bandit = bandits.ArmFeatureBandit(features, np.full(4, 1e-8), rng, sigma=0.01)
    agent = agent_class(bandit, rng, sigma=0.01)
    agent.run(100)
    assert bandit.gap(agent.select_action()) < 0.5


@pytest.mark.parametrize("agent_class", AGENT_CLASSES)
def test_shared_linear_agent_rejects_missing_or_invalid_features(agent_class):
    rng = np.random.default_rng(0)
    for bandit in (
        bandits.BernoulliBandit([0, 1], rng),
        bandits.LinearBandit([[1]], rng),
    ):
        with pytest.raises(TypeError, match=f"{agent_class.__name__} .*needs a row"):
            agent_class(bandit, rng)
    with pytest.raises(ValueError, match="each of the 200 arms, not 2 rows"):
        agent_class(make_fixed_bandit(rng), rng, features=np.eye(2))
    agent = agent_class(make_changing_bandit(rng), rng)
    agent.bandit.context[0, 0] = np.nan
    with pytest.raises(ValueError, match="features must be finite"):
        agent.select_action()

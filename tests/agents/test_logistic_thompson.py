import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit

import bandits
from banditbook.agents.logistic import find_posterior_mode


def make_agent(features, **options):
    rng = np.random.default_rng(0)
    bandit = bandits.LogisticBandit(features, np.ones(len(features[0])), rng)
    return bandits.LogisticThompsonAgent(bandit, rng, **options)


@pytest.mark.parametrize("reward", [0, 0.3, 1])
@pytest.mark.parametrize("variance", [0, 1e-9, 1, 1e4, 1e18, 1e200])
@pytest.mark.parametrize("mean", [-1000, -8, 0, 0.5, 30])
def test_find_posterior_mode_brackets_the_root(mean, variance, reward):
    def compute_slope(z):
        return mean + variance * (reward * expit(-z) - (1 - reward) * expit(z)) - z

    z = find_posterior_mode(mean, variance, reward)
    margin = 1e-7 * (1 + abs(z))
    assert compute_slope(z - margin) > 0 > compute_slope(z + margin)


@pytest.mark.parametrize("d", [3, 14])
def test_update_matches_a_numerical_laplace_approximation(d):
    """Rewards of 0 count as evidence, as they would not in a loss for ±1 labels."""
    features = np.random.default_rng(1).normal(size=(4, d))
    agent = make_agent(features, ridge=0.5)
    mean, precision = np.zeros(d), 0.5 * np.eye(d)

    def compute_gradient(theta, x, reward):
        return precision @ (theta - mean) - x * (reward - expit(x @ theta))

    for action, reward in (0, 0), (1, 1), (0, 0), (2, 0.25), (3, 1):
        x = features[action]
        agent.update(action, reward, x.tolist())
        mean = optimize.root(compute_gradient, mean, (x, reward), tol=1e-12).x
        precision += expit(x @ mean) * expit(-x @ mean) * np.outer(x, x)
    np.testing.assert_allclose(agent.models.theta(0), mean, atol=1e-8)
    np.testing.assert_allclose(agent.models.design(0), precision, atol=1e-8)


def test_draw_parameter_has_the_posterior_mean_and_scaled_covariance():
    agent = make_agent([[1, 2], [3, 1]], scale=2)
    agent.run(30)
    draws = np.array([agent.draw_parameter() for _ in range(5000)])
    root = np.linalg.cholesky(agent.models.design(0))
    standardised = (draws - agent.models.theta(0)) @ root / 2
    np.testing.assert_allclose(standardised.mean(axis=0), 0, atol=0.06)
    np.testing.assert_allclose(np.cov(standardised.T), np.eye(2), atol=0.08)


@pytest.mark.parametrize(
    "features", [[[1]], [[0, 0], [0, 0]], [[1, 1], [2, 2]], [[1e9, 1], [-1e9, 2]]]
)
def test_logistic_thompson_stays_finite_on_degenerate_features(features):
    agent = make_agent(features)
    agent.run(100)
    assert np.isfinite(agent.models.theta(0)).all()


def test_select_action_skips_unavailable_arms():
    agent = make_agent(np.eye(3))
    agent.bandit.is_available = np.array([True, False, True])
    assert {agent.select_action() for _ in range(50)} == {0, 2}


def test_update_with_a_note_equals_an_immediate_update():
    immediate, delayed = (make_agent([[1, 2], [3, -1]]) for _ in range(2))
    action = immediate.select_action()
    immediate.update(action, 1)
    note = delayed.note(delayed.select_action())
    delayed.bandit.context[:] = 7
    delayed.select_action()
    delayed.update(action, 1, note)
    np.testing.assert_array_equal(delayed.models.theta(0), immediate.models.theta(0))


def test_logistic_agents_name_the_right_class_for_each_kind_of_context():
    rng = np.random.default_rng(0)
    with pytest.raises(TypeError, match="use DisjointLogisticThompsonAgent"):
        bandits.Experiment(["a", "b"], bandits.LogisticThompsonAgent)
    with pytest.raises(TypeError, match="or LogisticThompsonAgent"):
        bandits.DisjointLogisticThompsonAgent(make_agent(np.eye(2)).bandit, rng)
    with pytest.raises(TypeError, match="cannot play BernoulliBandit"):
        bandits.LogisticThompsonAgent(bandits.BernoulliBandit([0.5], rng), rng)


def test_update_rejects_a_reward_outside_the_unit_interval():
    with pytest.raises(ValueError, match=r"\[0, 1\] for LogisticThompsonAgent"):
        make_agent(np.eye(2)).update(0, -1, [1, 0])


def test_disjoint_agent_learns_in_an_experiment():
    make = bandits.DisjointLogisticThompsonAgent
    experiment = bandits.Experiment([-1, 1], make, seed=0)
    for x in [-1, 1] * 40:
        decision = experiment.select_arm([x])
        experiment.record_reward(decision.id, decision.arm == x)
    assert experiment.select_arm([1]).propensity > 0.95
    assert experiment.agent.models.theta(0) < -2 < 2 < experiment.agent.models.theta(1)


@pytest.mark.slow
def test_logistic_thompson_regret_brackets_the_published_value():
    """Figure 1 of Kveton et al. 2020 shows a regret of roughly 120 for d = 5.

    The paper draws theta with variance 3 / d², but says that the log-odds then have
    variance 1, which needs 3 / d. The published value lies between the two readings.
    """

    def measure_regret(variance):
        scale = variance**0.5
        return bandits.simulate(
            lambda rng: bandits.LogisticBandit(
                rng.uniform(-1, 1, (100, 5)), rng.normal(0, scale, 5), rng
            ),
            {"": bandits.LogisticThompsonAgent},
            steps=50_000,
            runs=30,
            workers=1,
            compiled=True,
        )[""].regret[-1]

    assert 60 < measure_regret(3 / 5) < 120 < measure_regret(3 / 25) < 300

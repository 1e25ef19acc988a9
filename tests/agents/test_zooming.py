import numpy as np
import pandas as pd
import pytest

import bandits

LINE = np.linspace(0, 1, 201)


def create_agent(points=LINE, lipschitz=1.0, c=0.3):
    rng = np.random.default_rng(0)
    coordinates = np.reshape(np.asarray(points), (len(points), -1))
    values = 1 - np.linalg.norm(coordinates - 0.3, axis=1)
    bandit = bandits.GaussianBandit(values, rng, sigma=0.05)
    return bandits.ZoomingAgent(bandit, points, lipschitz, c, rng)


@pytest.mark.slow
@pytest.mark.parametrize("dimension", [1, 3])
def test_update_activates_an_arm_exactly_when_a_point_is_uncovered(dimension):
    points = np.random.default_rng(1).random((100, dimension))
    distances = 2 * np.linalg.norm(points[:, None] - points, axis=2)
    agent = create_agent(pd.DataFrame(points), lipschitz=2)
    for _ in range(400):
        active_arms, action = agent.active_arms.copy(), agent.select_action()
        agent.update(action, agent.bandit.pull(action))
        radii = 0.3 / np.sqrt(agent.N[active_arms])
        is_covered = (distances[:, active_arms] <= radii).any(axis=1)
        new_arms = agent.active_arms[len(active_arms) :]
        assert len(new_arms) == (not is_covered.all())
        assert not is_covered[new_arms].any()
        expected = agent.Q[active_arms] + 2 * radii
        np.testing.assert_allclose(agent.indices[active_arms], expected)


def test_run_activates_more_arms_near_the_peak():
    agent = create_agent()
    agent.run(2000)
    x = LINE[agent.active_arms]
    assert np.sum(abs(x - 0.3) < 0.1) > 2 * np.sum(x > 0.8)


@pytest.mark.parametrize("points", [[0.5], [2, 2, 2]])
def test_run_keeps_one_active_arm_if_all_points_coincide(points):
    agent = create_agent(points)
    agent.run(20)
    assert agent.N[agent.active_arms].tolist() == [20]


def test_simulate_learns_from_delayed_rewards():
    result = bandits.simulate(
        lambda rng: bandits.GaussianBandit(1 - abs(LINE - 0.3), rng, 0.05),
        {"": lambda bandit, rng: bandits.ZoomingAgent(bandit, LINE, 1, 0.1, rng)},
        steps=1500,
        runs=2,
        delay=5,
        compiled=False,
    )[""]
    assert result.regret[-1] - result.regret[-501] < 30  # uniform choices cost 145


def test_experiment_learns_from_arms_that_were_not_active():
    def make_agent(bandit, rng):
        return bandits.ZoomingAgent(bandit, range(5), 0.01, 1.0, rng)

    experiment = bandits.Experiment(range(5), make_agent, seed=0)
    for arm in range(5):
        experiment.record_reward(experiment.select_arm(available=[arm]).id, arm)
    decision = experiment.select_arm(available=[1, 2])
    assert (decision.arm, decision.propensity) == (2, 1.0)
    restored = bandits.Experiment.from_frame(experiment.to_frame(), make_agent)
    np.testing.assert_array_equal(restored.agent.indices, experiment.agent.indices)


@pytest.mark.parametrize("seed", range(4))
def test_experiment_finds_the_best_arm_when_some_stay_unavailable(seed):
    def make_agent(bandit, rng):
        return bandits.ZoomingAgent(bandit, range(11), 0.1, 0.1, rng)

    experiment = bandits.Experiment(range(11), make_agent, seed=seed)
    for _ in range(40):
        decision = experiment.select_arm(available=range(4))
        experiment.record_reward(decision.id, decision.arm / 10)
    assert experiment.agent.N.argmax() == 3


@pytest.mark.parametrize(
    ("points", "lipschitz", "c", "message"),
    [
        ([0, 1, 2], 1, 1, "2 arms that ZoomingAgent plays"),
        ([0, np.inf], 1, 1, "points must be finite"),
        ([0, 1], 0, 1, "lipschitz must be positive"),
        ([0, 1], 1, -1, "c must be positive"),
    ],
)
def test_constructor_rejects_bad_input(points, lipschitz, c, message):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match=message):
        bandits.ZoomingAgent(
            bandits.GaussianBandit([0, 1], rng), points, lipschitz, c, rng
        )

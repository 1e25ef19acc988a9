"""Tests of phased elimination."""

import numpy as np
import pytest

import bandits

FEATURES = np.random.default_rng(0).normal(size=(40, 3))
THETA = np.array([0.6, -0.8, 0.0])


def create_agent(features, theta, sigma=0.1, seed=0):
    rng = np.random.default_rng(seed)
    bandit = bandits.ArmFeatureBandit(features, theta, rng, sigma)
    return bandits.PhasedEliminationAgent(bandit, rng, sigma)


def play_phase(agent):
    """Return the actions and rewards of the rest of the current phase."""
    phase, actions, rewards = agent.phase, [], []
    while agent.phase == phase:
        actions.append(agent.select_action())
        rewards.append(agent.bandit.pull(actions[-1]))
        agent.update(actions[-1], rewards[-1])
    return actions, rewards


@pytest.mark.parametrize("seed", range(3))
def test_phased_elimination_agent_follows_definition_in_each_phase(seed):
    agent = create_agent(FEATURES, THETA, sigma=0.3, seed=seed)
    for phase in range(1, 7):
        active, budget = agent.active, 2**phase * 6
        actions, rewards = play_phase(agent)
        assert budget <= len(actions) <= budget + 6 and set(actions) <= set(active)
        predictions = FEATURES[active] @ np.linalg.pinv(FEATURES[actions], rcond=1e-10)
        max_leverage = (predictions**2).sum(axis=1).max()
        assert max_leverage <= 1.0101 * 3 / budget
        radius = 0.3 * np.sqrt(2 * max_leverage * np.log(1600 * phase * (phase + 1)))
        estimates = predictions @ rewards
        expected = active[estimates >= estimates.max() - 2 * radius]
        assert agent.active.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "features, theta, expected",
    [
        ([[1, 0, 0], [0.9, 0.1, 0], [0, 1, 0], [0, 0, 1]], [1, 0, 0], [0]),
        ([[1, 1], [0.9, 0.9], [1, -1]], [0.5, 0.5], [0]),
        ([[1, 0], [1, 0], [0, 1]], [1, 0], [0, 1]),
        ([[1, 0], [0, 0], [0, 1], [0, 0]], [-1, -1], [1, 3]),
        ([[2, 3]], [1, 1], [0]),
    ],
    ids=["plane", "line", "duplicates", "origin", "one arm"],
)
def test_phased_elimination_agent_continues_when_span_shrinks(
    features, theta, expected
):
    agent = create_agent(features, theta)
    for _ in range(9):
        play_phase(agent)
    assert agent.active.tolist() == expected


def test_phased_elimination_agent_ignores_basis_and_scale_of_features():
    transform = np.random.default_rng(1).normal(size=(3, 5)) * np.logspace(-8, 8, 5)
    plain, transformed = create_agent(FEATURES, THETA), create_agent(FEATURES, THETA)
    transformed = bandits.PhasedEliminationAgent(
        transformed.bandit, transformed.rng, 0.1, features=FEATURES @ transform
    )
    for _ in range(5):
        assert play_phase(plain)[0] == play_phase(transformed)[0]


def test_phased_elimination_agent_waits_for_delayed_rewards():
    results = bandits.simulate(
        lambda rng: bandits.ArmFeatureBandit(FEATURES, THETA, rng, sigma=0.05),
        {"": lambda bandit, rng: bandits.PhasedEliminationAgent(bandit, rng, 0.05)},
        steps=1000,
        runs=2,
        delay=bandits.GeometricDelay(20),
        keep=["active"],
        compiled=False,
    )
    assert results[""].kept["active"].tolist() == [[(FEATURES @ THETA).argmax()]] * 2


def test_phased_elimination_agent_rejects_changing_arms():
    rng = np.random.default_rng(0)
    bandit = bandits.ChangingArmsBandit(FEATURES, THETA, 4, rng)
    with pytest.raises(TypeError, match="PhasedEliminationAgent .* the same arms"):
        bandits.PhasedEliminationAgent(bandit, rng)
    with pytest.raises(TypeError, match="PhasedEliminationAgent .* the same arms"):
        bandits.Experiment(["a", "b"], bandits.PhasedEliminationAgent)
    bandit.is_stationary = None
    with pytest.raises(ValueError, match="PhasedEliminationAgent needs fixed features"):
        bandits.PhasedEliminationAgent(bandit, rng).run(5)

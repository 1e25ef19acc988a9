import numpy as np
import pytest

import bandits

ADVICE = np.array([[1, 0], [0.5, 0.5], [0.1, 0.9]])


def make_agent(advice=ADVICE, eta=0.5):
    rng = np.random.default_rng(0)
    bandit = bandits.ClassificationBandit([[0], [1], [2]], [0, 1, 1], rng)
    return bandits.Exp4Agent(bandit, lambda context: advice, eta, rng)


@pytest.mark.parametrize("advice", [ADVICE, ADVICE[1:], ADVICE[2:]], ids=len)
def test_exp4_matches_its_pseudocode_for_any_number_of_experts(advice):
    agent, weights = make_agent(advice), np.ones(len(advice))
    for reward in np.linspace(0, 1, 10):
        action = agent.select_action()
        p = weights @ advice / weights.sum()
        np.testing.assert_allclose(agent.p, p)
        agent.update(action, reward)
        weights *= np.exp(-0.5 * (1 - reward) * advice[:, action] / p[action])
        np.testing.assert_allclose(agent.weights, weights / weights.sum())


def test_update_with_a_note_uses_the_probability_at_the_pull():
    agent = make_agent()
    agent.select_action()
    note = agent.note(1)
    agent.run(5)
    agent.losses[:] = 0
    agent.update(1, 0.25, note)
    np.testing.assert_allclose(agent.losses, 0.75 * ADVICE[:, 1] / ADVICE[:, 1].mean())


def test_exp4_weights_survive_huge_losses():
    agent = make_agent(eta=1e4)
    agent.run(100)
    assert agent.weights.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "advice",
    [[0.5, 0.5], ADVICE.T, [[1, 1]], [[2, -1]], [[np.nan, 1]], np.empty((0, 2))],
)
def test_exp4_rejects_advice_that_is_not_a_distribution_per_expert(advice):
    with pytest.raises(ValueError, match="get_advice"):
        make_agent(advice)


def test_select_action_rejects_advice_that_changes_shape():
    advice = ADVICE.tolist()
    agent = make_agent(advice)
    del advice[1:]
    with pytest.raises(ValueError, match="same shape in every round"):
        agent.select_action()


@pytest.mark.slow
def test_exp4_regret_is_within_its_bound():
    steps, thresholds = 600, np.arange(8) - 0.5

    def get_advice(context):  # one of the thresholds makes no mistakes
        return np.eye(2)[(context[0] > thresholds).astype(int)]

    eta = bandits.compute_exp4_eta(steps, 2, 8)
    regret = bandits.simulate(
        lambda rng: bandits.ClassificationBandit(
            np.arange(8)[:, None], np.arange(8) > 3, rng
        ),
        {"": lambda bandit, rng: bandits.Exp4Agent(bandit, get_advice, eta, rng)},
        steps,
        runs=8,
        workers=1,
        compiled=False,
    )[""].regret[-1]
    assert regret < bandits.compute_exp4_bound(steps, 2, 8) < steps / 4


@pytest.mark.parametrize(
    "compiled", [False, pytest.param(True, marks=pytest.mark.slow)]
)
def test_exp4_never_plays_an_unavailable_arm(compiled):
    advice = np.array([[0.2, 0.2, 0.6], [0, 0, 1]])

    def make_bandit(rng):
        bandit = bandits.LogisticBandit(np.eye(3), [0, 1, 2], rng)
        bandit.is_available = np.array([True, True, False])
        return bandit

    def make_exp4(bandit, rng):
        return bandits.Exp4Agent(bandit, lambda context: advice, 0.1, rng)

    results = bandits.simulate(
        make_bandit, {"": make_exp4}, 100, 2, workers=1, compiled=compiled
    )
    assert results[""].pulls[:, :2].all() and not results[""].pulls[:, 2].any()

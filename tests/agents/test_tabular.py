"""ε-greedy, UCBVI and posterior sampling on episodic MDPs."""

import numpy as np
import pytest

import bandits

FACTORIES = {
    "EpisodicEpsilonGreedyAgent": (
        lambda mdp, rng: bandits.EpisodicEpsilonGreedyAgent(mdp, 0.1, rng)
    ),
    "UCBVIAgent": lambda mdp, rng: bandits.UCBVIAgent(mdp, 0.3, rng),
    "PSRLAgent": bandits.PSRLAgent,
}


@pytest.mark.parametrize("name", FACTORIES)
def test_tabular_agent_refuses_other_problems_by_name(name):
    rng = np.random.default_rng(0)
    with pytest.raises(TypeError, match=f"{name} .* needs an EpisodicMDP"):
        FACTORIES[name](bandits.BernoulliBandit([0.5], rng), rng)
    with pytest.raises(TypeError, match=f"{name} .* needs an EpisodicMDP"):
        bandits.Experiment(["a", "b"], FACTORIES[name])


@pytest.mark.parametrize("name", FACTORIES)
def test_update_credits_delayed_feedback_to_the_right_state(name):
    kept = bandits.simulate(
        lambda rng: bandits.make_chain(rng, 3),
        {name: FACTORIES[name]},
        steps=90,
        runs=1,
        delay=4,
        keep=["transition_counts", "N", "bandit.transitions"],
        compiled=False,
    )[name].kept
    assert kept["N"].sum() == 86
    expected = kept["N"][..., None] * kept["bandit.transitions"]
    np.testing.assert_array_equal(kept["transition_counts"], expected)


@pytest.mark.parametrize("name", FACTORIES)
def test_tabular_agent_plays_one_state_and_one_action(name):
    rng = np.random.default_rng(0)
    agent = FACTORIES[name](bandits.EpisodicMDP([[[1]]], [[1]], 2, rng), rng)
    assert agent.run(5).tolist() == [1] * 5


@pytest.mark.parametrize("feedback", [[-1, 0, 0], [0, 0, 6], [0.5, 0, 0], [0, 2, 0]])
def test_update_rejects_invalid_feedback_and_keeps_its_counts(feedback):
    rng = np.random.default_rng(0)
    agent = bandits.PSRLAgent(bandits.make_river_swim(rng), rng)
    with pytest.raises(ValueError, match="must"):
        agent.update(0, feedback)
    assert not agent.N.any()


def test_ucbvi_is_optimistic_and_clips_at_each_step():
    rng = np.random.default_rng(0)
    river = bandits.make_river_swim(rng, 3, 4)
    agent = bandits.UCBVIAgent(river, bandits.compute_ucbvi_scale(400, 3, 2, 4), rng)
    for _ in range(100):
        agent.run(4)
        assert (river.optimal_Q <= agent.Q).all()
    agent.c = 100.0  # above sqrt(400), so every value is clipped
    agent.start_episode()
    last_step = agent.estimate_model()[1] + agent.c / np.sqrt(agent.N)
    for h in range(4):
        np.testing.assert_allclose(agent.Q[h], last_step + 3 - h)


def test_ucbvi_without_bonus_fails_at_most_once_for_each_pair_of_a_chain():
    rng = np.random.default_rng(0)
    rewards = bandits.UCBVIAgent(bandits.make_chain(rng, 12), 0, rng).run(12 * 60)
    assert rewards.sum() >= 60 - 24


@pytest.mark.slow
def test_psrl_draws_from_the_posterior():
    rng = np.random.default_rng(0)
    agent = bandits.PSRLAgent(bandits.make_chain(rng, 2), rng)
    for _ in range(1000):  # the last step is worth almost 0 in state 0 and 1 in state 1
        for action in range(2):
            agent.update(action, [1, 1, 1])
        agent.update(0, [0, 0, 0])
    agent.update(1, [0, 0, 1])
    draws = []
    for _ in range(1000):
        agent.start_episode()
        draws.append(agent.Q[:, 0, 1])
    # The reward is Beta(1, 2), and the probability of state 1 is Beta(3/2, 1/2).
    expected = [1 / 3 + 3 / 4 + 1 / 4 * 1 / 3, 1 / 3]
    assert np.mean(draws, axis=0) == pytest.approx(expected, abs=0.04)


@pytest.mark.slow
def test_psrl_matches_the_published_regret_on_river_swim():
    result = bandits.simulate(
        bandits.make_river_swim, {"": bandits.PSRLAgent}, 10_000, 20, workers=1
    )[""]
    assert result.compiled
    # Osband et al. 2013 report 68.8 from 20 runs, with another prior on the rewards.
    standard_error = result.total_reward.std() / np.sqrt(20)
    assert abs(result.regret[-1] - 68.8) < 3 * standard_error < 60

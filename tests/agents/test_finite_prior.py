import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits


def make_agent(table, prior=None, agent_class=bandits.FiniteIDSAgent):
    rng = np.random.default_rng(0)
    bandit = bandits.BernoulliBandit(np.asarray(table)[0], rng)
    return agent_class(bandit, table, rng, prior)


@pytest.mark.slow
def test_compute_regrets_and_gains_matches_the_expected_fall_in_entropy():
    rng = np.random.default_rng(0)
    for _ in range(20):
        table, prior = rng.integers(5, size=(9, 4)) / 4, rng.dirichlet(np.ones(9))
        agent = make_agent(table, prior)
        regrets, gains = agent.compute_regrets_and_gains()
        p = agent.compute_best_probabilities()
        assert regrets == pytest.approx(prior @ (table.max(axis=1)[:, None] - table))
        assert (p @ regrets) ** 2 <= 4 / 2 * (p @ gains)
        for arm, mean in enumerate(prior @ table):
            expected = stats.entropy(p)
            for reward, probability in enumerate([1 - mean, mean]):
                updated = make_agent(table, prior)
                updated.update(arm, reward)
                entropy = stats.entropy(updated.compute_best_probabilities())
                expected -= probability * entropy
            assert gains[arm] == pytest.approx(expected, abs=1e-12)


def test_update_recovers_a_hypothesis_whose_probability_underflowed():
    agent = make_agent([[1e-100, 0.5], [0.9, 0.5], [0, 0]], prior=[1, 1, 0])
    for reward in [1] * 4 + [0] * 500:
        agent.update(0, reward)
    assert agent.posterior == pytest.approx([1, 0, 0])


def test_update_rejects_an_impossible_reward_and_keeps_the_posterior():
    agent = make_agent([[0, 0.2], [0, 0.6]])
    with pytest.raises(ValueError, match="impossible .* FiniteIDSAgent"):
        agent.update(0, 1)
    agent.update(1, 1)
    assert agent.posterior == pytest.approx([0.25, 0.75])


def test_finite_prior_agent_accepts_a_data_frame():
    table = pd.DataFrame([[1, 0], [0, 1]], index=["x", "y"])
    prior = pd.Series({"x": 3, "y": 1})
    agent = make_agent(table, prior, bandits.FiniteThompsonAgent)
    assert bandits.action_probabilities(agent) == pytest.approx([0.75, 0.25])
    with pytest.raises(ValueError, match="same labels"):
        make_agent(table, prior[::-1])


@pytest.mark.parametrize("prior", [[1], [0, 0], [2, -1]])
def test_finite_prior_agent_rejects_a_bad_prior(prior):
    with pytest.raises(ValueError, match="prior must hold 2 non-negative weights"):
        make_agent(np.eye(2), prior)


def test_finite_prior_agent_rejects_a_table_of_the_wrong_width():
    agent = make_agent(np.eye(2))
    with pytest.raises(ValueError, match="column for each of the 2 arms"):
        bandits.FiniteIDSAgent(agent.bandit, np.eye(3), agent.rng)


@pytest.mark.slow
def test_simulate_on_the_catalogue_separates_ids_from_thompson():
    table = bandits.build_catalogue_table(32)
    ids, thompson = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(table[rng.integers(32)], rng),
        {
            "IDS": lambda b, rng: bandits.FiniteIDSAgent(b, table, rng),
            "Thompson": lambda b, rng: bandits.FiniteThompsonAgent(b, table, rng),
        },
        steps=32,
        runs=20,
        workers=1,
        compiled=False,
    ).values()
    assert abs(thompson.regret[-1] - 15.5) < 3 * thompson.regret_se[-1]
    assert not thompson.pulls[:, 32:].any()
    assert ids.regret[-1] + 3 * ids.regret_se[-1] < 2.5 * 5


@pytest.mark.parametrize("product_count", [1, 12, 8192])
def test_build_catalogue_table_rejects_a_bad_count(product_count):
    with pytest.raises(ValueError, match="product_count must be"):
        bandits.build_catalogue_table(product_count)

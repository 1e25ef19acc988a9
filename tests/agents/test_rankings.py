import math
from collections import Counter

import numpy as np
import pytest

import bandits
from banditbook.agents.rankings import select_largest

CASCADE_AGENTS = [bandits.CascadeUCBAgent, bandits.CascadeKLUCBAgent]


def create_agent(agent_class, rng, k=5, list_length=3):
    return agent_class(bandits.CascadeBandit([0.5] * k, list_length, rng), rng)


@pytest.mark.parametrize("agent_class", CASCADE_AGENTS)
@pytest.mark.parametrize(
    ("clicks", "counts", "estimates"),
    [
        ([1, 0, 0], [0, 0, 0, 0, 1], [0, 0, 0, 0, 1]),
        ([0, 1, 0], [1, 0, 0, 0, 1], [1, 0, 0, 0, 0]),
        ([0, 1, 1], [1, 0, 0, 0, 1], [1, 0, 0, 0, 0]),
        ([0, 0, 0], [1, 0, 1, 0, 1], [0, 0, 0, 0, 0]),
    ],
)
def test_update_ignores_positions_below_first_click(
    agent_class, clicks, counts, estimates, rng
):
    agent = create_agent(agent_class, rng)
    agent.update([4, 0, 2], clicks)
    assert (agent.N.tolist(), agent.Q.tolist()) == (counts, estimates)


@pytest.mark.parametrize(
    ("action", "clicks"),
    [
        ([0, 1, 1], [0, 0, 0]),
        ([0, 1, 9], [0, 0, 0]),
        ([0, 1, 2], [0, 0]),
        ([0, 1, 2], 1),
        ([0, 1, 2], [0, 0, 0.5]),
        ([0, 1, 2], [0, 0, np.nan]),
    ],
)
def test_update_rejects_invalid_feedback_without_changing_state(action, clicks, rng):
    agent = create_agent(bandits.CascadeUCBAgent, rng)
    with pytest.raises(ValueError, match=r"action|reward"):
        agent.update(action, clicks)
    assert agent.t == 1 and not agent.N.any()


def test_index_matches_published_formulas(rng):
    ucb, kl = (create_agent(agent_class, rng) for agent_class in CASCADE_AGENTS)
    for agent in ucb, kl:
        agent.Q[0], agent.N[0], agent.t = 0.2, 50, 1000
    log_t = math.log(1000)
    assert ucb.index(0) == pytest.approx(0.2 + math.sqrt(1.5 * log_t / 50))
    level = 50 * bandits.bernoulli_kl(0.2, kl.index(0))
    assert level == pytest.approx(log_t + 3 * math.log(log_t), rel=1e-4)


@pytest.mark.parametrize("agent_class", CASCADE_AGENTS)
@pytest.mark.parametrize(("k", "list_length"), [(1, 1), (3, 3), (4, 1), (40, 30)])
@pytest.mark.parametrize("attraction", [0, 1])
def test_run_observes_every_item_within_k_rounds(
    agent_class, k, list_length, attraction, rng
):
    agent = agent_class(bandits.CascadeBandit([attraction] * k, list_length, rng), rng)
    assert agent.run(k).tolist() == [attraction] * k
    assert agent.N.min() >= 1


@pytest.mark.parametrize("count", [3, 30])
def test_select_largest_sorts_and_breaks_ties_uniformly(count, rng):
    values = np.concatenate([[1, np.inf, 1, 1], np.full(30, -np.inf)])
    lists = [select_largest(values, count, rng) for _ in range(1200)]
    assert all(len(set(ranking)) == count and ranking[0] == 1 for ranking in lists)
    frequencies = Counter(tuple(ranking[1:3]) for ranking in lists)
    assert len(frequencies) == 6
    assert max(abs(n - 200) for n in frequencies.values()) < 4 * math.sqrt(
        1200 * 5 / 36
    )


@pytest.mark.slow
def test_position_based_agent_corrects_for_position(rng):
    examination = [0.25, 1.0, 0.5]
    bandit = bandits.PositionBasedBandit([0.1, 0.9, 0.5], examination, rng)
    agent = bandits.PositionBasedUCBAgent(bandit, examination, rng)
    agent.run(3000)
    assert agent.select_action().tolist() == bandit.best_ranking.tolist() == [0, 1, 2]
    standard_errors = np.sqrt(bandit.true_values / agent.exposures)
    assert (abs(agent.Q - bandit.true_values) < 4 * standard_errors).all()


def test_position_based_agent_rejects_wrong_length(rng):
    with pytest.raises(ValueError, match="each of the 2 positions"):
        bandits.PositionBasedUCBAgent(bandits.SemiBandit([0, 1], 2, rng), [1], rng)


@pytest.mark.parametrize("agent_class", [*CASCADE_AGENTS, bandits.CombUCBAgent])
def test_constructor_rejects_single_arm_problems_by_name(agent_class, rng):
    with pytest.raises(TypeError, match=agent_class.__name__):
        agent_class(bandits.BernoulliBandit([0.5, 0.5], rng), rng)
    with pytest.raises(TypeError, match=agent_class.__name__):
        bandits.Experiment(["a", "b"], agent_class)


@pytest.mark.slow
def test_simulate_with_delay_matches_interpreter():
    compiled, interpreted = (
        bandits.simulate(
            lambda rng: bandits.CascadeBandit(np.linspace(0, 0.1, 30), 25, rng),
            {"": bandits.CascadeUCBAgent},
            steps=100,
            runs=2,
            delay=7,
            keep=["N", "t"],
            compiled=is_compiled,
        )[""]
        for is_compiled in (True, False)
    )
    np.testing.assert_array_equal(compiled.kept["N"], interpreted.kept["N"])
    assert compiled.kept["t"].tolist() == [94, 94]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent_class", "list_length", "expected", "standard_error"),
    [
        (bandits.CascadeUCBAgent, 2, 1290.1, 11.3),
        (bandits.CascadeUCBAgent, 4, 986.8, 10.8),
        (bandits.CascadeKLUCBAgent, 2, 357.9, 5.5),
    ],
)
def test_simulate_reproduces_kveton_table(
    agent_class, list_length, expected, standard_error
):
    attractions = [0.2] * list_length + [0.05] * (16 - list_length)
    result = bandits.simulate(
        lambda rng: bandits.CascadeBandit(attractions, list_length, rng),
        {"": agent_class},
        steps=100_000,
        runs=5,
        compiled=True,
    )[""]
    # The published standard error is for 20 runs, so that of 5 runs is twice as large.
    tolerance = 3 * math.hypot(standard_error, 2 * standard_error)
    assert result.regret[-1] == pytest.approx(expected, abs=tolerance)

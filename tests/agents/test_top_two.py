import numpy as np
import pytest
from scipy import stats

import bandits
from banditbook.agents.beta_integrals import compute_log_best_probabilities
from banditbook.agents.top_two import draw_challenger


def make_agent(alpha, beta, **options):
    rng = np.random.default_rng(0)
    bandit = bandits.BernoulliBandit(np.full(len(alpha), 0.5), rng)
    agent = bandits.TopTwoThompsonAgent(bandit, 0.1, rng, **options)
    agent.alpha[:], agent.beta[:] = alpha, beta
    return agent


@pytest.mark.slow
@pytest.mark.parametrize("leader", [0, 2])
def test_draw_challenger_matches_redrawing(leader):
    rng = np.random.default_rng(0)
    alpha, beta = np.array([30.0, 8, 1, 20]), np.array([10.0, 7, 2, 12])
    winners = rng.beta(alpha, beta, (200_000, 4)).argmax(axis=1)
    challengers = [draw_challenger(alpha, beta, leader, rng) for _ in range(3000)]
    counts = np.array([np.bincount(x, minlength=4) for x in (winners, challengers)])
    assert counts[1, leader] == 0
    assert stats.chi2_contingency(np.delete(counts, leader, axis=1)).pvalue > 1e-3


@pytest.mark.slow
def test_select_action_matches_probabilities_when_redrawing_is_infeasible():
    agent = make_agent([9000, 500, 501], [1000, 500, 500], leader_probability=0.3)
    assert agent.compute_log_posterior_error() < -400
    probabilities = bandits.action_probabilities(agent)
    assert probabilities[0] == pytest.approx(0.3) and probabilities.min() > 0.1
    counts = np.bincount([agent.select_action() for _ in range(1000)])
    assert stats.chisquare(counts, 1000 * probabilities).pvalue > 1e-3


def test_probabilities_match_the_formula():
    agent = make_agent([5, 3, 1], [2, 3, 1])
    p = np.exp(compute_log_best_probabilities(agent.alpha, agent.beta))
    odds = p / (1 - p)
    assert agent.probabilities() == pytest.approx(p * (1 + odds.sum() - odds) / 2)
    assert agent.compute_log_posterior_error() == pytest.approx(np.log(1 - p.max()))


@pytest.mark.slow
def test_simulate_stops_near_track_and_stop():
    top_two, tracking = bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.5, 0.9, 0.4, 0.45, 0.44999], rng),
        {
            "Top-two": lambda b, rng: bandits.TopTwoThompsonAgent(b, 0.01, rng),
            "Tracking": lambda b, rng: bandits.TrackAndStopAgent(b, 0.01, rng),
        },
        steps=10_000,
        runs=300,
        compiled=True,
    ).values()
    assert top_two.stopped.all() and np.all(top_two.recommended == 1)
    assert 0.9 < top_two.stopping_time.mean() / tracking.stopping_time.mean() < 1.2


def test_simulate_stops_with_delayed_rewards():
    result = bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.1, 0.9, 0.2], rng),
        {"": lambda b, rng: bandits.TopTwoThompsonAgent(b, 0.01, rng)},
        steps=500,
        runs=3,
        delay=5,
        compiled=False,
    )[""]
    assert result.stopped.all() and np.all(result.recommended == 1)


def test_experiment_keeps_half_of_the_decisions_for_challengers():
    experiment = bandits.Experiment(
        ["a", "b"], lambda b, rng: bandits.TopTwoThompsonAgent(b, 0.1, rng), seed=0
    )
    for _ in range(30):
        decision = experiment.select_arm()
        experiment.record_reward(decision.id, int(decision.arm == "a"))
    assert experiment.to_frame().propensity.to_numpy() == pytest.approx(0.5)


def test_top_two_agent_rejects_bad_input():
    with pytest.raises(ValueError, match=r"leader_probability must be in \(0, 1\]"):
        make_agent([1, 1], [1, 1], leader_probability=0)
    with pytest.raises(ValueError, match="0 or 1 for TopTwoThompsonAgent"):
        make_agent([1, 1], [1, 1]).update(0, 0.5)

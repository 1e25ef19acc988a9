"""Agents for best-arm identification."""

import pickle

import numpy as np
import pytest
from scipy.stats import norm

import bandits
from banditbook.agents.allocation import WeightSolver
from tests.helpers import assert_rate_at_most, simulate_bernoulli

PUBLISHED = [0.5, 0.45, 0.43, 0.4]  # Garivier and Kaufmann (2016), table 1
EASY = [0.3, 0.7, 0.5, 0.2]
BUDGETED = {
    "Uniform": lambda b, rng: bandits.UniformSamplingAgent(b, 200, rng),
    "Halving": lambda b, rng: bandits.SequentialHalvingAgent(b, 200, rng),
}
CONFIDENT = {
    "Elimination": lambda b, rng: bandits.SuccessiveEliminationAgent(b, 0.05, 0.5, rng),
    "Track": lambda b, rng: bandits.TrackAndStopAgent(b, 0.05, rng),
}
AGENTS = BUDGETED | CONFIDENT


def test_weight_solver_meets_a_loose_tolerance(rng):
    solver = WeightSolver(6)
    for q in rng.random((100, 6)):
        solver.solve(q, 0.01)
        assert solver.weights == pytest.approx(bandits.optimal_weights(q), rel=0.01)


@pytest.mark.slow
def test_track_and_stop_matches_the_published_stopping_time():
    make = lambda b, rng: bandits.TrackAndStopAgent(b, 0.1, rng, proved=False)  # noqa: E731
    result = simulate_bernoulli(PUBLISHED, make, 10**6, 1000)
    times = result.stopping_time
    assert result.stopped.all()
    assert abs(times.mean() - 4052) < 4 * times.std() / np.sqrt(1000)
    assert_rate_at_most(result.simple_regret > 0, 0.1)


@pytest.mark.slow
def test_track_and_stop_converges_to_the_optimal_weights():
    make = lambda b, rng: bandits.TrackAndStopAgent(b, 1e-200, rng)  # noqa: E731
    pulls = simulate_bernoulli(EASY, make, 10**6, 10).pulls.sum(axis=0)
    assert pulls / pulls.sum() == pytest.approx(bandits.optimal_weights(EASY), abs=0.02)


@pytest.mark.parametrize("proved, time", [(True, 11), (False, 6)])
def test_track_and_stop_should_stop_matches_a_hand_calculation(proved, time, rng):
    # On sure arms the evidence is t H(N / t): 4.16 at t = 6, and 7.58 at t = 11.
    # At δ = 0.05 and 0.0125 the thresholds there are 4.02 and 7.47.
    bandit = bandits.BernoulliBandit([0, 1], rng)
    agent = bandits.TrackAndStopAgent(bandit, 0.0125 if proved else 0.05, rng, proved)
    assert len(agent.run(100)) == time
    assert agent.recommend() == 1


def test_sequential_halving_follows_its_schedule(rng):
    bandit = bandits.GaussianBandit(np.arange(10) - 20, rng, sigma=0)
    agent = bandits.SequentialHalvingAgent(bandit, 400, rng)
    arms = agent.run(1000).astype(int) + 20
    assert np.bincount(arms).tolist() == [10] * 5 + [30] * 2 + [63] + [113] * 2
    assert agent.recommend() == 9


def test_sequential_halving_uses_only_the_rewards_of_the_phase(rng):
    bandit = bandits.GaussianBandit(np.zeros(4), rng)
    agent = bandits.SequentialHalvingAgent(bandit, 8, rng)
    for action, reward in [(0, 99), (1, 1), (2, 0), (3, 0)] + [(0, 0), (1, 1)] * 2:
        assert not agent.should_stop()
        agent.update(action, reward)
    assert agent.should_stop() and agent.recommend() == 1


@pytest.mark.slow
def test_uniform_sampling_has_the_exact_error_rate():
    problem = lambda rng: bandits.GaussianBandit([0, 0.1], rng)  # noqa: E731
    result = bandits.simulate(problem, {"": BUDGETED["Uniform"]}, 999, 4000)[""]
    assert (result.pulls == 100).all()
    errors, exact = result.recommended == 0, norm.cdf(-0.1 * np.sqrt(50))
    assert_rate_at_most(errors, exact)
    assert_rate_at_most(~errors, 1 - exact)


@pytest.mark.slow
@pytest.mark.parametrize("name", CONFIDENT)
@pytest.mark.parametrize("values", [[0.5, 0.5, 0.2, 0.1], [1, 1, 0, 0], [0, 0, 0, 0]])
def test_should_stop_is_rarely_true_with_tied_best_arms(name, values):
    result = simulate_bernoulli(values, CONFIDENT[name], 2000, 50)
    assert_rate_at_most(result.stopped, 0.1)
    assert (result.stopping_time[~result.stopped] == 2000).all()
    assert (result.simple_regret == 0).all()


@pytest.mark.slow
@pytest.mark.parametrize("name", AGENTS)
def test_recommend_breaks_ties_uniformly(name):
    result = simulate_bernoulli([1, 0, 1, 1], AGENTS[name], 200, 600)
    assert not (result.recommended == 1).any()
    for arm in 0, 2, 3:
        assert_rate_at_most(result.recommended == arm, 1 / 3)


@pytest.mark.parametrize("name", CONFIDENT)
@pytest.mark.slow
def test_recommend_keeps_its_error_rate_under_delay(name):
    result = simulate_bernoulli(
        EASY, CONFIDENT[name], 10**5, 100, delay=bandits.GeometricDelay(30)
    )
    assert result.stopped.all()
    assert_rate_at_most(result.simple_regret > 0, 0.05)


@pytest.mark.parametrize("name", BUDGETED)
def test_fixed_budget_agent_rejects_a_delay(name):
    with pytest.raises(ValueError, match=f"delay must be 0 for .*{name}"):
        simulate_bernoulli(EASY, BUDGETED[name], 200, 2, delay=1)


@pytest.mark.parametrize("name", AGENTS)
def test_racing_agent_rejects_a_nonstationary_bandit(name, rng):
    for bandit in (
        bandits.SwitchingBandit([[0, 1], [1, 0]], [5], rng),
        bandits.DriftingBernoulliBandit([0, 1], 0.1, rng),
        bandits.DriftingGaussianBandit([0, 1], 0.1, rng),
        bandits.AdvertBandit(2, 0.1, rng),
        bandits.TableBandit(np.eye(2), rng),
        bandits.LinearBandit(np.eye(2), rng),
        bandits.ClassificationBandit(np.eye(2), [0, 1], rng),
    ):
        with pytest.raises(ValueError, match=f"{name}.*{type(bandit).__name__}"):
            AGENTS[name](bandit, rng)


@pytest.mark.parametrize("name", AGENTS)
def test_update_with_invalid_arguments_changes_nothing(name, rng):
    agent = AGENTS[name](bandits.BernoulliBandit(EASY, rng), rng)
    agent.run(10)
    before = pickle.dumps(agent)
    bad = [(0, np.nan), (-1, 1), (4, 1)] + [(0, 0.5)] * (name == "Track")
    for action, reward in bad:
        with pytest.raises(ValueError):
            agent.update(action, reward)
    assert pickle.dumps(agent) == before


def test_racing_agent_rejects_a_users_bandit_only_if_declared_nonstationary(rng):
    class UndeclaredBandit(bandits.BernoulliBandit):
        pass

    class NonstationaryBandit(bandits.BernoulliBandit):
        is_stationary = False

    assert bandits.RacingAgent(UndeclaredBandit(EASY, rng), rng).remaining == 4
    with pytest.raises(ValueError, match="NonstationaryBandit"):
        bandits.RacingAgent(NonstationaryBandit(EASY, rng), rng)


def test_drop_is_idempotent(rng):
    agent = AGENTS["Uniform"](bandits.BernoulliBandit(EASY, rng), rng)
    agent.drop(1)
    agent.drop(1)
    agent.run(30)
    assert agent.remaining == 3 and agent.N.tolist() == [10, 0, 10, 10]


def test_recommend_skips_unplayed_arms(rng):
    agent = AGENTS["Uniform"](bandits.GaussianBandit([0, 0, 0], rng), rng)
    agent.update(1, -5.0)
    assert agent.recommend() == 1


def test_errors_name_the_invalid_argument(rng):
    five, one = (bandits.BernoulliBandit([0.5] * k, rng) for k in (5, 1))
    for message, call, *arguments in [
        ("budget must be at least 15", bandits.SequentialHalvingAgent, five, 14, rng),
        ("budget must be at least 5", bandits.UniformSamplingAgent, five, 4, rng),
        ("number of arms", bandits.SequentialHalvingAgent, one, 10, rng),
        ("delta", bandits.TrackAndStopAgent, five, 0, rng),
        ("delta", bandits.SuccessiveEliminationAgent, five, 1, 0.5, rng),
        ("sigma", bandits.SuccessiveEliminationAgent, five, 0.1, 0, rng),
        ("just one is best", bandits.optimal_weights, [0.5, 0.5]),
        ("just one is best", bandits.sequential_halving_bound, 10, [0.5], 1),
        ("divergence", bandits.characteristic_time, [0.5, 0.5 + 1e-9]),
        ("true_values", bandits.optimal_weights, [0.5, 1.5]),
        ("leads by", bandits.successive_elimination_bound, 0.1, [0, 1e-12], 1),
    ]:
        with pytest.raises(ValueError, match=message):
            call(*arguments)

import numpy as np
import pytest
from scipy import stats

import bandits
from banditbook.environments.contextual import MAX_LOOP_DIMENSION
from tests.helpers import make_linear_bandit

AGENTS = {
    "LinUCB": lambda bandit, rng: bandits.LinUCBAgent(bandit, 1.0, rng),
    "Thompson": bandits.LinearThompsonAgent,
}
each_agent = pytest.mark.parametrize("make", AGENTS.values(), ids=AGENTS)
# One dimension for the loops, and one for the array operations.
each_dimension = pytest.mark.parametrize("d", [2, MAX_LOOP_DIMENSION + 1])


@each_agent
@each_dimension
@pytest.mark.parametrize("context", [[1.0], 1.0, np.ones(20)])
def test_select_action_rejects_a_context_of_the_wrong_length(make, d, context, rng):
    agent = make(make_linear_bandit(3, d), rng)
    agent.bandit.context = context
    with pytest.raises(ValueError, match=f"context must hold {d} numbers"):
        agent.select_action()


@each_agent
def test_update_without_a_context_needs_a_new_choice(make, rng):
    agent = make(make_linear_bandit(3, 2), rng)
    for _ in range(2):
        with pytest.raises(ValueError, match="update needs a context"):
            agent.update(0, 1.0)
        agent.update(agent.select_action(), 1.0)


@each_dimension
def test_linucb_scores_all_arms_by_the_textbook_formula(d, rng):
    bandit = make_linear_bandit(5, d)
    agent = bandits.LinUCBAgent(bandit, 1.5, rng, ridge=2.0)
    V, b = np.tile(2 * np.eye(d), (5, 1, 1)), np.zeros((5, d))
    for _ in range(60):
        x, a = bandit.context.copy(), agent.select_action()
        solved = np.linalg.solve(V, x)
        scores = (solved * b).sum(axis=1) + 1.5 * np.sqrt(solved @ x)
        assert np.allclose(agent.scores, scores)
        assert scores[a] == pytest.approx(scores.max())
        reward = bandit.pull(a)
        agent.update(a, reward)
        V[a] += np.outer(x, x)
        b[a] += reward * x
    assert np.allclose(agent.models.design(a), V[a])
    assert np.allclose(agent.models.theta(a), np.linalg.solve(V[a], b[a]))


@pytest.mark.parametrize("sigma", [1.0, 3.0])
def test_linear_thompson_draws_have_the_posterior_variance(sigma, rng):
    bandit = make_linear_bandit(1, 1)
    agent = bandits.LinearThompsonAgent(bandit, rng, sigma)
    for _ in range(99):
        agent.update(0, 2.0, [1])
    bandit.context[:] = 1
    draws = [agent.scores[agent.select_action()] for _ in range(3000)]
    assert stats.kstest(draws, stats.norm(1.98, 0.1 * sigma).cdf).pvalue > 1e-6


@pytest.mark.slow
@each_agent
@pytest.mark.parametrize("d", [2, 13, 40])
def test_select_action_is_uniform_before_any_feedback(make, d, rng):
    agent = make(make_linear_bandit(5, d), rng)
    counts = np.bincount([agent.select_action() for _ in range(1000)], minlength=5)
    assert stats.chisquare(counts).pvalue > 1e-6


@each_agent
@pytest.mark.parametrize(
    "bad",
    [
        (0, np.nan),
        (-1, 1.0),
        (3, 1.0),
        (0, 1.0, [1.0]),
        (0, 1.0, 1.0),
        (0, 1.0, [[1.0, 2.0]]),
        (0, 1.0, [1.0, np.inf]),
        (0, 1.0, [1.0, 1e200]),
        (0, 1.0, [1.0, None]),
        (0, 1.0, ["1", "2"]),
    ],
)
def test_update_with_invalid_arguments_changes_nothing(make, bad, rng):
    agent = make(make_linear_bandit(3, 2), rng)
    agent.run(10)
    agent.select_action()
    before = [agent.models.predict(a, np.ones(2)) for a in range(3)]
    with pytest.raises((ValueError, TypeError), match="action|reward|context"):
        agent.update(*bad)
    assert [agent.models.predict(a, np.ones(2)) for a in range(3)] == before


@each_agent
def test_linear_agent_rejects_a_bandit_without_context(make, rng):
    with pytest.raises(TypeError, match="Agent cannot play GaussianBandit"):
        make(bandits.GaussianBandit([0, 1], rng), rng)


@pytest.mark.parametrize("options", [{"ridge": 0}, {"alpha": -1}, {"alpha": np.nan}])
def test_linucb_rejects_invalid_parameters(options, rng):
    with pytest.raises(ValueError, match=next(iter(options))):
        bandits.LinUCBAgent(make_linear_bandit(2, 2), rng=rng, **{"alpha": 1} | options)


@pytest.mark.parametrize(
    ("delay", "compiled"),
    [
        (7, False),
        (bandits.BatchedDelay(20), False),
        (bandits.GeometricDelay(5), False),
        pytest.param(bandits.GeometricDelay(5), True, marks=pytest.mark.slow),
    ],
)
def test_update_pairs_a_delayed_reward_with_its_own_context(delay, compiled):
    # Without noise, a single reward paired with another round's context would show.
    theta = np.array([[1.0, -2.0], [-1.0, 2.0]])
    kept = bandits.simulate(
        lambda rng: bandits.LinearBandit(theta, rng, sigma=0),
        {"late": lambda bandit, rng: bandits.LinUCBAgent(bandit, 1, rng, ridge=1e-9)},
        steps=100,
        runs=2,
        delay=delay,
        keep=["models.M", "models.c"],
        compiled=compiled,
    )["late"].kept
    estimates = np.einsum("raij,rai->raj", kept["models.M"], kept["models.c"])
    assert np.allclose(estimates, theta)

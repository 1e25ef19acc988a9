import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

import bandits


def make_greedy_factory(epsilon, **options):
    return lambda b, rng: bandits.EpsilonGreedyAgent(b, epsilon, rng, **options)


def make_commit_factory(n):
    return lambda b, rng: bandits.ExploreThenCommitAgent(b, n, rng)


def build_agent(make_agent, values=(0, 0, 0), sigma=1):
    rng = np.random.default_rng(0)
    return make_agent(bandits.GaussianBandit(values, rng, sigma), rng)


def assert_frequencies(agent, expected):
    counts = np.bincount([agent.select_action() for _ in range(3000)], None, agent.k)
    for count, probability in zip(counts, expected, strict=True):
        assert stats.binomtest(count, 3000, probability).pvalue > 1e-6


def simulate_agent(make_bandit, make_agent, steps, runs):
    return bandits.simulate(make_bandit, {"": make_agent}, steps, runs, seed=0)[""]


for_each_agent = pytest.mark.parametrize(
    "make_agent",
    [make_greedy_factory(0.1), make_commit_factory(2)],
    ids=["epsilon", "commit"],
)


@pytest.mark.slow
@for_each_agent
@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 2), st.floats(-1e3, 1e3)), max_size=20))
def test_update_computes_sample_averages(make_agent, history):
    agent = build_agent(make_agent)
    for action, reward in history:
        agent.update(action, reward)
    for a in range(3):
        rewards = [reward for action, reward in history if action == a]
        assert agent.N[a] == len(rewards)
        assert agent.Q[a] == pytest.approx(np.mean(rewards or [0]), abs=1e-9)


@for_each_agent
def test_select_action_is_uniform_before_any_feedback(make_agent):
    assert_frequencies(build_agent(make_agent), [1 / 3] * 3)


@for_each_agent
def test_run_resumes_from_the_previous_call(make_agent):
    whole, parts = build_agent(make_agent), build_agent(make_agent)
    assert whole.run(30).tolist() == [*parts.run(4), *parts.run(26)]


@for_each_agent
@pytest.mark.parametrize(
    "action, reward", [(0, np.nan), (0, np.inf), (0, "1"), (-1, 1), (3, 1), (0.5, 1)]
)
def test_update_with_invalid_arguments_changes_nothing(make_agent, action, reward):
    agent = build_agent(make_agent)
    agent.update(0, 2.0)
    with pytest.raises((ValueError, TypeError), match="action|reward"):
        agent.update(action, reward)
    assert (agent.Q.tolist(), agent.N.tolist()) == ([2, 0, 0], [1, 0, 0])


@pytest.mark.parametrize(
    "name, make_agent",
    [
        *(("epsilon", make_greedy_factory(e)) for e in (-0.1, 1.1, np.nan, "0.1")),
        *(("step_size", make_greedy_factory(0, step_size=s)) for s in (0, 1.5, np.nan)),
        *(("initial", make_greedy_factory(0, initial=q)) for q in (np.inf, [1, 2])),
        *(("n", make_commit_factory(n)) for n in (0, -1, 2.5)),
    ],
)
def test_errors_name_the_invalid_argument(name, make_agent):
    with pytest.raises((ValueError, TypeError), match=f"^{name} must"):
        build_agent(make_agent)


@pytest.mark.parametrize(
    "epsilon, estimates, shares",
    [
        (0, [1, 0, 1], [0.5, 0, 0.5]),
        (0.3, [-2, -1, -3], [0.1, 0.8, 0.1]),
        (0.6, [1, 1, 0], [0.4, 0.4, 0.2]),
        (1, [0, 5, 0], [1 / 3] * 3),
    ],
)
def test_epsilon_greedy_explores_all_arms_and_breaks_ties_uniformly(
    epsilon, estimates, shares
):
    assert_frequencies(
        build_agent(make_greedy_factory(epsilon, initial=estimates)), shares
    )


@pytest.mark.parametrize("step_size, expected", [(None, 2), (0.5, 3), (1, 3)])
def test_update_retains_initial_only_with_a_constant_step_size(step_size, expected):
    agent = build_agent(make_greedy_factory(0, initial=5, step_size=step_size))
    agent.update(1, 1)
    agent.update(1, 3)
    assert agent.Q.tolist() == [5, expected, 5]


@pytest.mark.slow
def test_greedy_locks_on_in_proportion_to_the_true_values():
    values = np.array([0.6, 0.3, 0.1])
    result = simulate_agent(
        lambda rng: bandits.BernoulliBandit(values, rng),
        make_greedy_factory(0),
        100,
        2000,
    )
    winners = np.bincount(result.pulls.argmax(axis=1))
    assert stats.chisquare(winners, 2000 * values).pvalue > 1e-6


def test_epsilon_greedy_regret_slope_approaches_its_lower_bound():
    result = simulate_agent(
        lambda rng: bandits.BernoulliBandit([0.9, 0.5, 0.1], rng),
        make_greedy_factory(0.3),
        steps=1000,
        runs=500,
    )
    slope = 0.3 * (0.4 + 0.8) / 3
    assert np.all(result.regret + 4 * result.regret_se >= slope * np.arange(1, 1001))
    late = result.regret[-1] - result.regret[499]
    assert late == pytest.approx(500 * slope, abs=4 * result.regret_se[-1])


def test_explore_then_commit_pulls_each_arm_n_times_then_the_best():
    agent = build_agent(make_commit_factory(4), values=[-3, -1, -2], sigma=0)
    agent.run(11)
    assert agent.choice == -1
    agent.run(1)
    assert (agent.N.tolist(), agent.choice) == ([4, 4, 4], 1)
    assert agent.run(20).tolist() == [-1] * 20


def test_explore_then_commit_keeps_its_choice_after_low_rewards():
    agent = build_agent(make_commit_factory(1), values=[0, 1, 0], sigma=0)
    agent.run(3)
    agent.update(1, -100)
    assert agent.select_action() == 1


def test_explore_then_commit_waits_for_a_reward_from_every_arm():
    agent = build_agent(make_commit_factory(1))
    for _ in range(5):
        agent.update(0, 1)
    assert_frequencies(agent, [0, 0.5, 0.5])


@pytest.mark.slow
def test_explore_then_commit_breaks_a_tie_uniformly_and_once():
    result = simulate_agent(
        lambda rng: bandits.BernoulliBandit([1, 0, 1], rng),
        make_commit_factory(1),
        10,
        1000,
    )
    assert set(result.pulls[:, 0]) == {1, 8}
    assert stats.binomtest(np.sum(result.pulls[:, 0] == 8), 1000).pvalue > 1e-6


@pytest.mark.slow
@pytest.mark.parametrize("n", [2, 20, 60])
def test_explore_then_commit_has_the_exact_regret_on_two_gaussian_arms(n):
    result = simulate_agent(
        lambda rng: bandits.GaussianBandit([0, 0.5], rng, 2),
        make_commit_factory(n),
        200,
        2000,
    )
    exact = 0.5 * (n + (200 - 2 * n) * stats.norm.cdf(-0.25 * np.sqrt(n / 2)))
    assert result.regret[-1] == pytest.approx(exact, abs=4 * result.regret_se[-1])


@pytest.fixture(scope="module")
def ten_armed_results():
    agents = {
        epsilon: make_greedy_factory(float(epsilon)) for epsilon in ("0", ".01", ".1")
    }
    agents["optimistic"] = make_greedy_factory(0, initial=5, step_size=0.1)
    agents["realistic"] = make_greedy_factory(0.1, step_size=0.1)
    return bandits.simulate(
        lambda rng: bandits.GaussianBandit(rng.normal(size=10), rng),
        agents,
        steps=1000,
        runs=2000,
        seed=0,
        keep=["bandit.true_values"],
        compiled=True,
    )


@pytest.mark.slow
def test_simulate_gives_every_agent_the_same_testbed(ten_armed_results):
    first, *others = (
        result.kept["bandit.true_values"] for result in ten_armed_results.values()
    )
    assert all(np.array_equal(first, other) for other in others)
    best = first.max(axis=1)
    assert best.mean() == pytest.approx(1.5387527, abs=4 * stats.sem(best))


@pytest.mark.slow
@pytest.mark.parametrize("name, reward", [("0", 1.02), (".01", 1.32), (".1", 1.36)])
def test_epsilon_greedy_final_reward_on_the_testbed(ten_armed_results, name, reward):
    # The reference is a simulation of the same size: both have standard error 0.014.
    tolerance = 3 * np.hypot(0.014, 0.014)
    assert ten_armed_results[name].reward[-100:].mean() == pytest.approx(
        reward, abs=tolerance
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "name, probability",
    [("0", 0.37), (".01", 0.6), (".1", 0.8), ("optimistic", 0.85), ("realistic", 0.76)],
)
def test_epsilon_greedy_final_optimal_fraction_on_the_testbed(
    ten_armed_results, name, probability
):
    # Read to four points from a replication of Sutton and Barto, figures 2.2 and 2.3.
    assert ten_armed_results[name].optimal[-1] == pytest.approx(probability, abs=0.04)

"""Agents that forget old rewards."""

import math

import numpy as np
import pytest

import bandits
from tests.helpers import make_equal_arms_bandit

AGENTS = {
    "window": lambda b, rng: bandits.SlidingWindowUCBAgent(b, 0.7, 500, rng),
    "discounted": lambda b, rng: bandits.DiscountedUCBAgent(b, 0.7, 0.995, rng),
    "Thompson": lambda b, rng: bandits.DiscountedThompsonAgent(b, 0.995, rng),
    "restart": lambda b, rng: bandits.RestartingUCBAgent(b, 0.7, 50, 0.4, 0.05, rng),
}


@pytest.mark.parametrize("window", [1, 2, 7])
def test_sliding_window_update_matches_a_recount(window, rng):
    agent = bandits.SlidingWindowUCBAgent(
        make_equal_arms_bandit(3, rng), 1, window, rng
    )
    actions, rewards = rng.integers(3, size=60), rng.normal(size=60)
    for t in range(60):
        agent.update(actions[t], rewards[t])
        recent = slice(max(0, t + 1 - window), t + 1)
        N = np.bincount(actions[recent], minlength=3)
        sums = np.bincount(actions[recent], rewards[recent], minlength=3)
        assert (N == agent.N).all() and agent.t == 1 + N.sum()
        assert np.allclose(agent.Q, sums / np.maximum(N, 1))


def test_sliding_window_update_recovers_from_a_huge_reward(rng):
    agent = bandits.SlidingWindowUCBAgent(make_equal_arms_bandit(1, rng), 1, 5, rng)
    for reward in [1e20] + [0.5] * 9:
        agent.update(0, reward)
    assert agent.Q[0] == 0.5


def test_sliding_window_update_reads_one_old_reward(rng):
    agent = bandits.SlidingWindowUCBAgent(make_equal_arms_bandit(2, rng), 1, 100, rng)
    agent.run(150)
    agent.rewards[np.arange(100) != agent.slot] = math.nan
    agent.run(1)
    assert np.isfinite(agent.Q).all()


def test_discounted_update_discounts_every_arm(rng):
    ucb = bandits.DiscountedUCBAgent(make_equal_arms_bandit(2, rng), 1, 0.9, rng)
    thompson = bandits.DiscountedThompsonAgent(
        make_equal_arms_bandit(2, rng), 0.9, rng, 2, 3
    )
    for agent in ucb, thompson:
        for action, reward in [(0, 1)] + [(1, 0)] * 10:
            agent.update(action, reward)
    counts = [0.9**10, (1 - 0.9**10) / 0.1]
    assert np.allclose(ucb.N, counts) and round(ucb.N[0], 4) == 0.3487
    assert ucb.index(0) == pytest.approx(
        1 + math.sqrt(math.log(1 + sum(counts)) / counts[0])
    )
    assert thompson.alpha == pytest.approx([2 + counts[0], 2])
    assert thompson.beta == pytest.approx([3, 3 + counts[1]])


def test_discounted_ucb_update_weights_rewards_by_age(rng):
    agent = bandits.DiscountedUCBAgent(make_equal_arms_bandit(2, rng), 1, 0.8, rng)
    actions, rewards = rng.integers(2, size=30), rng.normal(size=30)
    for action, reward in zip(actions, rewards, strict=True):
        agent.update(action, reward)
    weights = 0.8 ** np.arange(29, -1, -1) * (actions == 0)
    assert agent.Q[0] == pytest.approx(np.average(rewards, weights=weights))


@pytest.mark.filterwarnings("error")
def test_discounted_ucb_selects_an_arm_whose_count_underflowed(rng):
    agent = bandits.DiscountedUCBAgent(make_equal_arms_bandit(2, rng), 0, 0.6, rng)
    for action in [0] + [1] * 2000:
        agent.update(action, action)
    assert agent.select_action() == 0


def test_discounted_agents_match_plain_agents_at_discount_one():
    results = bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.3, 0.5, 0.6], rng),
        {
            "UCB": lambda b, rng: bandits.UCBAgent(b, 1, rng),
            "discounted": lambda b, rng: bandits.DiscountedUCBAgent(b, 1, 1, rng),
            "Thompson": bandits.BernoulliThompsonAgent,
            "fading": lambda b, rng: bandits.DiscountedThompsonAgent(b, 1, rng),
        },
        *(300, 2),
        compiled=False,
    )
    assert (results["UCB"].regret == results["discounted"].regret).all()
    assert (results["Thompson"].regret == results["fading"].regret).all()


def test_restarting_ucb_update_matches_a_recount(rng):
    agent = bandits.RestartingUCBAgent(
        make_equal_arms_bandit(2, rng), 1, 3, 0.5, 0.1, rng
    )
    seen, restarts = [[], []], 0
    for a, reward in rng.integers(2, size=(1000, 2)):
        agent.update(a, reward)
        seen[a].append(reward)
        if len(seen[a]) >= 6 and abs(sum(seen[a][-3:]) - sum(seen[a][-6:-3])) > 1.5:
            seen, restarts = [[], []], restarts + 1
        assert (agent.restarts, list(agent.N)) == (restarts, list(map(len, seen)))
        assert agent.t == 1 + agent.N.sum()
    assert restarts > 10


@pytest.mark.parametrize("make", AGENTS.values(), ids=AGENTS)
@pytest.mark.parametrize("args", [(0, math.nan), (-1, 1), (2, 1)])
def test_update_with_invalid_arguments_changes_nothing(make, args, rng):
    agent = make(make_equal_arms_bandit(2, rng), rng)
    agent.run(20)
    before = {n: np.copy(v) for n, v in vars(agent).items()}
    with pytest.raises(ValueError, match="reward|action"):
        agent.update(*args)
    assert all(np.array_equal(before[n], v) for n, v in vars(agent).items())


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("window", lambda b, rng: bandits.SlidingWindowUCBAgent(b, 1, 0, rng)),
        ("window", lambda b, rng: bandits.SlidingWindowUCBAgent(b, 1, 10**12, rng)),
        ("discount", lambda b, rng: bandits.DiscountedUCBAgent(b, 1, 0, rng)),
        ("discount", lambda b, rng: bandits.DiscountedThompsonAgent(b, 1.1, rng)),
        ("threshold", lambda b, rng: bandits.RestartingUCBAgent(b, 1, 5, 0, 0, rng)),
        ("drift", lambda b, rng: bandits.DriftingGaussianBandit([0], -1, rng)),
        ("phases", lambda b, rng: bandits.SwitchingBandit([[2], [0]], [1], rng)),
        ("changes", lambda b, rng: bandits.SwitchingBandit([[1], [0]], [], rng)),
        ("changes", lambda b, rng: bandits.SwitchingBandit([[1], [0]], [1.5], rng)),
        ("changes", lambda b, rng: bandits.SwitchingBandit([[1]] * 3, [4, 4], rng)),
    ],
)
def test_errors_name_the_invalid_argument(name, call, rng):
    with pytest.raises(ValueError, match=name):
        call(make_equal_arms_bandit(2, rng), rng)


@pytest.mark.slow
def test_forgetting_agents_follow_a_switch():
    results = bandits.simulate(
        lambda rng: bandits.SwitchingBandit([[0.9, 0.5], [0.1, 0.5]], [2000], rng),
        AGENTS,
        *(3000, 50),
    )
    for name, result in results.items():
        assert result.optimal[1500:2000].mean() > 0.85, name
        assert result.optimal[2500:].mean() > 0.85, name

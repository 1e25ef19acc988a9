"""The EXP3 family."""

import math

import numpy as np
import pytest

import bandits
from tests.helpers import make_equal_arms_bandit

FAMILY = {
    "EXP3": lambda b, rng: bandits.Exp3Agent(b, 0.1, rng),
    "EXP3-IX": lambda b, rng: bandits.Exp3IXAgent(b, 0.1, rng),
    "EXP3.S": lambda b, rng: bandits.Exp3SAgent(b, 0.1, 0.001, rng),
}
family = pytest.mark.parametrize("make", FAMILY.values(), ids=FAMILY)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gamma", "alpha"), [(0, 0), (0.9, 0), (1, 0), (0.3, 1e-3), (1, 0.1)]
)
def test_exp3_update_matches_the_pseudocode(gamma, alpha, rng):
    k, w = 3, np.ones(3)
    agent = bandits.Exp3Agent(make_equal_arms_bandit(k, rng), gamma, rng)
    if alpha:
        agent = bandits.Exp3SAgent(make_equal_arms_bandit(k, rng), gamma, alpha, rng)
    for _ in range(1000):  # long enough for EXP3 to rescale its weights
        p = (1 - gamma) * w / w.sum() + gamma / k
        assert np.allclose(agent.probabilities(), p, rtol=1e-9, atol=0)
        a, r = agent.select_action(), rng.random()
        agent.update(a, r)
        share = math.e * alpha / k * w.sum()
        w[a] *= math.exp(gamma * r / (k * p[a]))
        w += share
    assert gamma < 0.9 or w.max() > math.exp(100)


def test_exp3_ix_update_matches_the_pseudocode(rng):
    agent, losses = (
        bandits.Exp3IXAgent(make_equal_arms_bandit(3, rng), 0.2, rng),
        np.zeros(3),
    )
    for _ in range(200):
        p = np.exp(-0.2 * losses) / np.exp(-0.2 * losses).sum()
        assert np.allclose(agent.probabilities(), p)
        a, r = agent.select_action(), rng.random()
        agent.update(a, r)
        losses[a] += (1 - r) / (p[a] + 0.1)


@pytest.mark.slow
def test_exp3_weights_do_not_overflow(rng):
    agent = bandits.Exp3Agent(bandits.BernoulliBandit([1, 0], rng), 0.1, rng)
    agent.run(30_000)
    assert agent.probabilities() == pytest.approx([0.95, 0.05])


@family
@pytest.mark.parametrize("reward", [0, 1])
def test_update_keeps_a_distribution_after_extreme_rewards(make, reward, rng):
    agent = make(make_equal_arms_bandit(2, rng), rng)
    for t in range(1000):
        agent.update(t % 2, reward, 0.001)
    assert agent.p.min() > 0 and agent.p.sum() == pytest.approx(1)


def test_exp3_update_recovers_an_underflowed_weight(rng):
    agent = bandits.Exp3Agent(make_equal_arms_bandit(2, rng), 0.1, rng)
    for a in [0] * 1000 + [1] * 1000:
        agent.update(a, 1, 0.05)
    assert agent.probabilities() == pytest.approx([0.5, 0.5])


def test_update_divides_a_delayed_reward_by_the_noted_probability(rng):
    agent = bandits.Exp3Agent(make_equal_arms_bandit(2, rng), 0.1, rng)
    note = agent.note(0)
    for _ in range(400):
        agent.update(0, 1)
    before = agent.log_weights[0]
    assert (note, agent.p[0]) == pytest.approx((0.5, 0.95))
    agent.update(0, 1, note)
    assert agent.log_weights[0] - before == pytest.approx(0.1 / (2 * 0.5))


@pytest.mark.parametrize("name", FAMILY)
def test_update_divides_a_batch_by_the_probability_before_it(name, rng):
    result = bandits.simulate(
        lambda rng: bandits.TableBandit(np.full((50, 2), 0.5), rng),
        {name: FAMILY[name]},
        *(50, 1),
        delay=bandits.BatchedDelay(50),
        keep=["p"],
        trace=["action"],
        compiled=False,
    )[name]
    by_hand = FAMILY[name](make_equal_arms_bandit(2, rng), rng)
    for action in result.trace["action"][0]:
        by_hand.update(action, 0.5, 0.5)
    assert result.kept["p"][0] == pytest.approx(by_hand.p)


@family
@pytest.mark.parametrize(
    "args",
    [(0, math.nan), (0, 1.5), (0, -0.1), (-1, 1), (2, 1), (0, 1, 0), (0, 1, math.nan)],
)
def test_update_with_invalid_arguments_changes_nothing(make, args, rng):
    agent, twin = (
        make(make_equal_arms_bandit(2, rng), rng),
        make(make_equal_arms_bandit(2, rng), rng),
    )
    with pytest.raises(ValueError, match="reward|action|p must"):
        agent.update(*args)
    for each in agent, twin:
        each.update(1, 0.5)
    assert (agent.p == twin.p).all()


@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("gamma", lambda b, rng: bandits.Exp3Agent(b, 1.1, rng)),
        ("eta", lambda b, rng: bandits.Exp3IXAgent(b, 0, rng)),
        ("alpha", lambda b, rng: bandits.Exp3SAgent(b, 0.1, 0, rng)),
        ("table", lambda b, rng: bandits.TableBandit([0, 1], rng)),
        ("table", lambda b, rng: bandits.TableBandit([[0, math.nan]], rng)),
        ("gamma", lambda b, rng: bandits.exp3_bound(10, 2, 0)),
        ("horizon", lambda b, rng: bandits.exp3_gamma(0, 2)),
    ],
)
def test_errors_name_the_invalid_argument(name, call, rng):
    with pytest.raises(ValueError, match=name):
        call(make_equal_arms_bandit(2, rng), rng)


@pytest.mark.slow
def test_exp3_regret_on_rare_rewards_matches_other_libraries():
    values = [0.1] + [0.05] * 3 + [0.02] * 3 + [0.01] * 3
    regret = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(values, rng),
        {"": lambda b, rng: bandits.Exp3Agent(b, 0.03661, rng)},
        *(10_000, 400),
    )[""].final_regret
    assert abs(regret.mean() - 483.0) < 4 * math.hypot(regret.std() / 20, 1.6)

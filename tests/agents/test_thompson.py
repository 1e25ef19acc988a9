"""Thompson sampling: its posteriors, its draws and its regret."""

import numpy as np
import pytest
from scipy import stats

import bandits

NIG = {"m": 0, "nu": 1, "alpha": 1, "beta": 1}
PRIORS = {
    bandits.BernoulliThompsonAgent: {"alpha": 1, "beta": 1},
    bandits.KnownVarianceThompsonAgent: {"m": 0, "nu": 1, "sigma": 1},
    bandits.GaussianThompsonAgent: NIG,
}
Beta, Known, Unknown = PRIORS
every_agent = pytest.mark.parametrize("agent_class", PRIORS)


def make_agent(agent_class, rewards=(), k=2, **prior):
    rng = np.random.default_rng(0)
    agent = agent_class(
        bandits.BernoulliBandit([0.5] * k, rng), rng, **PRIORS[agent_class] | prior
    )
    for reward in rewards:
        agent.update(0, reward)
    return agent


def get_arrays(agent):
    return {n: v.tolist() for n, v in vars(agent).items() if isinstance(v, np.ndarray)}


def assert_frequencies(agent, expected, n=3000):
    counts = np.bincount([agent.select_action() for _ in range(n)], minlength=agent.k)
    assert stats.chisquare(counts, n * np.array(expected)).pvalue > 1e-6


def test_bernoulli_update_counts_failures_only_for_the_played_arm():
    agent = make_agent(Beta, [1] * 90 + [0] * 10)
    assert (agent.alpha.tolist(), agent.beta.tolist()) == ([91, 1], [11, 1])


def test_select_action_matches_the_probability_of_being_best():
    assert_frequencies(make_agent(Beta, alpha=[2, 1], beta=[1, 2]), [5 / 6, 1 / 6])


@pytest.mark.slow
@every_agent
def test_select_action_is_uniform_over_equal_arms(agent_class):
    assert_frequencies(make_agent(agent_class, k=3), [1 / 3] * 3)


def test_select_action_breaks_ties_between_rounded_draws():
    assert_frequencies(make_agent(Beta, k=3, alpha=1e-9, beta=1e-9), [1 / 3] * 3)


def test_select_action_draws_finite_values_under_a_vague_prior():
    agent = make_agent(Unknown, alpha=1e-4, beta=1e-4)
    assert_frequencies(agent, [1 / 2] * 2, n=500)
    assert np.isfinite(agent.draws).all()


def test_posterior_matches_a_reference_value():
    agent = make_agent(Unknown, [1, 2, 3])
    assert agent.posterior(0) == pytest.approx((1.5, 4, 2.5, 3.5))
    assert agent.posterior(1) == (0, 1, 1, 1)


def test_posterior_is_prior_times_likelihood():
    def log_density(m, nu, alpha, beta):
        mean = stats.norm.logpdf(mu, m, np.sqrt(variance / nu))
        return mean + stats.invgamma.logpdf(variance, alpha, scale=beta)

    rng = np.random.default_rng(1)
    mu, variance = rng.normal(size=20), rng.uniform(0.5, 9, 20)
    rewards, prior = rng.normal(3, 2, (7, 1)), (-1.2, 0.4, 2.3, 5.0)
    agent = make_agent(Unknown, rewards.ravel(), **dict(zip(NIG, prior, strict=True)))
    likelihood = stats.norm.logpdf(rewards, mu, np.sqrt(variance)).sum(axis=0)
    ratio = log_density(*agent.posterior(0)) - log_density(*prior) - likelihood
    assert np.ptp(ratio) < 1e-9


@pytest.mark.parametrize(
    ("rewards", "s"), [([0.7] * 5, 0), ([1e9 + 1, 1e9 + 2, 1e9 + 3], 2)]
)
def test_gaussian_update_avoids_cancellation(rewards, s):
    assert make_agent(Unknown, rewards).s[0] == s


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent_class", "rewards", "prior", "posterior"),
    [
        (Beta, [1, 1, 0], {"beta": 4}, stats.beta(3, 5)),
        (Known, [1, 2, 3], {"m": 7, "nu": 2, "sigma": 3}, stats.norm(4, 3 / 5**0.5)),
        (Unknown, [1, 2, 3], {}, stats.t(5, 1.5, (3.5 / (2.5 * 4)) ** 0.5)),
        (Unknown, [], {"alpha": 0.5, "beta": 8}, stats.cauchy(0, 4)),
    ],
)
def test_select_action_draws_from_the_posterior(agent_class, rewards, prior, posterior):
    agent = make_agent(agent_class, rewards, k=1, **prior)
    draws = [agent.draws[agent.select_action()] for _ in range(5000)]
    assert stats.kstest(draws, posterior.cdf).pvalue > 1e-6


def test_gaussian_select_action_is_invariant_to_units():
    def pulls(shift, scale):
        rng = np.random.default_rng(2)
        bandit = bandits.GaussianBandit(shift + scale * np.arange(3), rng, 2 * scale)
        agent = Unknown(bandit, rng, m=shift, nu=0.5, alpha=1, beta=scale**2)
        agent.run(300)
        return agent.N.tolist()

    assert pulls(0, 1) == pulls(1e9, 50)


@every_agent
@pytest.mark.parametrize("bad", [(0, np.nan), (0, np.inf), (-1, 1), (2, 1)])
def test_update_with_invalid_arguments_changes_nothing(agent_class, bad):
    agent = make_agent(agent_class, [1, 0])
    before = get_arrays(agent)
    with pytest.raises(ValueError, match="reward|action"):
        agent.update(*bad)
    assert get_arrays(agent) == before


def test_bernoulli_update_rejects_a_fractional_reward():
    with pytest.raises(ValueError, match="0 or 1.*0.5"):
        make_agent(Beta, [0.5])


@pytest.mark.parametrize(
    ("agent_class", "name"),
    [(agent_class, name) for agent_class in PRIORS for name in PRIORS[agent_class]],
)
def test_constructor_validates_and_copies_priors(agent_class, name):
    for bad in [np.nan, [1, 1, 1]] + ([] if name == "m" else [0, [1, -1]]):
        with pytest.raises(ValueError, match=f"^{name} must"):
            make_agent(agent_class, **{name: bad})
    given = np.array([2.0, 3.0])
    make_agent(agent_class, [1, 0], **{name: given})
    assert given.tolist() == [2, 3]


def test_posterior_rejects_a_negative_arm():
    with pytest.raises(ValueError, match="action"):
        make_agent(Unknown).posterior(-1)


@pytest.mark.slow
def test_bernoulli_thompson_regret_on_rare_rewards_matches_a_reference():
    arms = [0.1] + [0.05] * 3 + [0.02] * 3 + [0.01] * 3
    regret = bandits.simulate(
        lambda rng: bandits.BernoulliBandit(arms, rng), {"": Beta}, 10_000, 200
    )[""]
    assert abs(regret.regret[-1] - 80.6) < 4 * np.hypot(regret.regret_se[-1], 1.0)

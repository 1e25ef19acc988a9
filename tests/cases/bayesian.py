import bandits
from tests.helpers import get_bayes_optimal_table, get_gittins_table


def make_bernoulli_bandit(rng):
    return bandits.BernoulliBandit(rng.random(2), rng)


def make_gaussian_bandit(rng):
    return bandits.GaussianBandit(rng.normal(size=3), rng, sigma=[0.5, 1, 2])


CASES = {
    "Beta Thompson": (make_bernoulli_bandit, bandits.BernoulliThompsonAgent),
    "known-variance Thompson": (
        make_gaussian_bandit,
        lambda bandit, rng: bandits.KnownVarianceThompsonAgent(bandit, rng, 0, 1, 1),
    ),
    "Gaussian Thompson": (
        make_gaussian_bandit,
        lambda bandit, rng: bandits.GaussianThompsonAgent(bandit, rng, 0, 1, 0.5, 1),
    ),
    "Bayes-optimal": (
        make_bernoulli_bandit,
        lambda bandit, rng: bandits.BayesOptimalAgent(
            bandit, get_bayes_optimal_table(), rng
        ),
    ),
    "Gittins": (
        make_bernoulli_bandit,
        lambda bandit, rng: bandits.GittinsAgent(bandit, get_gittins_table(), rng),
    ),
}

"""Adversarial and changing problems, and the agents made for them."""

import bandits


def make_table_bandit(rng):
    return bandits.TableBandit(rng.random((5000, 3)) ** [1, 2, 3], rng)


def make_switching_bandit(rng):
    return bandits.SwitchingBandit([[0.9, 0.5, 0.1], [0.1, 0.5, 0.9]], [40], rng)


def make_drifting_bernoulli_bandit(rng):
    return bandits.DriftingBernoulliBandit(rng.random(3), 0.05, rng)


def make_drifting_gaussian_bandit(rng):
    return bandits.DriftingGaussianBandit(rng.normal(size=3), 0.05, rng)


def make_advert_bandit(rng):
    return bandits.AdvertBandit(3, 0.05, rng)


CASES = {
    "EXP3 on a table": (
        make_table_bandit,
        lambda b, rng: bandits.Exp3Agent(b, 0.2, rng),
    ),
    "EXP3-IX": (make_table_bandit, lambda b, rng: bandits.Exp3IXAgent(b, 0.1, rng)),
    "EXP3.S": (
        make_switching_bandit,
        lambda b, rng: bandits.Exp3SAgent(b, 0.2, 0.01, rng),
    ),
    "sliding-window UCB": (
        make_drifting_gaussian_bandit,
        lambda b, rng: bandits.SlidingWindowUCBAgent(b, 1, 20, rng),
    ),
    "discounted UCB": (
        make_switching_bandit,
        lambda b, rng: bandits.DiscountedUCBAgent(b, 1, 0.95, rng),
    ),
    "discounted Thompson": (
        make_drifting_bernoulli_bandit,
        lambda b, rng: bandits.DiscountedThompsonAgent(b, 0.95, rng),
    ),
    "restarting UCB": (
        make_switching_bandit,
        lambda b, rng: bandits.RestartingUCBAgent(b, 1, 5, 0.5, 0.1, rng),
    ),
    "advert Thompson": (make_advert_bandit, bandits.AdvertThompsonAgent),
    "advert UCB": (make_advert_bandit, bandits.AdvertUCBAgent),
}

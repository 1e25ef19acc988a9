"""The simplest agents, on the stationary bandits."""

import bandits
from tests.helpers import make_testbed_bandit


def make_bernoulli_bandit(rng):
    return bandits.BernoulliBandit(rng.random(10), rng)


CASES = {
    "epsilon-greedy": (
        make_testbed_bandit,
        lambda b, rng: bandits.EpsilonGreedyAgent(b, 0.1, rng),
    ),
    "optimistic": (
        make_bernoulli_bandit,
        lambda b, rng: bandits.EpsilonGreedyAgent(b, 0, rng, initial=5, step_size=0.1),
    ),
    "many arms": (
        lambda rng: bandits.BernoulliBandit(rng.random(40), rng),
        lambda b, rng: bandits.EpsilonGreedyAgent(b, 0.3, rng),
    ),
    "explore-then-commit": (
        lambda rng: bandits.BernoulliBandit([0.4, 0.5, 0.45], rng),
        lambda b, rng: bandits.ExploreThenCommitAgent(b, 5, rng),
    ),
    "moss": (make_testbed_bandit, lambda b, rng: bandits.MOSSAgent(b, 100, 1.0, rng)),
    "ucb": (make_testbed_bandit, lambda b, rng: bandits.UCBAgent(b, 2, rng)),
    "kl-ucb": (make_bernoulli_bandit, bandits.KLUCBAgent),
    "thompson": (make_bernoulli_bandit, bandits.BernoulliThompsonAgent),
    "exp3": (make_bernoulli_bandit, lambda b, rng: bandits.Exp3Agent(b, 0.1, rng)),
}

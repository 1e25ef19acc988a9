import bandits


def make_bernoulli_bandit(rng):
    return bandits.BernoulliBandit([0.3, 0.95, 0.05, 0.5, 0.1], rng)


CASES = {
    "uniform": (
        make_bernoulli_bandit,
        lambda b, rng: bandits.UniformSamplingAgent(b, 83, rng),
    ),
    "halving": (
        make_bernoulli_bandit,
        lambda b, rng: bandits.SequentialHalvingAgent(b, 90, rng),
    ),
    "elimination": (
        lambda rng: bandits.GaussianBandit([0, 3, 1, 5], rng),
        lambda b, rng: bandits.SuccessiveEliminationAgent(b, 0.1, 1.0, rng),
    ),
    "tracking": (
        make_bernoulli_bandit,
        lambda b, rng: bandits.TrackAndStopAgent(b, 0.1, rng),
    ),
}

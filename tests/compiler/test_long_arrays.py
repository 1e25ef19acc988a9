"""Agreement with NumPy over enough values to reach the rarest branches."""

import numpy as np
import pytest

import bandits
from tests.compiler.differential import compare_calls


class GammaBandit(bandits.Bandit):
    def __init__(self, shape, rng):
        super().__init__([0.0], rng)
        self.shape = shape

    def pull(self, action):
        return self.rng.standard_gamma(self.shape, 100_000).sum()


@pytest.mark.slow
def test_draw_gamma_matches_numpy_for_each_shape():
    for shape in 1 + 1e-9, 1.3, 2.0, 9.5, 1e3, 1e9, 1e15:
        compiled, interpreted = (
            bandits.simulate(
                lambda rng, shape=shape: GammaBandit(shape, rng),
                {"": lambda bandit, rng: bandits.EpsilonGreedyAgent(bandit, 0, rng)},
                steps=3,
                runs=1,
                compiled=is_compiled,
            )[""].reward.tolist()
            for is_compiled in (True, False)
        )
        assert compiled == interpreted, shape


def apply_inner_loops(x, results):
    for length in range(len(x)):
        y = x[:length] + 0.5  # the results are allocated next to it
        results[0, length, :length] = np.exp(y)
        results[1, length, :length] = np.log(y * y)
        results[2, length, :length] = np.sin(y[::-1].copy())
        results[3, length, :length] = np.tanh(x[:length])


@pytest.mark.slow
def test_apply_inner_loop_rounds_as_numpy_at_each_length():
    x = np.random.default_rng(0).normal(size=70)
    outcome = compare_calls(apply_inner_loops, lambda: [x, np.zeros((4, 70, 70))])
    assert outcome == "agreed"

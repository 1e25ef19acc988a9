"""`LinearBandit` and `ClassificationBandit`."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits
from tests.helpers import make_linear_bandit


def test_linear_bandit_has_normal_contexts_and_noise():
    bandit, contexts, noise = make_linear_bandit(3, 2), [], []
    for _ in range(2000):
        contexts.append(bandit.context.copy())
        assert np.allclose(bandit.true_values, bandit.theta @ contexts[-1])
        noise.append(bandit.pull(1) - bandit.theta[1] @ contexts[-1])
    for sample in np.ravel(contexts), noise:
        assert stats.kstest(sample, "norm").pvalue > 1e-6


def test_linear_bandit_contexts_are_independent_of_the_action():
    one, other = (
        make_linear_bandit(3, 4, unit_length=True),
        make_linear_bandit(3, 4, unit_length=True),
    )
    for t in range(20):
        one.pull(0), other.pull(t % 3)
        assert np.array_equal(one.context, other.context)
        assert np.linalg.norm(one.context) == pytest.approx(1)


def test_classification_bandit_shows_each_example_once_a_pass(rng):
    labels = pd.Series(["owl", "cat", "owl", "dog", "cat"])
    features = pd.DataFrame({"row": range(5), "flies": labels == "owl"})
    bandit = bandits.ClassificationBandit(features, labels, rng)
    assert list(bandit.classes(labels)) == ["cat", "dog", "owl"]
    orders = set()
    for _ in range(4):
        rows = []
        for _ in range(5):
            rows.append(int(bandit.context[0]))
            assert bandit.pull(2) == (labels[rows[-1]] == "owl")
        assert sorted(rows) == list(range(5))
        orders.add(tuple(rows))
    assert len(orders) > 1


@pytest.mark.parametrize(
    ("features", "labels", "message"),
    [
        ([[1], [2]], ["a"], "each of the 2 rows"),
        ([[1], [2]], ["a", np.nan], "row 1 holds nan"),
        ([[1], [2]], [None, 1], "row 0 holds None"),
        ([[1], [2]], ["a", 1], "mixture"),
        ([[1], [2]], [[0], [1]], "1-dimensional"),
        ([[1], [np.nan]], [0, 1], "features must be finite"),
        (np.array([[1], [np.inf]]), [0, 1], "row 1, column 0 holds inf"),
        (pd.DataFrame({"n": [1, None]}, [8, 9]), [0, 1], "row 9, column 'n'"),
        (pd.DataFrame({"n": 1, "os": ["a", "b"]}), [0, 1], "'os' holds 'a'"),
        (pd.DataFrame({"n": 1, "day": [pd.Timestamp(0)] * 2}), [0, 1], "'day'"),
        (pd.DataFrame([[1], [2]]), pd.Series([0, 1])[::-1], "different orders"),
        ([1, 2], [0, 1], "features must be 2-dimensional"),
    ],
)
def test_classification_bandit_rejects_invalid_data(features, labels, message, rng):
    with pytest.raises((ValueError, TypeError), match=message):
        bandits.ClassificationBandit(features, labels, rng)


def test_classification_bandit_accepts_numbers_of_any_dtype(rng):
    frame = pd.DataFrame({"x": [0.5, 2], "b": [True, False]}, index=["u", "u"])
    labels = pd.Series(["a", "b"], dtype="category")
    for table in frame.convert_dtypes(), frame.astype("category"), frame.to_numpy():
        bandit = bandits.ClassificationBandit(table, labels, rng)
        assert bandit.features.tolist() == [[0.5, 1], [2, 0]]


CONTEXTUAL_BANDITS = {
    "linear": lambda rng: bandits.LinearBandit(np.eye(2), rng),
    "classification": lambda rng: bandits.ClassificationBandit(
        [[1, 0], [0, 1], [-1, 0.5]], [0, 1, 1], rng
    ),
}


class ContextKeepingAgent(bandits.Agent):
    """Keeps the bandit's array without copying it, and checks it in `update`."""

    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.x, self.first_feature = np.zeros(2), 0.0

    def select_action(self):
        self.x = self.bandit.context
        self.first_feature = self.x[0]
        return 0

    def update(self, action, reward):
        assert self.x[0] == self.first_feature


@pytest.mark.parametrize(
    "compiled", [False, pytest.param(None, marks=pytest.mark.slow)]
)
@pytest.mark.parametrize("name", CONTEXTUAL_BANDITS)
def test_pull_leaves_the_previous_context_unchanged(name, compiled):
    agents = {"keeper": ContextKeepingAgent}
    bandits.simulate(CONTEXTUAL_BANDITS[name], agents, 100, 2, compiled=compiled)


@pytest.mark.parametrize("dtype", [float, np.float32, np.uint8])
def test_classification_bandits_share_one_copy_of_a_writable_table(dtype, rng):
    table, labels = np.ones((3000, 2), dtype), np.arange(3000) % 2
    first, second = (bandits.ClassificationBandit(table, labels, rng) for _ in range(2))
    assert first.features is second.features
    assert not first.features.flags.writeable and table.flags.writeable
    table[-1, 0] = 7
    assert bandits.ClassificationBandit(table, labels, rng).features[-1, 0] == 7
    assert first.features[-1, 0] == 1


def test_classification_bandit_does_not_copy_a_read_only_table(rng):
    table = np.eye(2)
    table.flags.writeable = False
    assert bandits.ClassificationBandit(table, [0, 1], rng).features is table


@pytest.mark.slow
def test_linear_bandit_regret_is_against_the_best_arm_of_each_context():
    result = bandits.simulate(
        lambda rng: bandits.LinearBandit([[1.0], [-1.0]], rng, 0, unit_length=True),
        {"blind": lambda bandit, rng: bandits.EpsilonGreedyAgent(bandit, 1, rng)},
        steps=50,
        runs=3,
    )["blind"]
    assert np.allclose(result.final_regret, 50 - result.total_reward)

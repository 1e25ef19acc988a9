import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LogisticRegression, Ridge, SGDRegressor
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import bandits


def make_bandit(rng):
    return bandits.ClassificationBandit([[-1, 1], [1, 1]], [0, 1], rng)


def make_agent(model, seed=0, gamma=2):
    rng = np.random.default_rng(seed)
    return bandits.SquareCBAgent(make_bandit(rng), gamma, rng, model)


class RecordingRegressor:
    """A regressor from outside scikit-learn."""

    def fit(self, rows, rewards):
        self.row_counts = [*getattr(self, "row_counts", []), len(rows)]

    def predict(self, rows):
        return np.zeros((len(rows), 1))


@pytest.mark.parametrize("is_shared", [False, True])
def test_least_squares_oracle_matches_batch_ridge_regression(is_shared):
    rng = np.random.default_rng(0)
    bandit = bandits.LinearBandit(np.eye(3, 2), rng)
    if is_shared:
        bandit = bandits.LogisticBandit(rng.normal(size=(3, 2)), [1, -1], rng)
    online = bandits.LeastSquaresOracle(bandit, ridge=2)
    regressor = Ridge(alpha=2, fit_intercept=False)
    batch = bandits.RegressorOracle(bandit, regressor, rng, refit_growth=0)
    for action in [0, 1, 2] * 6:
        context, reward = bandit.context, bandit.pull(action)
        online.update(context, action, reward)
        batch.update(context, action, reward)
    np.testing.assert_allclose(
        online.predict_rewards(context), batch.predict_rewards(context)
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "regressor",
    [
        SGDRegressor(eta0=0.2),
        MLPRegressor(hidden_layer_sizes=[8], learning_rate_init=0.03),
        KNeighborsRegressor(n_neighbors=12),
        make_pipeline(StandardScaler(), Ridge()),
    ],
    ids=["partial_fit", "network", "needs 12 rows", "pipeline"],
)
def test_regressor_oracle_learns_and_leaves_the_regressor_unfitted(regressor):
    agent = make_agent(regressor)
    agent.run(120)
    np.testing.assert_allclose(agent.predict_rewards([1, 1]), [0, 1], atol=0.3)
    np.testing.assert_allclose(agent.predict_rewards([-1, 1]), [1, 0], atol=0.3)
    assert not hasattr(regressor, "n_features_in_")


def test_regressor_oracle_refits_where_early_stopping_forbids_partial_fit():
    assert make_agent(MLPRegressor()).oracle.is_incremental
    assert not make_agent(MLPRegressor(early_stopping=True)).oracle.is_incremental


def test_regressor_oracle_seeds_every_nested_component_from_rng():
    pipeline = make_pipeline(PCA(), RandomForestRegressor(random_state=0))
    search = GridSearchCV(pipeline, {}, cv=KFold(shuffle=True))

    def list_seeds(seed):
        return [
            component.random_state
            for copy in make_agent(search, seed).oracle.regressors
            for component in (*copy.estimator, copy.cv)
        ]

    assert list_seeds(0) == list_seeds(0)
    assert len({*list_seeds(0), *list_seeds(1)}) == 12
    assert [step.random_state for step in pipeline] == [None, 0]


def test_simulate_repeats_runs_that_are_given_one_network():
    network = MLPRegressor(hidden_layer_sizes=[4])

    def play(runs):
        return bandits.simulate(
            make_bandit,
            {"": lambda bandit, rng: bandits.SquareCBAgent(bandit, 10, rng, network)},
            steps=10,
            runs=runs,
            keep=["p"],
            workers=1,
            compiled=False,
        )[""].kept["p"]

    first, second = play(2)
    np.testing.assert_array_equal(play(1)[0], first)
    assert not np.array_equal(first, second)


def test_regressor_oracle_refits_at_geometric_row_counts():
    rng = np.random.default_rng(0)
    bandit = make_bandit(rng)
    oracle = bandits.RegressorOracle(bandit, RecordingRegressor(), rng, refit_growth=1)
    for _ in range(50):
        oracle.update(bandit.context, 0, 1)
    oracle.update(bandit.context, 1, 0.25)
    assert oracle.regressors[0].row_counts == [5, 10, 20, 40]
    assert oracle.predict_rewards(bandit.context).tolist() == [0, 0.25]


def test_regressor_oracle_raises_an_error_that_more_rows_would_not_fix():
    agent = make_agent(make_pipeline(PCA(n_components=3), Ridge()))
    with pytest.raises(ValueError, match="n_components=3"):
        agent.run(20)
    assert max(map(len, agent.oracle.rows)) == 4


def test_oracle_agent_copies_an_oracle():
    oracle = bandits.LeastSquaresOracle(make_bandit(np.random.default_rng(0)))
    agent = make_agent(oracle)
    agent.run(20)
    assert agent.oracle.theta.any() and not oracle.theta.any()


@pytest.mark.parametrize(
    "model, message",
    [
        (Ridge, "not a class"),
        ("ridge", "fit and predict"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "is a classifier"),
    ],
)
def test_oracle_agent_rejects_a_model_that_is_no_regressor(model, message):
    with pytest.raises(TypeError, match=message):
        make_agent(model)


def test_least_squares_oracle_stays_accurate_with_a_huge_feature():
    rng = np.random.default_rng(0)
    oracle = bandits.LeastSquaresOracle(make_bandit(rng), ridge=1e-6)
    contexts = np.column_stack([1.7e9 + 1e6 * rng.random(50), np.ones(50)])
    rewards = (contexts[:, 0] - 1.7e9) / 1e6
    for context, reward in zip(contexts, rewards, strict=True):
        oracle.update(context, 0, reward)
    rows = np.vstack([contexts, 1e-3 * np.eye(2)])
    expected = np.linalg.lstsq(rows, [*rewards, 0, 0], rcond=1e-30)[0]
    np.testing.assert_allclose(oracle.theta[0], expected, rtol=1e-3)

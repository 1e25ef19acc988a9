import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeRegressor

import bandits

TRUTH = np.array([[0.2, 0.5], [0.7, 0.3]])  # by context and arm
USER_FEATURES = [f"user_feature_{index}" for index in range(4)]


def simulate_log(row_count):
    rng = np.random.default_rng(0)
    context, action = rng.integers(2, size=(2, row_count))
    columns = {
        "device": np.array(["web", "phone"])[context],
        "noise": rng.normal(size=row_count),
        "action": action,
        "reward": rng.random(row_count) < TRUTH[context, action],
    }
    return pd.DataFrame(columns)


@pytest.mark.parametrize("regressor", [None, LogisticRegression()])
@pytest.mark.parametrize("dtype", ["str", "category"])
def test_predict_rewards_from_categories(regressor, dtype):
    train = simulate_log(10_000).astype({"device": dtype})
    log = pd.DataFrame({"device": ["phone", "web"]}, index=[5, 5])
    model = bandits.predict_rewards(train, log, ["device"], regressor=regressor)
    assert np.allclose(model, TRUTH[::-1], atol=0.04)


def test_predict_rewards_for_arm_with_one_class():
    log = simulate_log(40)
    log.loc[log.action == 1, "reward"] = False
    model = bandits.predict_rewards(log, log, ["noise"], regressor=LogisticRegression())
    assert (model[1] == 0).all()


@pytest.mark.slow
@pytest.mark.parametrize("campaign", ["men", "women"])
@pytest.mark.parametrize("policy", ["random", "thompson"])
def test_predict_rewards_matches_constant_on_open_bandit_sample(campaign, policy):
    log = bandits.open_bandit_log(campaign, policy, features=True)
    train, test = log[:5000], log[5000:]
    model = bandits.predict_rewards(train, test, USER_FEATURES)
    assert model.min().min() >= 0 and model.max().max() < 0.05
    predicted = model.reindex(columns=range(46)).to_numpy()[range(5000), test.action]
    constant_error = ((test.reward - train.reward.mean()) ** 2).mean()
    assert ((test.reward - predicted) ** 2).mean() <= constant_error * (1 + 1e-9)


SUBSETS = {
    "same frame": lambda log: log,
    "shuffled": lambda log: log.sample(frac=1, random_state=0),
    "index reset": lambda log: log.sample(frac=1, random_state=0, ignore_index=True),
    "partial overlap": lambda log: log[100:],
}


@pytest.mark.parametrize("select_train", SUBSETS.values(), ids=SUBSETS)
def test_predict_rewards_cross_fits_shared_rows(select_train):
    """A full-depth tree reproduces the reward of every row that it was fitted on."""
    log = simulate_log(1000)
    train, test = select_train(log), log[:900]
    tree = DecisionTreeRegressor(random_state=0)
    model = bandits.predict_rewards(train, test, ["noise"], regressor=tree)
    predicted = model.to_numpy()[range(900), test.action]
    assert abs(np.corrcoef(predicted, test.reward)[0, 1]) < 4 / 30


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (["action"], "must not include the action"),
        (["reward"], "must not include the reward"),
        ("noise", "list of column names"),
        (["price"], "row 3, column 'price' holds 'n/a'"),
    ],
)
def test_predict_rewards_rejects_invalid_features(features, message):
    log = simulate_log(4).assign(price=["1", "2", "3", "n/a"])
    with pytest.raises(ValueError, match=message):
        bandits.predict_rewards(log, log, features)


def test_predict_rewards_rejects_empty_train():
    log = simulate_log(4)
    with pytest.raises(ValueError, match="must both have rows"):
        bandits.predict_rewards(log[:0], log, ["noise"])

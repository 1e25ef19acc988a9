"""Regression oracles: models that predict every arm's reward from a context."""

import copy
import math
import reprlib
from typing import Any

import numpy as np

from banditbook.agents.contextual import (
    validate_context,
)
from banditbook.environments.base import Bandit
from banditbook.validation import (
    Array,
    validate_generator,
    validate_integer,
    validate_number,
    validate_positive,
)

TRIAL_ROW_COUNT = 1000  # a regressor that cannot fit this many rows is misconfigured


class LeastSquaresOracle:
    """Online ridge regression, as the model of an `OracleAgent`. It compiles.

    If the context is a vector, each arm has its own regression. If it has a row for
    each arm, the arms share one. There is no intercept unless a feature is constant.
    An update takes about d² operations. It needs no widths, so it is cheaper than that
    of `RidgeModels`.

    Parameters
    ----------
    bandit
        The bandit, which gives the number of arms and the shape of the context.
    ridge
        The regularisation strength; positive.

    Attributes
    ----------
    theta
        The estimated parameter of each regression, one in each row.
    roots
        For each regression, a matrix S such that S Sᵀ is the inverse of the design
        matrix. Updating S, unlike updating the inverse, cannot make it indefinite.

    References
    ----------
    @prp-ridge-oracle; @azoury2001relative.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> bandit = bandits.LinearBandit(np.eye(2), np.random.default_rng(0))
    >>> oracle = bandits.LeastSquaresOracle(bandit)
    >>> oracle.update(np.array([1.0, 0.0]), action=1, reward=1.0)
    >>> oracle.predict_rewards(np.array([1.0, 0.0]))
    array([0. , 0.5])
    """

    def __init__(self, bandit: Bandit, ridge: float = 1.0) -> None:
        context = validate_context(self, bandit)
        model_count = bandit.k if context.ndim == 1 else 1
        d = context.shape[-1]
        root = np.eye(d) / math.sqrt(validate_positive("ridge", ridge))
        self.roots = np.tile(root, (model_count, 1, 1))
        self.theta = np.zeros((model_count, d))

    def predict_rewards(self, context: Array) -> Array:
        """Predict the reward of every arm.

        Parameters
        ----------
        context
            An array shaped like the bandit's context.

        Returns
        -------
        :
            An array of k predictions.
        """
        if context.ndim == 1:
            return self.theta @ context
        else:
            return context @ self.theta[0]

    def update(self, context: Array, action: int, reward: float) -> None:
        """Add one observation to the regression.

        Parameters
        ----------
        context
            The context in which the arm was pulled.
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        index, features = get_example(context, action)
        root, theta = self.roots[index], self.theta[index]
        projection = features @ root
        direction = root @ projection  # V⁻¹ x
        growth = 1 + projection @ projection
        theta += (reward - features @ theta) / growth * direction
        direction /= growth + math.sqrt(growth)
        for i, row in enumerate(root):
            row -= direction[i] * projection


class RegressorOracle:
    """A scikit-learn regressor or pipeline, as the model of an `OracleAgent`.

    An agent that is given a regressor builds this oracle itself; build one to change
    the options. If the context is a vector, each arm has its own regressor. If it has
    a row for each arm, the arms share one. Each is an unfitted copy of `regressor`,
    with every `random_state` replaced by a seed from `rng`. Until a copy is fitted, it
    predicts the mean of its rewards, or 0 if it has none. The oracle does not compile.

    Parameters
    ----------
    bandit
        The bandit, which gives the number of arms and the shape of the context.
    regressor
        An object with `fit(X, y)` and `predict(X)`, where X is a NumPy array. It is
        never changed. An object from outside scikit-learn is copied as it stands.
    rng
        The source of the seeds.
    use_partial_fit
        Whether a regressor that supports `partial_fit` learns from each reward at
        once. Any other regressor is refitted to all its rows from time to time.
    refit_growth
        The fraction by which the number of rows grows between refits, so that all the
        fits to n rows handle about n (1 + 1 / `refit_growth`) rows. 0 refits after
        every reward.
    min_rows
        The number of rows at the first refit. A regressor that needs more rows, as
        for cross-validation, is fitted at the first refit that has enough.

    Attributes
    ----------
    regressors
        The copies: k of them, or one if it is shared.

    References
    ----------
    @sec-any-regressor.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> from sklearn.tree import DecisionTreeRegressor
    >>> rng = np.random.default_rng(0)
    >>> bandit = bandits.ClassificationBandit([[0], [1]], ["cat", "dog"], rng)
    >>> oracle = bandits.RegressorOracle(bandit, DecisionTreeRegressor(), rng)
    >>> agent = bandits.SquareCBAgent(bandit, 10, rng, model=oracle)
    >>> rewards = agent.run(100)
    >>> agent.predict_rewards([1])
    array([0., 1.])
    """

    def __init__(
        self,
        bandit: Bandit,
        regressor: Any,
        rng: np.random.Generator,
        use_partial_fit: bool = True,
        refit_growth: float = 0.1,
        min_rows: int = 5,
    ) -> None:
        context = validate_context(self, bandit)
        _require_regressor(regressor)
        validate_generator(rng)
        self.refit_growth = validate_number("refit_growth", refit_growth, low=0)
        self.is_incremental = bool(use_partial_fit) and _supports_partial_fit(regressor)
        min_rows = validate_integer("min_rows", min_rows)
        count = bandit.k if context.ndim == 1 else 1
        self.regressors = [_copy_with_seeds(regressor, rng) for _ in range(count)]
        self.rows: list[list[Array]] = [[] for _ in range(count)]
        self.rewards: list[list[float]] = [[] for _ in range(count)]
        self.next_refit = [float(min_rows)] * count
        self.is_fitted = [False] * count

    def predict_rewards(self, context: Array) -> Array:
        """Predict the reward of every arm.

        Parameters
        ----------
        context
            An array shaped like the bandit's context.

        Returns
        -------
        :
            An array of k predictions.
        """
        rows = np.atleast_2d(context)
        predictions = []
        for index, regressor in enumerate(self.regressors):
            if self.is_fitted[index]:
                predictions.append(np.ravel(regressor.predict(rows.copy())))
            else:
                mean = np.mean(self.rewards[index] or [0.0])
                predictions.append(np.full(len(rows), mean))
        return np.concatenate(predictions, dtype=float)

    def update(self, context: Array, action: int, reward: float) -> None:
        """Learn from one observation, or store it for the next refit.

        Parameters
        ----------
        context
            The context in which the arm was pulled.
        action
            The arm pulled, in 0..k-1.
        reward
            The reward that it paid.
        """
        index, features = get_example(context, action)
        row, reward = np.array(features, dtype=float), float(reward)
        if self.is_incremental:
            self.regressors[index].partial_fit(row[None], np.array([reward]))
            self.is_fitted[index] = True
            return
        rows, rewards = self.rows[index], self.rewards[index]
        if len(rows) + 1 >= self.next_refit[index]:
            self._refit(index, np.array([*rows, row]), np.array([*rewards, reward]))
            self.next_refit[index] = (len(rows) + 1) * (1 + self.refit_growth)
        rows.append(row)
        rewards.append(reward)

    def _refit(self, index: int, rows: Array, rewards: Array) -> None:
        """Fit a new copy, so that a failure leaves the previous fit in place."""
        regressor = _copy_regressor(self.regressors[index])
        try:
            regressor.fit(rows.copy(), rewards)
            regressor.predict(rows[:1].copy())  # k nearest neighbours fails only here
        except ValueError:
            if self.is_fitted[index] or len(rows) >= TRIAL_ROW_COUNT:
                raise
            # If more rows would not help, this raises the regressor's own error.
            repeated = np.arange(TRIAL_ROW_COUNT) % len(rows)
            regressor.fit(rows[repeated], rewards[repeated])
            regressor.predict(rows[:1].copy())
        else:
            self.regressors[index], self.is_fitted[index] = regressor, True


def build_oracle(model: Any, bandit: Bandit, rng: np.random.Generator) -> Any:
    """Return an oracle for `model` that shares no state with any other agent's."""
    if model is None:
        return LeastSquaresOracle(bandit)
    if hasattr(model, "predict_rewards") and not isinstance(model, type):
        return copy.deepcopy(model, memo={id(bandit): bandit, id(rng): rng})
    return RegressorOracle(bandit, model, rng)


def get_example(context: Array, action: int) -> tuple[int, Array]:
    """Return the index of the model that learns from this pull, and its features."""
    if context.ndim == 1:
        return action, context
    else:
        return 0, context[action]


def _require_regressor(model: Any) -> None:
    if isinstance(model, type):
        raise TypeError(
            f"model must be an instance such as {model.__name__}(...), not a class"
        )
    if not (hasattr(model, "fit") and hasattr(model, "predict")):
        raise TypeError(
            "model must be a regressor with fit and predict, or an oracle with "
            f"predict_rewards and update, not {reprlib.repr(model)}"
        )
    if hasattr(model, "predict_proba") or hasattr(model, "decision_function"):
        raise TypeError(
            f"model must be a regressor, but {type(model).__name__} is a classifier, "
            "whose predict returns labels instead of mean rewards"
        )


def _supports_partial_fit(regressor: Any) -> bool:
    """scikit-learn's partial_fit exists, but raises, if early_stopping is set."""
    stops_early = getattr(regressor, "early_stopping", False)
    return hasattr(regressor, "partial_fit") and not stops_early


def _copy_regressor(regressor: Any) -> Any:
    if hasattr(regressor, "__sklearn_clone__"):
        return regressor.__sklearn_clone__()
    return copy.deepcopy(regressor)


def _copy_with_seeds(regressor: Any, rng: np.random.Generator) -> Any:
    """Copy a regressor, and seed it and every estimator or splitter nested in it."""
    regressor = _copy_regressor(regressor)
    parameters = regressor.get_params() if hasattr(regressor, "get_params") else {}
    for component in regressor, *parameters.values():
        if hasattr(component, "random_state"):
            component.random_state = int(rng.integers(2**31 - 1))
    return regressor

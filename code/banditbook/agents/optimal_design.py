"""G-optimal experimental design, by the fully corrective Frank-Wolfe algorithm.

Leverages do not depend on the basis of the feature space. So everything is computed in
coordinates `Z` with orthonormal columns, which have full rank and a common scale.
`PhasedEliminationAgent` calls `optimise_design`, so it keeps to the compiled subset.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.features import validate_feature_table
from banditbook.validation import (
    Array,
    require_same_labels,
    validate_array,
    validate_number,
)

RANK_TOLERANCE = 1e-12  # the relative residual below which a column is dependent
MIN_TOLERANCE = 1e-11
HESSIAN_RIDGE = 1e-13  # relative to d², which is the Hessian's diagonal at the optimum
MAX_ITERATIONS = 10_000


def compute_g_optimal_design(features: ArrayLike, tolerance: float = 1e-9) -> Array:
    """Return the distribution over arms that minimises the largest leverage.

    The features may have any scale, and need not span their space. A column counts as
    dependent if it is a combination of the others to a relative error of 1e-12.

    Parameters
    ----------
    features
        An array or DataFrame with a row for each arm and a column for each feature.
    tolerance
        The largest relative excess of a leverage over its optimum, in [1e-11, 1].

    Returns
    -------
    :
        One weight for each row; they add up to 1. If the features have rank d ≥ 1, no
        leverage exceeds (1 + `tolerance`) d, and at most d(d + 1)/2 weights are
        positive. If every feature is 0, one arm has all the weight.

    References
    ----------
    @thm-kiefer-wolfowitz and @alg-design-frank-wolfe; @kiefer1960equivalence and
    @todd2016minimum.

    Examples
    --------
    >>> import bandits
    >>> features = [[1, x, x**2] for x in range(5)]
    >>> bandits.compute_g_optimal_design(features).round(3)
    array([0.333, 0.   , 0.333, 0.   , 0.333])
    """
    tolerance = validate_number("tolerance", tolerance, MIN_TOLERANCE, 1)
    Z = compute_span_coordinates(validate_feature_table(features))
    return optimise_design(Z, tolerance)


def compute_leverages(features: ArrayLike, weights: ArrayLike) -> Array:
    """Return each arm's leverage φᵀ V⁻¹ φ, where V = Σ `weights[a]` φ(a) φ(a)ᵀ.

    If `weights` are numbers of pulls, a leverage is the variance of the arm's
    least-squares estimate under noise of variance 1.

    Parameters
    ----------
    features
        An array or DataFrame with a row φ for each arm.
    weights
        A non-negative number for each arm: a design, or numbers of pulls.

    Returns
    -------
    :
        One leverage for each arm. V is inverted on the span of the arms of positive
        weight, and an arm outside that span has an infinite leverage.

    References
    ----------
    @def-design-leverage.

    Examples
    --------
    >>> import bandits
    >>> bandits.compute_leverages([[1, 0], [2, 0], [0, 1]], [1, 0, 0])
    array([ 1.,  4., inf])
    """
    table, w = validate_feature_table(features), validate_array("weights", weights)
    require_same_labels(features=features, weights=weights)
    if len(w) != len(table):
        raise ValueError(
            f"weights must hold one number for each of the {len(table)} rows of "
            f"features, not {len(w)}"
        )
    validate_number("weights", w.min(), low=0)
    if not table.any():
        return np.zeros(len(table))
    Z = compute_span_coordinates(table)
    _, scales, axes = np.linalg.svd(np.sqrt(w)[:, None] * Z, full_matrices=False)
    components, is_spanned = Z @ axes.T, scales > RANK_TOLERANCE * scales.max()
    leverages = ((components[:, is_spanned] / scales[is_spanned]) ** 2).sum(axis=1)
    residuals = np.linalg.norm(components[:, ~is_spanned], axis=1)
    is_outside = residuals > math.sqrt(RANK_TOLERANCE) * np.linalg.norm(Z, axis=1)
    return np.where(is_outside, np.inf, leverages)


def compute_span_coordinates(features: Array) -> Array:
    """Return an orthonormal basis of the column space, by pivoted Gram-Schmidt.

    Row a holds arm a's coordinates in the span of the arms. If all features are 0, all
    arms have the same value, so they get one constant coordinate.
    """
    k, d = features.shape
    residuals, basis, rank = np.zeros((d, k)), np.zeros((d, k)), 0
    for j in range(d):
        scale = np.abs(features[:, j]).max()
        if scale > 0:
            column = features[:, j] / scale  # so that its squares cannot overflow
            residuals[j] = column / math.sqrt(column @ column)
    if not residuals.any():
        residuals[0] = 1.0
    while rank < min(k, d):
        squared_norms = (residuals * residuals).sum(axis=1)
        if squared_norms.max() <= RANK_TOLERANCE**2:
            break
        column = residuals[squared_norms.argmax()]
        column = column - (basis @ column) @ basis  # removes accumulated rounding error
        basis[rank] = column / math.sqrt(column @ column)
        residuals -= np.outer(residuals @ basis[rank], basis[rank])
        rank += 1
    return basis[:rank].T.copy()


def whiten_features(Z: Array, weights: Array) -> Array:
    """Return the rows of `Z` in a basis in which the design matrix is the identity.

    The squared length of each row is then its leverage.
    """
    V = Z.T @ (weights[:, None] * Z)
    return Z @ np.linalg.inv(np.linalg.cholesky(V)).T


def take_frank_wolfe_step(Z: Array, weights: Array) -> Array:
    """Return the design after a step towards the arm of largest leverage."""
    d = Z.shape[1]
    leverages = (whiten_features(Z, weights) ** 2).sum(axis=1)
    arm, g = leverages.argmax(), leverages.max()
    step_size = (g - d) / (d * (g - 1)) if g > d else 0.0
    new_weights = (1 - step_size) * weights
    new_weights[arm] += step_size
    return new_weights


def optimise_design(Z: Array, tolerance: float) -> Array:
    """Alternate Frank-Wolfe steps, which add arms, with corrections, which drop arms.

    The columns of `Z` must be orthonormal.
    """
    d = Z.shape[1]
    weights = _create_initial_design(Z)
    for _ in range(MAX_ITERATIONS):
        leverages = (whiten_features(Z, weights) ** 2).sum(axis=1)
        if leverages.max() <= (1 + tolerance) * d:
            return weights
        arms = np.flatnonzero((weights > 0) | (leverages > d))  # a working set
        candidates, w = Z[arms], weights[arms]
        for _ in range(2 * d):
            w = take_frank_wolfe_step(candidates, w)
        weights[arms] = _correct_weights(candidates, w, tolerance / 2)
    raise ValueError(f"the design did not converge to tolerance={tolerance}")


def _create_initial_design(Z: Array) -> Array:
    """Give equal weights to d arms, each the furthest from the span of those before."""
    k, d = Z.shape
    weights, residuals = np.zeros(k), Z.copy()
    for _ in range(d):
        arm = (residuals * residuals).sum(axis=1).argmax()
        weights[arm] = 1 / d
        row = residuals[arm].copy()
        residuals -= np.outer(residuals @ row, row / (row @ row))
    return weights


def _correct_weights(Z: Array, weights: Array, tolerance: float) -> Array:
    """Optimise the positive weights by Newton's method, keeping at most d(d + 1)/2.

    The objective ln det V - d Σ weights is largest where the weights add up to 1, so
    the only constraint is that they are non-negative.
    """
    d = Z.shape[1]
    for _ in range(MAX_ITERATIONS):
        weights = weights / weights.sum()
        arms = np.flatnonzero(weights > 0)
        w = weights[arms]
        Y = whiten_features(Z[arms], w)
        gradient = (Y * Y).sum(axis=1) - d
        is_stationary = np.abs(gradient).max() <= tolerance * d
        if is_stationary and len(arms) <= d * (d + 1) // 2:
            break
        hessian = (Y @ Y.T) ** 2 + HESSIAN_RIDGE * d**2 * np.eye(len(arms))
        if is_stationary:
            # The support is too large, so the Hessian is singular but for its ridge.
            # For a generic right-hand side, the solution is then a null direction:
            # moving along it leaves V unchanged, until some weight reaches 0.
            for i in range(len(arms)):
                gradient[i] = math.sin((i + 1.0) ** 2)
        direction = np.linalg.solve(hessian, gradient)
        if is_stationary:
            step_size = math.inf
        else:
            step_size = 1 / (1 + math.sqrt(abs(direction @ gradient)))
            projected = np.maximum(w + step_size * direction, 0.0)  # may drop many arms
            log_determinant = np.linalg.slogdet(Y.T @ (projected[:, None] * Y))[1]
            if log_determinant - d * projected.sum() > -d:  # its current value
                weights[arms] = projected
                continue
        weights[arms] = _move_weights(w, direction, step_size)
    return weights


def _move_weights(w: Array, direction: Array, max_step_size: float) -> Array:
    """Move positive weights along `direction`, and stop early if one reaches 0."""
    decay_rates = -direction / w
    arm = decay_rates.argmax()
    if decay_rates[arm] * max_step_size < 1:
        return w + max_step_size * direction
    moved = np.maximum(w + direction / decay_rates[arm], 0.0)
    moved[arm] = 0.0
    return moved

"""A Gaussian process on finitely many points: a prior for the arms' true values."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.points import validate_points
from banditbook.validation import (
    Array,
    require_same_labels,
    validate_array,
    validate_generator,
    validate_per_arm,
)

MAX_POINT_COUNT = 5_000  # the factorisation takes k³ operations and k² memory
ROUNDING_TOLERANCE = 1e-6  # relative; accepts a kernel computed in single precision


class GaussianProcess:
    """A normal prior in which the true values of similar arms are correlated.

    Building it factorises a k × k matrix, so build it once, outside the factories of
    `simulate`. It never changes, and all runs and agents can share it.

    Parameters
    ----------
    kernel
        The covariance of the true values, as a k × k matrix, a scikit-learn kernel, a
        function of two points that returns a number, or a function of two arrays of
        points that returns a matrix. It must be symmetric and positive semi-definite.
        A `WhiteKernel` term is ignored, since the noise is the agent's `sigma`.
    points
        The arms: k numbers, or k rows of coordinates, with k at most 5,000. They are
        not needed if `kernel` is a matrix.
    mean
        The prior mean: a number, or one for each arm.

    Attributes
    ----------
    k
        The number of arms.
    mean, variance
        The prior mean and variance of each arm.
    factor
        An r × k array for which `factor.T @ factor` is the covariance matrix, where r
        is that matrix's numerical rank. Column a is a feature vector for arm a.

    References
    ----------
    @def-gaussian-process; @rasmussen2006gaussian.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> prior = bandits.GaussianProcess(min, points=[1, 2, 3])  # Brownian motion
    >>> (prior.factor.T @ prior.factor).round(6)
    array([[1., 1., 1.],
           [1., 2., 2.],
           [1., 2., 3.]])
    >>> rng = np.random.default_rng(0)
    >>> bandits.GaussianBandit(prior.draw_values(rng), rng, sigma=0.1).k
    3
    """

    def __init__(
        self,
        kernel: ArrayLike | Callable[..., Any],
        points: ArrayLike | None = None,
        mean: ArrayLike = 0.0,
    ) -> None:
        require_same_labels(kernel=kernel, points=points, mean=mean)
        covariance = _build_covariance(kernel, points)
        self.k = len(covariance)
        self.mean = validate_per_arm("mean", mean, self.k)
        self.variance = covariance.diagonal().copy()
        self.factor, self._eigenvectors = _factorise_covariance(covariance)
        for array in self.mean, self.variance, self.factor, self._eigenvectors:
            array.flags.writeable = False

    def draw_values(self, rng: np.random.Generator) -> Array:
        """Draw the true values of all arms from the prior.

        Parameters
        ----------
        rng
            The source of the random numbers.

        Returns
        -------
        :
            An array of k values.
        """
        noise = validate_generator(rng).standard_normal(self.k)
        # The projection cancels the eigenvectors' signs, which vary between processors.
        return self.mean + (noise @ self._eigenvectors) @ self.factor


def validate_prior(prior: GaussianProcess) -> GaussianProcess:
    """Return `prior`, once it is known to be a `GaussianProcess`."""
    if not isinstance(prior, GaussianProcess):
        raise TypeError(
            f"prior must be a GaussianProcess, not {type(prior).__name__}; "
            "use bandits.GaussianProcess(kernel, points)"
        )
    return prior


def _build_covariance(kernel: Any, points: ArrayLike | None) -> Array:
    """Return the kernel's k × k matrix."""
    if callable(kernel) and points is None:
        raise TypeError("points must be given unless kernel is a matrix, not None")
    if points is None:
        matrix = validate_array("kernel", kernel, ndim=2)
        k = _validate_point_count(len(matrix))
    else:
        coordinates = validate_points(points)
        k = _validate_point_count(len(coordinates))
        values = _evaluate_kernel(kernel, coordinates) if callable(kernel) else kernel
        matrix = validate_array("kernel", values, ndim=2)
    if matrix.shape != (k, k):
        raise ValueError(
            f"kernel must give a {k} × {k} matrix for {k} points, "
            f"not one of shape {matrix.shape}"
        )
    return matrix


def _validate_point_count(k: int) -> int:
    if k > MAX_POINT_COUNT:
        raise ValueError(
            f"points must number at most {MAX_POINT_COUNT:,}, not {k:,}; "
            "use a coarser grid or a random subset"
        )
    return k


def _evaluate_kernel(kernel: Callable[..., Any], points: Array) -> ArrayLike:
    """Apply a function of two points, or of two arrays of points, to every pair."""
    k = len(points)
    if hasattr(kernel, "diag"):  # scikit-learn's kernels take only tables
        return kernel(points.reshape(k, -1), points.reshape(k, -1))
    try:
        np.reshape(kernel(points[0], points[0]), ())
    except (
        TypeError,
        ValueError,
        IndexError,
    ):  # it does not map two points to a number
        return kernel(points, points)
    return np.array([np.ravel([kernel(x, y) for y in points]) for x in points])


def _factorise_covariance(covariance: Array) -> tuple[Array, Array]:
    """Return the r × k factor, and the k × r eigenvectors of the correlation matrix.

    Correlations are used so that an arm of small variance is not lost to rounding.
    """
    variance = covariance.diagonal()
    if variance.min() < 0 or variance.max() == 0:
        raise ValueError(
            "kernel must give variances that are at least 0 and not all 0, but they "
            f"range from {variance.min():g} to {variance.max():g}"
        )
    std = np.sqrt(variance)
    divisor = np.where(std > 0, std, std.max())
    correlation = covariance / np.outer(divisor, divisor)
    asymmetry = np.abs(correlation - correlation.T)
    if asymmetry.max() > ROUNDING_TOLERANCE:
        a, b = np.unravel_index(asymmetry.argmax(), asymmetry.shape)
        raise ValueError(
            f"kernel must be symmetric, but gives {covariance[a, b]:g} for arms "
            f"({a}, {b}) and {covariance[b, a]:g} for arms ({b}, {a})"
        )
    eigenvalues, eigenvectors = np.linalg.eigh(correlation)
    if eigenvalues[0] < -ROUNDING_TOLERANCE * eigenvalues[-1]:
        raise ValueError(
            "kernel must be positive semi-definite, but its correlation matrix has "
            f"the eigenvalue {eigenvalues[0]:.3g}"
        )
    threshold = len(std) * np.finfo(float).eps * eigenvalues[-1]
    kept = np.flatnonzero(eigenvalues > threshold)[::-1]  # largest first
    eigenvectors = eigenvectors[:, kept]
    factor = (eigenvectors * np.sqrt(eigenvalues[kept])).T * std
    return np.ascontiguousarray(factor), eigenvectors

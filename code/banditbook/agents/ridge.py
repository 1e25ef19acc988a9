"""Ridge regression that takes one observation at a time and stays accurate."""

import math

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.contextual import MAX_LOOP_DIMENSION
from banditbook.validation import (
    REAL_TYPES,
    Array,
    require_arm,
    require_finite,
    validate_integer,
    validate_positive,
)

MAX_FEATURE = 1e100  # keeps sums of squares far from overflow


class RidgeModels:
    """A ridge regression on `d` features for each of `k` arms, updated online.

    An arm's design matrix V = ridge I + Σ x xᵀ is factorised as L D Lᵀ, with D diagonal
    and L lower triangular with ones on its diagonal. Its b = Σ reward x is L D c. An
    update takes about d² operations and only ever increases D, so rounding cannot make
    V indefinite.

    Parameters
    ----------
    k
        The number of arms.
    d
        The number of features.
    ridge
        The regularisation strength; positive.

    Attributes
    ----------
    M
        The inverse of each arm's L, of shape (k, d, d).
    D, c
        The diagonal of each arm's D, and its c, each of shape (k, d).
        Change these three arrays only through `add`: for small d, `predict_all`
        reads a copy of them.

    References
    ----------
    @gentleman1973least updates L itself; holding its inverse makes a prediction a
    matrix product.

    Examples
    --------
    >>> import bandits
    >>> models = bandits.RidgeModels(k=1, d=2, ridge=1)
    >>> models.add(0, [1, 0], reward=2)
    >>> models.theta(0)
    array([1., 0.])
    """

    def __init__(self, k: int, d: int, ridge: float) -> None:
        self.k, self.d = validate_integer("k", k), validate_integer("d", d)
        self.M = np.zeros((k, d, d))
        self.M[:] = np.eye(d)
        self.D = np.full((k, d), validate_positive("ridge", ridge))
        self.c = np.zeros((k, d))
        self.estimates, self.widths = np.zeros(k), np.zeros(k)
        self.row_sum, self.z = np.zeros(d), np.zeros(k)  # buffers for the loops
        # For small d, `by_arm[i, :, a]` repeats M[a, i], c[a, i] and D[a, i]. With the
        # arms last, compiled code predicts for several of them in one instruction.
        self.by_arm = np.zeros((d, d + 2, k if d <= MAX_LOOP_DIMENSION else 0))
        self.by_arm[:, d + 1] = ridge

    @property
    def L(self) -> Array:
        """For each arm, the part of the factor L that lies below the diagonal."""
        # The transposes are upper triangular, so inverting them exchanges no rows.
        return np.triu(np.linalg.inv(self.M.swapaxes(1, 2)), 1).swapaxes(1, 2)

    def predict(self, a: int, x: Array) -> tuple[float, float]:
        """Return one arm's estimate and width in context `x`.

        Parameters
        ----------
        a
            An arm, in 0..k-1.
        x
            A context of d numbers.

        Returns
        -------
        :
            The estimate xᵀ V⁻¹ b and the width sqrt(xᵀ V⁻¹ x).
        """
        if len(x) != self.d:
            raise ValueError(f"context must hold {self.d} numbers, not {x}")
        if self.d > MAX_LOOP_DIMENSION:
            z = self.M[a] @ x
            return z @ self.c[a], math.sqrt(z @ (z / self.D[a]))
        estimate = variance = 0.0
        for i in range(self.d):
            z_i = self._multiply_row(a, i, x)
            estimate += z_i * self.c[a, i]
            variance += z_i * z_i / self.D[a, i]
        return estimate, math.sqrt(variance)

    def predict_all(self, x: Array) -> tuple[Array, Array]:
        """Return every arm's estimate and width in context `x`.

        Parameters
        ----------
        x
            A context of d numbers.

        Returns
        -------
        :
            Two arrays of length k, which the next call overwrites.
        """
        if len(x) != self.d:
            raise ValueError(f"context must hold {self.d} numbers, not {x}")
        if self.d > MAX_LOOP_DIMENSION:
            z = np.empty((self.k, self.d))
            for a in range(self.k):
                z[a] = self.M[a].dot(x)
            self.estimates[:] = (z * self.c).sum(axis=1)
            self.widths[:] = np.sqrt((z * z / self.D).sum(axis=1))
        else:
            self._predict_all_with_loops(x)
        return self.estimates, self.widths

    def add(self, a: int, x: ArrayLike, reward: float) -> None:
        """Add x xᵀ to the arm's V, and `reward` times x to its b.

        Parameters
        ----------
        a
            An arm, in 0..k-1.
        x
            The context: d finite numbers, each within ±1e100.
        reward
            The reward that it paid.
        """
        require_finite(a, reward, self.k)
        x = np.asarray(x)
        require_context(x, self.d)
        if self.d > MAX_LOOP_DIMENSION:
            self._add_with_arrays(a, x.astype(float), float(reward))
        else:
            self._add_with_loops(a, x, float(reward))

    def theta(self, a: int) -> Array:
        """Return the arm's estimated parameter.

        Parameters
        ----------
        a
            An arm, in 0..k-1.

        Returns
        -------
        :
            V⁻¹ b, of length d.
        """
        require_arm(a, self.k)
        return self.c[a] @ self.M[a]

    def design(self, a: int) -> Array:
        """Return the arm's design matrix.

        Parameters
        ----------
        a
            An arm, in 0..k-1.

        Returns
        -------
        :
            V, of shape (d, d).
        """
        require_arm(a, self.k)
        lower = self.L[a] + np.eye(self.d)
        return (lower * self.D[a]) @ lower.T

    def _multiply_row(self, a: int, i: int, x: Array) -> float:
        """Entry i of z = M x, for arm a."""
        z_i = float(x[i])
        for j in range(i):
            z_i += self.M[a, i, j] * x[j]
        return z_i

    def _predict_all_with_loops(self, x: Array) -> None:
        d, z, by_arm = self.d, self.z, self.by_arm
        estimates, variances = self.estimates, self.widths
        for a in range(self.k):
            estimates[a] = variances[a] = 0.0
        for i in range(d):
            for a in range(self.k):
                z[a] = x[i]
            for j in range(i):
                for a in range(self.k):
                    z[a] += by_arm[i, j, a] * x[j]
            for a in range(self.k):
                estimates[a] += z[a] * by_arm[i, d, a]
                variances[a] += z[a] * z[a] / by_arm[i, d + 1, a]
        for a in range(self.k):
            self.widths[a] = np.sqrt(variances[a])

    def _add_with_arrays(self, a: int, x: Array, reward: float) -> None:
        """Factorise D + z zᵀ, where z = M x, and multiply the factors into M and c.

        With g = z / D and s[i] = 1 + the sum of g[j] z[j] over j < i:

        - D[i] is multiplied by s[i + 1] / s[i];
        - row i of M loses z[i] / s[i] times the sum of g[j] M[j] over j < i;
        - c[i] becomes (s[i] c[i] + g[i] e[i]) / s[i + 1], where the residual e[i] is
          `reward` minus the sum of z[j] c[j] over j < i.
        """
        z = self.M[a] @ x
        g = z / self.D[a]
        s = np.zeros(self.d + 1)
        s[1:] = (g * z).cumsum()
        s += 1
        residuals = np.full(self.d, reward)
        residuals[1:] -= (z * self.c[a]).cumsum()[:-1]
        row_sums = g[:, None] * self.M[a]
        previous = row_sums[0]
        for row in row_sums[1:]:
            row += previous
            previous = row
        self.M[a, 1:] -= (z / s[:-1])[1:, None] * row_sums[:-1]
        self.c[a] = s[:-1] / s[1:] * self.c[a] + g / s[1:] * residuals
        self.D[a] *= s[1:] / s[:-1]

    def _add_with_loops(self, a: int, x: Array, reward: float) -> None:
        """The update of `_add_with_arrays`, one entry at a time."""
        s, residual = 1.0, reward
        for i in range(self.d):
            z_i = self._multiply_row(a, i, x)
            g = z_i / self.D[a, i]
            next_s = s + g * z_i
            gain = z_i / s
            for j in range(i):
                entry = self.M[a, i, j]
                self.M[a, i, j] -= gain * self.row_sum[j]
                self.by_arm[i, j, a] = self.M[a, i, j]
                self.row_sum[j] += g * entry
            self.row_sum[i] = g
            entry = self.c[a, i]
            self.c[a, i] = s / next_s * entry + g / next_s * residual
            residual -= z_i * entry
            self.D[a, i] += gain * z_i
            self.by_arm[i, self.d, a] = self.c[a, i]
            self.by_arm[i, self.d + 1, a] = self.D[a, i]
            s = next_s


def require_context(context: Array, d: int) -> None:
    """Raise unless `context` holds `d` finite numbers."""
    if context.ndim != 1 or len(context) != d:
        raise ValueError(f"context must hold {d} numbers, not {context}")
    is_long = d > MAX_LOOP_DIMENSION and isinstance(context[0], float)
    if is_long and np.abs(context).max() <= MAX_FEATURE:
        return
    for i in range(d):
        if not isinstance(context[i], REAL_TYPES):
            raise TypeError(f"context must hold numbers, not {context}")
        if not abs(float(context[i])) <= MAX_FEATURE:
            raise ValueError(f"context must be finite and within ±1e100, not {context}")

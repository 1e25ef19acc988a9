"""Every compiled operation gives Python's value and type, bit for bit."""

# ruff: noqa: E501

import re
from collections import deque
from functools import cache
from textwrap import indent
from types import SimpleNamespace

import numpy as np
import pytest

from banditbook.compiler import image
from banditbook.compiler.frontend.registry import IMPLEMENTATIONS, PRIMITIVES
from tests.compiler.differential import compare_calls, load_module

# One case for each line: an expression, or statements and then an expression. Each case
# after a `;;` must raise.
CASES = {
    "scalars": """
        i + j, i - x, i * j, x / j, i / j, -i, +yes, ~i, abs(-x), abs(j), -y
        i // j, i % j, -i // j, -i % j, x // y, x % y, -x % y, i // x, divmod(i, j)
        i**2, x**2, 2**i, 2**-i, x**y, x**-1, pow(i, 3), N[0] ** 2, Q[0] ** 0.5
        i & j, i | yes, i ^ j, yes & yes, i << 3, -i >> 1, M[0] & yes, ~M[0]
        yes + yes, M[0] + M[1], M[0] * yes, M[0] + 1, yes * x, M[0] / M[0]
        i < x, i == x, x != y, 0 < x <= i, N[0] >= j, not x, yes is True, none is None
        u + 1, u * j, u / 2, u // 2, -u, u**2, u < x, abs(u), u + N[0], int(u), type(u) is int
        x or i, i and y, 0 or x, none or i, x if yes else i, none == i, none != none
        int(x), float(i), bool(x), round(x), round(Q[0]), round(x, 2), round(i), float("-inf")
        min(i, x), max(i, x), max(i, j, 0), min(Q[0], 1), max((x, i), (y, j))
        isinstance(u, int), isinstance(Q[0], float), isinstance(N[0], int), callable(x)
        np.float64(i), np.int64(x), np.bool_(x), Q[0].item(), np.isscalar(x), np.ndim(x)
        mode == "a", mode != "b", mode in ("b", "c"), "b" if yes else mode
        int(narrow[1]) * 1000, float(single[0]), narrow.astype(float)
        1 / Q[0], Q[0] / 0, N[1] / N[0] ;; 1 / (i - i) ;; N[0] ** -1 ;; M[0] - M[1]
    """,
    "math": """
        math.sqrt(x), math.log(x), math.log(i, 2), math.log2(x), math.log10(x), math.log1p(x)
        math.exp(x), math.expm1(x), math.sin(x), math.cos(x), math.tan(x), math.tanh(x)
        math.sinh(x), math.cosh(x), math.atan(x), math.asin(p), math.acos(p), math.fabs(y)
        math.erf(x), math.erfc(x), math.floor(y), math.ceil(y), math.floor(i), math.pow(x, i)
        math.isfinite(x), math.isinf(x), math.isnan(x), math.isclose(x, y), math.pi
        math.isqrt(i), math.comb(i, 2), math.factorial(i)
        round(math.lgamma(x), 6), round(math.gamma(x), 6), round(math.hypot(x, y), 6)
        math.e ;; math.log(y - y) ;; math.sqrt(-x) ;; math.exp(1000 * i) ;; int(math.inf * x)
    """,
    "lists": """
        L[0], L[-1], L[1:3], L[::-1], len(L), L + L, [0] * i, 2 * L, list(range(j, i, 2))
        sum(L), sum(Q), sum(N), sum(v * 0.1 for v in range(10)), sum(rows), sum([Q[0], x, i])
        max(L), min(Q), max(N), max(range(4), key=lambda a: Q[a]), min([], default=i)
        any(v > 1 for v in L), all(L), next((a for a in range(4) if M[a]), -1)
        2 in L, x not in L, 1 in N, L.index(max(L)), L.count(2), (1, 2).index(2)
        sorted(L), sorted(range(4), key=lambda a: N[a], reverse=True), sorted(zip(N, Q))
        L.append(x); L.extend(L); L.insert(-2, 7); L += [i]; L.pop(), L.pop(1), L.copy()
        L.remove(2); L.reverse(); L[0] += 0.5; L.sort(); tuple(L)[0]
        del L[j]; del D[-1]; max(range(3), key=Q.__getitem__), L.__getitem__(-1)
        L.clear(); bool(L) ;; L[i + 9] ;; L.index(99)
        D.append(x); D.append(i); D.appendleft(y); D.extend(L); D.popleft(), D.pop(), D.maxlen
        D.remove(D[0]); D.reverse(); D.count(1), D.index(D[-1]), deque(L, maxlen=2), D.clear()
        [(a, v) for a, v in enumerate(L, 1) if v], [a * b for a in L for b in N], [*L, i]
        list(zip(L, reversed(Q))), [[0] * 2 for _ in range(2)], list(map(abs, L))
        a, b = L[:2]; (a, b), c = (b, a), i; (a, b, c) + (x,), (a, b) < (b, a), (a, b, c)[j % 3]
        edges = [0]; edges += [edges[-1] + x]; edges, np.array(edges), np.array(L[:1])
    """,
    "indexing": """
        Q[-1], Q[1:], Q[::-2], Q[j:i], A[1], A[:, 2], A[1, -1], A[1:, :2], A.T, A[:, None, 0]
        Q[M], Q[[2, 0]], A[N % 3, 1], A[:, N % 4], A[A > 0], A[[0, 1], [1, 2]], Q[N[0] % 4]
        Q[1:] = Q[:-1]; N[:] = 2.7; A[0] = Q; A[:, 0] = i; M[1] = x; Q[0] += 1; None
        Q[M] = 0; N[[0, 0, 1]] += 1; A[A < 0] *= 2; Q[:2] = [i, x]; N[N % 4] = N; None
        Q[1:] += Q[:-1]; A -= Q; A /= 2; N *= 2; M |= N > 1; Q **= 2; None
        view = A[1]; view[0] = 9; other = Q; other *= 2; view, other
        Q.shape, A.ndim, A.size, len(A), np.shape(L), np.size(Q), Q.dtype == float
        A.reshape(2, -1), np.reshape(Q, (2, 2)), A[:, 0].reshape(-1, 1), A.ravel(), A.T.flatten()
        np.ravel(Q), A.transpose(), np.transpose(A), A.item(5), A.tolist(), Q.fill(i)
        Q[3] ;; Q[4] ;; A[0, i + 4] ;; Q[M[1:]] ;; Q[:2] = Q; None ;; N += Q; None ;; bool(Q)
    """,
    "creation": """
        np.zeros(i), np.ones((2, 3), dtype=int), np.full(2, x), np.full(2, u), np.empty(0)
        mixed = np.full(3, u); mixed[0] = x; mixed[1] = -0.5; mixed, mixed * N[:3]
        np.zeros_like(N), np.ones_like(Q), np.full_like(N, x), np.empty_like(Q).shape
        np.eye(3), np.identity(2), np.arange(i), np.arange(j, i, 2), np.arange(0, x, 0.3)
        np.array([i, x]), np.array([yes]), np.array(rows), np.array([[i, j], [1, 2]], float)
        np.asarray(Q), np.asarray(N, dtype=float), Q.copy(), np.copy(A), Q.astype(int)
        np.linspace(0, x, 4), np.diag(Q), np.diag(A), np.diagonal(A), A.diagonal(), np.roll(Q, j)
        np.concatenate([Q, Q]), np.concatenate((N, [x])), np.append(N, x), np.stack(rows)
        np.vstack([A, A]), np.vstack((Q, N)), np.tile(Q, 2), np.repeat(N, i), np.fill_diagonal(A, x)
        np.delete(Q, j % 4) ;; np.zeros(-i) ;; np.array([Q, Q[1:]])
    """,
    "elementwise": """
        Q + N, N - 1, 2 * Q, N / 2, N // 2, N % 3, -Q, abs(Q), Q > 0, A * Q, Q[:, None] - Q
        M + M, M * M, ~M, M & (N > 1), 0.5 * (M + M), M * 2, N * u, Q + L, N != 2
        Q**2, N**2, abs(Q) ** 0.5, Q**-1, abs(Q) ** 1.5, 2.0**N, np.power(x, Q)
        np.exp(Q), np.log(N), np.sqrt(x), np.log1p(Q), np.expm1(Q), np.log2(i), np.log10(Q)
        np.sin(Q), np.cos(Q), np.tan(Q), np.tanh(Q), np.sinh(Q), np.cosh(Q), np.arctan(Q)
        np.exp2(Q), np.floor(Q), np.ceil(N), np.rint(Q), np.fabs(Q), np.sign(Q), np.sign(N)
        np.abs(N), np.square(Q), np.negative(i), np.isnan(Q), np.isinf(x), np.isfinite(Q)
        np.logical_and(M, N), np.logical_or(M, 0), np.logical_not(Q), np.logaddexp(Q, x)
        np.add(i, j), np.subtract(Q, 1), np.multiply(L, 2), np.divide(i, 0), np.mod(N, 2)
        np.maximum(Q, 0), np.minimum(N, x), np.clip(N, 0.5, 2), np.clip(x, None, 1), Q.clip(0)
        np.where(M, N, x), np.where(M), np.isclose(Q, x), np.allclose(Q, Q), np.nan_to_num(Q)
        np.divide(Q, N, out=np.zeros(4), where=N > 1), np.array_equal(Q, N), np.finfo(float).eps
        np.round(Q, 1), Q.round() ;; N**-1 ;; Q + A[:, 0] ;; M - M
    """,
    "reductions": """
        Q.sum(), N.sum(), M.sum(), np.sum(L), long.sum(), long[:19].sum(), np.prod(Q), N.prod()
        A.sum(axis=0), A.sum(1, keepdims=True), A.mean(), A.mean(axis=0), np.mean(L), N.mean()
        Q.var(), np.var(L), np.std(Q, ddof=1), A.std(axis=1), np.median(Q), np.quantile(Q, p)
        Q.max(), np.min(N), A.max(axis=1), np.amax(L), np.amin(A, 0), np.max(x), A.min()
        Q.argmax(), np.argmin(Q), N.argmin(), np.argmax(M), A.argmax(axis=0), long.argmax()
        M.any(), np.all(N), np.any(A > 0, axis=1), M.all(), np.count_nonzero(Q == Q[1])
        np.count_nonzero(N), np.cumsum(M), Q.cumsum(), A.cumsum(axis=0), np.diff(Q)
        np.flatnonzero(M), np.nonzero(A > 0), N.nonzero(), np.bincount(N, minlength=9)
        np.sort(Q), np.sort(A, axis=0), np.argsort(N), np.argsort(-np.round(long)), np.unique(N)
        N.argsort(kind="stable"), Q.sort(), np.searchsorted(np.sort(N), 2, side="right")
        np.argwhere(M), np.average(Q, weights=P), np.percentile(Q, 90), np.argsort(A, axis=0)
        np.cumsum(N).searchsorted(Q), np.searchsorted(Q, 0.3) ;; Q[:0].max() ;; Q[:0].argmin()
    """,
    "linear algebra": """
        Q @ Q, A @ Q, A[:, 0] @ A, A @ A.T, A.T @ A[:, :2], N @ N, A @ N, np.matmul(V, V)
        np.dot(Q, Q), A.dot(Q), np.dot(x, Q), np.outer(Q, N), np.trace(V), V.trace()
        np.linalg.inv(V), np.linalg.solve(V, Q), np.linalg.solve(V, A.T), np.linalg.cholesky(V)
        np.linalg.det(V), np.linalg.slogdet(V), np.linalg.norm(Q), np.linalg.norm(A, axis=1)
        np.einsum("i,j,j->i", N, N, N), np.einsum("i,i", N, N), np.inner(Q, Q), np.linalg.norm(Q, 2)
        V @ Q ;; np.linalg.inv(0 * V) ;; np.linalg.cholesky(-V) ;; A @ A
    """,
    "distributions": """
        rng.random(), rng.random((2, 2)), rng.standard_normal(300), rng.normal(Q, x), rng.normal()
        rng.uniform(y, i), rng.exponential(x), rng.standard_exponential(2), rng.lognormal()
        rng.beta(0.04, 0.96), rng.beta(N + 1, 1, size=(2, 4)), rng.gamma(p, x), rng.gamma(i)
        rng.standard_gamma(N), rng.standard_t(i), rng.chisquare(x), rng.standard_cauchy()
        rng.pareto(x), rng.weibull(x), rng.gumbel(size=2), rng.laplace(), rng.logistic(x, 2)
        rng.binomial(100, 0.5), rng.binomial(N, p), rng.poisson(30 * x), rng.geometric(p)
        rng.integers(i), rng.integers(j, i, size=3), rng.integers(2**40), rng.integers(1, size=2, dtype=int)
        rng.choice(i), rng.choice(L), rng.choice(4, p=P), rng.choice(Q, size=3, p=P)
        rng.choice(9, 4, replace=False), rng.permutation(i), rng.shuffle(Q), rng.shuffle(L)
        rng.dirichlet(N + 1), rng.dirichlet(P / 10), rng.multinomial(i, P)
        rng.multivariate_normal(Q, V), rng.multivariate_normal(Q, V, method="cholesky")
        rng.choice(4, 3, replace=False, p=P), rng.dirichlet(P, 2), rng.multivariate_normal(Q, V, 3)
        rng.normal(scale=rng.random(), loc=rng.random())
        rng.beta(1, x) ;; rng.beta(0, x) ;; rng.normal(0, -x) ;; rng.integers(0) ;; rng.choice(4, p=2 * P)
    """,
    "scipy": """
        special.expit(Q), special.logit(p), special.log_expit(x), special.gammaln(N + 1)
        special.gamma(x), special.psi(x), special.beta(x, i), special.betaln(N + 1, x)
        special.betainc(x, i, P), special.betaincinv(N + 1, x, p), special.erf(Q), special.erfc(x)
        special.erfinv(p), special.erfcinv(p), special.ndtr(Q), special.ndtri(p)
        special.log_ndtr(x), special.xlogy(N, p), special.xlog1py(x, p), special.entr(P)
        special.rel_entr(P, p), special.kl_div(p, P), special.gammainc(x, i)
        special.gammaincc(x, i), special.gammaincinv(x, p), special.stdtr(i, x)
        special.stdtrit(i, p), special.softmax(Q), special.softmax(A, axis=1)
        special.log_softmax(Q), np.round(special.logsumexp(Q), 9), np.round(special.logsumexp(A, axis=0), 9)
        stats.beta.ppf(p, N + 1, x), stats.beta.cdf(p, x, i), stats.norm.ppf(p, x, 2)
        stats.norm.cdf(Q), stats.norm.pdf(x, scale=2)
    """,
}


# The other groups are slow, and call only NumPy and SciPy.
GROUP_MARKS = {
    "math": (),
    "scalars": (pytest.mark.slow, pytest.mark.version_dependent),
    "lists": (pytest.mark.slow, pytest.mark.version_dependent),
}


def make_state(seed):
    """Seed 0 gives ordinary values. The others bring ties, zeros, infinities and NaN."""
    rng = np.random.default_rng(seed)
    floats = [0.0, -1.0, 2.0, 0.5, 1e300, np.inf, -np.inf, np.nan]
    state = SimpleNamespace(i=5, j=2, x=1.37, y=-0.6, p=0.3, yes=True, none=None)
    state.Q, state.N = rng.normal(size=4), np.array([3, 1, 2, 1])
    state.L, state.D, state.mode = [3, 2, 0.5, 2], deque([1, 2.5], maxlen=3), "a"
    if seed:
        state.i, state.j = rng.integers(-3, 8, 2).tolist()
        state.x, state.y = rng.choice(floats, 2).tolist()
        state.Q[rng.integers(4, size=2)] = rng.choice(floats)
        state.N = rng.integers(0, 3, 4)
    state.M, state.P = state.N > 1, np.array([0.1, 0.2, 0.3, 0.4])
    state.A, state.long = rng.normal(size=(3, 4)), rng.normal(size=300)
    state.V, state.rows = state.A.T @ state.A + np.eye(4), list(rng.normal(size=(2, 3)))
    state.narrow, state.single = (
        np.array([1, 300], np.int16),
        np.array([0.1], np.float32),
    )
    state.rng, state.u = rng, [3, 2.5][seed % 2]
    return state


def split_cases(group):
    return [case.strip() for case in re.split("\n|;;", CASES[group].strip())]


@cache
def load_group(group):
    """One function for a whole group, since each kernel takes a while to compile."""
    lines = ["from scipy import special, stats"] * (group == "scipy")
    lines += [
        "def evaluate(state, case):",
        "    if case < 0: state.u = 0.5 if case < -1 else 0",
    ]
    for index, case in enumerate(split_cases(group)):
        names = sorted(set(re.findall(r"\w+", case)) & vars(make_state(0)).keys())
        *statements, result = case.split("; ")
        body = [f"{name} = state.{name}" for name in names] + statements
        body += [f"state.result{index} = {result}", "return"]
        lines += [f"    if case == {index}:", indent("\n".join(body), " " * 8)]
    return load_module("\n".join(lines)).evaluate


@pytest.mark.parametrize(
    ("group", "index"),
    [
        pytest.param(
            group,
            index,
            id=f"{group}: {case[:50]}",
            marks=GROUP_MARKS.get(group, pytest.mark.slow),
        )
        for group in CASES
        for index, case in enumerate(split_cases(group))
    ],
)
def test_operation_matches_python(group, index, monkeypatch):
    if group != "reductions":  # only they have code of their own for constant sizes
        monkeypatch.setattr(image, "MAX_SPECIALIZED_SIZE", -1)
    outcomes = [
        compare_calls(load_group(group), lambda seed=seed: [make_state(seed), index])
        for seed in range(8)
    ]
    is_error_case = split_cases(group)[index] in re.findall(
        r"(?<=;; ).*?(?= ;;|\n)", CASES[group]
    )
    assert outcomes[0] == ("raised" if is_error_case else "agreed")


def test_cases_name_every_compiled_function():
    load_group("scipy")
    names = set(re.findall(r"\w+", "".join(CASES.values())))
    modules = "numpy", "math", "scipy", "builtins", "None"
    compiled = {
        target.__name__
        for target in [*IMPLEMENTATIONS, *PRIMITIVES]
        if hasattr(target, "__name__")
        and str(getattr(target, "__module__", None)).startswith(modules)
    }
    tested_elsewhere = {"__init__", "getattr", "hasattr"}
    assert compiled - names <= tested_elsewhere | {"absolute", "remainder", "bool"}

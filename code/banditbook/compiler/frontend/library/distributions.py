"""The methods of `np.random.Generator`, which match NumPy draw for draw.

Most call NumPy's own C functions. The commonest are inlined, for speed.
"""

# mypy: allow-untyped-defs

import math
import operator

import numpy as np
from numpy.random import Generator

from banditbook.compiler.frontend.array_primitives import map_elements, tabulate
from banditbook.compiler.frontend.library.linear_algebra import factor_covariance
from banditbook.compiler.frontend.library.reductions import require_vector
from banditbook.compiler.frontend.native_primitives import (
    advance_stream,
    call_native,
    is_stream,
    peek_bits,
)
from banditbook.compiler.frontend.primitives import refuse, require, to_numpy
from banditbook.compiler.frontend.registry import implements

INVALID = "a parameter of a distribution is out of range"
BINOMIAL_STATE_WORDS = 20  # enough for NumPy's `binomial_t`


def measure_ziggurat():
    """The width of each layer of NumPy's normal sampler, and its safe magnitudes.

    64 random bits hold a layer (8), a sign (1) and a magnitude (52). The draw is
    magnitude * width if that lies within the next narrower layer.
    """
    bits, widths = np.random.SFC64(0), np.zeros(256)
    state = bits.state
    for layer in range(256):
        state["state"]["state"][:] = layer | 1 << 9, 0, 0, 0  # the next output
        bits.state = state
        widths[layer] = Generator(bits).standard_normal()
    limits = np.roll(widths, 1) / widths * (2**52 - 2**20)
    limits[1] = 0  # the narrowest layer
    return widths, limits.astype(int)


LAYER_WIDTHS, LAYER_LIMITS = measure_ziggurat()


def draw_uniform(rng):
    if not is_stream(rng):
        return call_native("random.standard_uniform", float, rng)
    bits = peek_bits(rng, 11, 53)
    advance_stream(rng)
    return bits * 2.0**-53


def draw_normal(rng):
    if is_stream(rng):
        layer, magnitude = peek_bits(rng, 0, 8), peek_bits(rng, 9, 52)
        if magnitude < LAYER_LIMITS[layer]:
            value = magnitude * float(LAYER_WIDTHS[layer])
            value = -value if peek_bits(rng, 8, 1) else value
            advance_stream(rng)
            return value
    return call_native("random.standard_normal", float, rng)


def draw_gamma(rng, shape):
    """Marsaglia and Tsang's method, as NumPy applies it to a shape above 1.

    NumPy needs logarithms for one draw in twelve. The first test here accepts only
    what they would, and nearly all of it: with y = scale * x, the log of the acceptance
    probability is 3 offset (ln(1 + y) - y + y²/2 - y³/3), and Taylor's remainder puts
    that above -0.75 offset y⁴ / min(1 + y, 1). The 1e-12 exceeds any rounding error.
    """
    if not (is_stream(rng) and shape > 1):
        return call_native("random.standard_gamma", float, rng, shape)
    offset = shape - 1 / 3
    scale = float(1 / np.sqrt(9 * offset))
    while True:
        x = draw_normal(rng)
        y = scale * x
        root = 1 + y
        if root > 0:
            v, u = root * root * root, draw_uniform(rng)
            if (1 - u) * min(root, 1.0) > offset * (0.75 * (y * y) * (y * y) + 1e-12):
                return offset * v
            if u < 1 - 0.0331 * (x * x) * (x * x):
                return offset * v
            log_u, log_v = call_native("log", float, u), call_native("log", float, v)
            if log_u < 0.5 * x * x + offset * (1 - v + log_v):
                return offset * v


def draw_beta(rng, a, b):
    require((a > 0) & (b > 0), INVALID)
    if a <= 1 and b <= 1:
        return call_native("random.beta", float, rng, a, b)
    first = draw_gamma(rng, a)
    return float(to_numpy(first) / (first + draw_gamma(rng, b)))


def draw_below(rng, count):
    return call_native("random.bounded_uint64", int, rng, 0, count - 1, 0, 0)


def sample(function, size, *parameters):
    """One draw, or an array of them, with the parameters converted to floats."""
    if len(parameters) == 1:
        return map_elements(lambda a: function(float(a)), *parameters, shape=size)
    return map_elements(
        lambda a, b: function(float(a), float(b)), *parameters, shape=size
    )


def require_scale(scale):
    """NumPy refuses even -0.0."""
    require(
        call_native("copysign", float, 1.0, scale) > 0 and scale < math.inf, INVALID
    )
    return scale


def require_positive(parameter):
    require(0 < parameter < math.inf, INVALID)
    return parameter


@implements(Generator.random)
def sample_random(rng, size=None):
    return map_elements(lambda: draw_uniform(rng), shape=size)


@implements(Generator.standard_normal)
def sample_standard_normal(rng, size=None):
    return map_elements(lambda: draw_normal(rng), shape=size)


@implements(Generator.standard_exponential)
def sample_standard_exponential(rng, size=None):
    return rng.exponential(1.0, size)


@implements(Generator.standard_cauchy)
def sample_standard_cauchy(rng, size=None):
    return map_elements(
        lambda: call_native("random.standard_cauchy", float, rng), shape=size
    )


@implements(Generator.uniform)
def sample_uniform(rng, low=0.0, high=1.0, size=None):
    return sample(
        lambda a, b: a + require_scale(b - a) * draw_uniform(rng), size, low, high
    )


@implements(Generator.normal)
def sample_normal(rng, loc=0.0, scale=1.0, size=None):
    def draw(mean, deviation):
        require(not call_native("copysign", float, 1.0, deviation) < 0, INVALID)
        return mean + deviation * draw_normal(rng)

    return sample(draw, size, loc, scale)


@implements(Generator.standard_gamma)
def sample_standard_gamma(rng, shape, size=None):
    return sample(lambda a: draw_gamma(rng, require_scale(a)), size, shape)


@implements(Generator.gamma)
def sample_gamma(rng, shape, scale=1.0, size=None):
    return sample(
        lambda a, b: require_scale(b) * draw_gamma(rng, require_scale(a)),
        size,
        shape,
        scale,
    )


@implements(Generator.beta)
def sample_beta(rng, a, b, size=None):
    return sample(lambda x, y: draw_beta(rng, x, y), size, a, b)


def sample_native(symbol, rng, size, check, parameter):
    return sample(lambda a: call_native(symbol, float, rng, check(a)), size, parameter)


@implements(Generator.exponential)
def sample_exponential(rng, scale=1.0, size=None):
    return sample_native("random.exponential", rng, size, require_scale, scale)


@implements(Generator.standard_t)
def sample_standard_t(rng, df, size=None):
    return sample_native("random.standard_t", rng, size, require_positive, df)


@implements(Generator.chisquare)
def sample_chisquare(rng, df, size=None):
    return sample_native("random.chisquare", rng, size, require_positive, df)


@implements(Generator.pareto)
def sample_pareto(rng, a, size=None):
    return sample_native("random.pareto", rng, size, require_positive, a)


@implements(Generator.weibull)
def sample_weibull(rng, a, size=None):
    return sample_native("random.weibull", rng, size, require_scale, a)


def sample_scaled(symbol, rng, size, loc, scale):
    return sample(
        lambda a, b: call_native(symbol, float, rng, a, require_scale(b)),
        size,
        loc,
        scale,
    )


@implements(Generator.lognormal)
def sample_lognormal(rng, mean=0.0, sigma=1.0, size=None):
    return sample_scaled("random.lognormal", rng, size, mean, sigma)


@implements(Generator.gumbel)
def sample_gumbel(rng, loc=0.0, scale=1.0, size=None):
    return sample_scaled("random.gumbel", rng, size, loc, scale)


@implements(Generator.laplace)
def sample_laplace(rng, loc=0.0, scale=1.0, size=None):
    return sample_scaled("random.laplace", rng, size, loc, scale)


@implements(Generator.logistic)
def sample_logistic(rng, loc=0.0, scale=1.0, size=None):
    return sample_scaled("random.logistic", rng, size, loc, scale)


@implements(Generator.poisson)
def sample_poisson(rng, lam=1.0, size=None):
    def draw(mean):
        require(0 <= mean <= 9.2e18, INVALID)
        return call_native("random.poisson", int, rng, mean)

    return sample(draw, size, lam)


@implements(Generator.geometric)
def sample_geometric(rng, p, size=None):
    def draw(probability):
        require(0 < probability <= 1, INVALID)
        return call_native("random.geometric", int, rng, probability)

    return sample(draw, size, p)


@implements(Generator.binomial)
def sample_binomial(rng, n, p, size=None):
    state = np.zeros(BINOMIAL_STATE_WORDS)

    def draw(count, probability):
        require(count >= 0 and 0 <= probability <= 1, INVALID)
        arguments = float(probability), operator.index(count), state
        return call_native("random.binomial", int, rng, *arguments)

    return map_elements(draw, n, p, shape=size)


@implements(Generator.integers)
def sample_integers(rng, low, high=None, size=None, dtype=np.int64, endpoint=False):
    require(
        dtype is np.int64 or (dtype is int and size is not None), "only int64 is drawn"
    )

    def draw(start, stop):
        count = operator.index(stop) - operator.index(start) + bool(endpoint)
        require(count > 0, INVALID)
        return to_numpy(operator.index(start) + draw_below(rng, count))

    if high is None:
        return map_elements(draw, 0, low, shape=size)
    return map_elements(draw, low, high, shape=size)


@implements(Generator.dirichlet)
def sample_dirichlet(rng, alpha, size=None):
    if size is not None:
        return np.array([sample_dirichlet(rng, alpha) for _ in range(size)])
    alpha = np.array(require_vector(alpha), float)
    draws = np.zeros(len(alpha))
    require(alpha.min() >= 0 and 0 < alpha.max() < math.inf, INVALID)
    if alpha.max() >= 0.1:
        draws[:] = tabulate(len(alpha), lambda i: draw_gamma(rng, float(alpha[i])))
        return draws * (1 / sum(draws))
    # With small parameters NumPy breaks a stick, since the gamma draws may all be 0.
    tails, remainder = np.cumsum(alpha[::-1])[::-1], 1.0
    for i in range(len(alpha) - 1):
        share = call_native("random.beta", float, rng, alpha[i], tails[i + 1])
        draws[i], remainder = remainder * share, remainder * (1 - share)
        if tails[i + 1] == 0:
            break
    draws[-1] = remainder
    return draws


@implements(Generator.multinomial)
def sample_multinomial(rng, n, pvals):
    p = np.array(require_vector(pvals), float)
    require(
        n >= 0 and 0 <= p.min() <= p.max() <= 1 and p[:-1].sum() <= 1 + 5e-13, INVALID
    )
    counts, state = np.zeros(len(p), int), np.zeros(BINOMIAL_STATE_WORDS)
    call_native(
        "random.multinomial", int, rng, operator.index(n), counts, p, len(p), state
    )
    return counts


@implements(Generator.multivariate_normal)
def sample_multivariate_normal(rng, mean, cov, size=None, *, method="svd"):
    require(method == "svd" or method == "cholesky", "this method is not compiled")
    mean = require_vector(mean)
    draws = rng.standard_normal((1 if size is None else size, len(mean)))
    factor = factor_covariance(cov) if method == "svd" else np.linalg.cholesky(cov)
    samples = mean + draws @ factor.T
    return samples[0] if size is None else samples


@implements(Generator.shuffle)
def shuffle_items(rng, x):
    items = x if isinstance(x, list) else require_vector(x)
    require(isinstance(x, list | np.ndarray))
    for i in range(len(items) - 1, 0, -1):
        j = call_native("random.interval", int, rng, i)
        items[i], items[j] = items[j], items[i]


@implements(Generator.permutation)
def sample_permutation(rng, x):
    items = np.arange(operator.index(x)) if np.isscalar(x) else np.array(x)
    rng.shuffle(items)
    return items


def require_probabilities(p, count):
    p = np.asarray(require_vector(p), float)
    require(len(p) == count and p.min() >= 0 and abs(p.sum() - 1) < 1.4e-8, INVALID)
    return p


def sample_weighted(rng, weights, size):
    cumulative = np.cumsum(weights)
    cumulative /= cumulative[-1]

    def draw():
        u, index = draw_uniform(rng), 0
        for bound in cumulative:
            index += bool(bound <= u)
        return index

    return map_elements(draw, shape=size)


def sample_distinct(rng, count, size):
    """Floyd's algorithm and a shuffle, which NumPy uses for up to 10,000 items."""
    require(0 <= size <= count <= 10_000, INVALID)
    indices = np.zeros(size, int)
    for i in range(size):
        index = draw_below(rng, count - size + i + 1)
        indices[i] = count - size + i if index in indices[:i] else index
    for i in range(size - 1, 0, -1):
        j = draw_below(rng, i + 1)
        indices[i], indices[j] = indices[j], indices[i]
    return indices


def sample_distinct_weighted(rng, count, p, size):
    """NumPy draws all that are missing, drops the repeats, and draws again."""
    weights, found = np.array(require_probabilities(p, count), float), 0
    require(0 <= size <= np.count_nonzero(weights), INVALID)
    indices = np.zeros(size, int)
    while found < size:
        for index in sample_weighted(rng, weights, size - found):
            if weights[index] > 0:
                indices[found], weights[index] = index, 0
                found += 1
    return indices


@implements(Generator.choice)
def sample_choice(rng, a, size=None, replace=True, p=None):
    items = None if np.isscalar(a) else require_vector(a)
    count = operator.index(a) if items is None else len(items)
    require(count > 0, INVALID)
    if not replace:
        if size is None:
            refuse("choice with replace=False is compiled with a size")
        if p is None:
            index = sample_distinct(rng, count, operator.index(size))
        else:
            index = sample_distinct_weighted(rng, count, p, operator.index(size))
    elif p is None:
        index = map_elements(lambda: draw_below(rng, count), shape=size)
    else:
        index = sample_weighted(rng, require_probabilities(p, count), size)
    return index if items is None else items[index]

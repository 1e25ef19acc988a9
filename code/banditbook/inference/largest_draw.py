"""The probability that each of k independent draws is the largest.

For draw a it is the integral of its density times the others' distribution functions.
The line is cut into panels on which every density is smooth, and each panel gets a
Gauss-Legendre rule. The distribution functions come from integrating the densities on
the same nodes, so the cost does not grow with the number of observations. Two Beta
draws with small integer parameters have a finite sum instead, which is faster.

Floating-point draws saturate: a Beta draw within 1e-16 of 1 equals 1. Draws beyond
such a limit are tied, and share the win equally, as they do in `random_argmax`.
"""

from collections.abc import Callable

import numpy as np

from banditbook.agents.beta_integrals import build_quadrature_rule
from banditbook.validation import Array

NODES, WEIGHTS, PARTIAL_WEIGHTS = build_quadrature_rule(10, origin=1)  # for each panel
STEPS = np.arange(-8.0, 9.0)  # cut points, in standard deviations
LEFT_TAIL_STEPS = np.where(STEPS < 0, -30 * 3.0 ** (-STEPS - 8), 0)  # -30, -10, ...
RIGHT_TAIL_STEPS = -LEFT_TAIL_STEPS[::-1]
LOG_ODDS_LIMITS = -745.0, 37.0  # beyond these, a Beta draw rounds to 0 or to 1
ASINH_LIMITS = -200.0, 200.0  # near the cap on GaussianThompsonAgent's draws
MASS_TOLERANCE = 1e-3
MAX_EXACT_TOTAL = 1000  # of the parameters of two Beta draws; no term overflows


def compute_normal_win_probabilities(mean: Array, scale: Array) -> Array:
    """Return the probability that each normal draw is the largest."""
    mean, scale = (mean - mean.max())[:, None], scale[:, None]
    log_constant = -np.log(scale * np.sqrt(2 * np.pi))

    def compute_log_density(x: Array) -> Array:
        return log_constant - ((x - mean) / scale) ** 2 / 2

    edges = _merge_cut_points(mean + scale * STEPS, (-np.inf, np.inf))
    return _normalise(_integrate_wins(edges, compute_log_density, 0.0))


def compute_student_win_probabilities(df: Array, centre: Array, scale: Array) -> Array:
    """Return the probability that each Student's t draw is the largest."""
    from scipy.special import betaln, stdtr

    centre = ((centre - centre.max()) / scale.min())[:, None]
    df, scale = df[:, None], (scale / scale.min())[:, None]
    width = scale * np.sqrt(df)
    log_constant = -np.log(width) - betaln(df / 2, 0.5)

    # Integrate over y = asinh(x), in which the heavy tails are short.
    def compute_log_density(y: Array) -> Array:
        squares = ((np.sinh(y) - centre) / width) ** 2
        return log_constant - (df + 1) / 2 * np.log1p(squares) + np.log(np.cosh(y))

    z = np.arange(-10, 11) * 0.7  # normal scores, mapped to approximate t quantiles
    quantiles = np.sign(z) * np.sqrt(np.expm1(z**2 / np.maximum(df, 0.1)))
    edges = _merge_cut_points(np.arcsinh(centre + width * quantiles), ASINH_LIMITS)
    if edges[-1] < ASINH_LIMITS[1]:
        return _normalise(_integrate_wins(edges, compute_log_density, 0.0))
    tail_mass = stdtr(df, np.sinh(ASINH_LIMITS[0]) / scale)
    wins = _integrate_wins(edges, compute_log_density, tail_mass)
    return _normalise(wins + _share_ties(tail_mass, tail_mass))


def compute_beta_win_probabilities(alpha: Array, beta: Array) -> Array:
    """Return the probability that each Beta draw is the largest."""
    from scipy.special import betainc, betaln, expit, log_expit

    if len(alpha) == 2:
        parameters = [*alpha.tolist(), *beta.tolist()]
        if sum(parameters) <= MAX_EXACT_TOTAL and all(x % 1 == 0 for x in parameters):
            return _compare_integer_betas(*parameters)
    alpha, beta = alpha[:, None], beta[:, None]
    log_constant = -betaln(alpha, beta)

    # Integrate over the log-odds y, whose density is finite even if alpha or beta < 1.
    def compute_log_density(y: Array) -> Array:
        return log_constant + alpha * log_expit(y) + beta * log_expit(-y)

    # The density has a nearly normal core, and tails like exp(alpha y), exp(-beta y).
    centre = np.log((alpha + 1) / (beta + 1))
    scale = np.sqrt(1 / (alpha + 1) + 1 / (beta + 1))
    cuts = centre + scale * STEPS + LEFT_TAIL_STEPS / alpha + RIGHT_TAIL_STEPS / beta
    edges = _merge_cut_points(cuts, LOG_ODDS_LIMITS)
    lowest, highest = LOG_ODDS_LIMITS
    if lowest < edges[0] and edges[-1] < highest:
        return _normalise(_integrate_wins(edges, compute_log_density, 0.0))
    bottom_mass = np.exp(log_constant + alpha * lowest) / alpha
    top_mass = betainc(beta, alpha, expit(-highest))
    wins = _integrate_wins(edges, compute_log_density, top_mass)
    return _normalise(wins + _share_ties(bottom_mass, top_mass))


def _compare_integer_betas(a1: float, a2: float, b1: float, b2: float) -> Array:
    """Return the exact win probabilities of Beta(a1, b1) and Beta(a2, b2).

    Beta(a, b) is the law of the ath smallest of a + b - 1 uniform numbers. Pool the
    numbers of both draws, and let h of the smallest a1 + a2 - 1 belong to the first.
    Then h is hypergeometric, and the first draw wins if h < a1.
    """
    h = np.arange(max(a1 - b2, 0), a1 + min(a2, b1))
    # The probability of each h relative to the first, from that of h to h - 1.
    ratios = np.ones(len(h))
    later = h[1:]
    ratios[1:] = (a1 + b1 - later) * (a1 + a2 - later) / (later * (later + b2 - a1))
    weights = ratios.cumprod()
    wins = np.array([weights[h < a1].sum(), weights[h >= a1].sum()])
    return wins / wins.sum()


def _merge_cut_points(cuts: Array, limits: tuple[float, float]) -> Array:
    """Return panel edges, given a row of increasing cut points for each draw.

    Each point is rounded to a power of 2 below its spacing, so draws of similar scale
    share their edges, and the number of panels does not grow with the number of draws.
    """
    gaps = cuts[:, 1:] - cuts[:, :-1]
    resolution = np.ldexp(0.5, np.frexp(np.minimum(gaps[:, 1:], gaps[:, :-1]))[1])
    inner = np.rint(cuts[:, 1:-1] / resolution) * resolution
    # Below the highest of the first cut points, one draw is surely larger.
    start, end = max(cuts[:, 0].max(), limits[0]), min(cuts[:, -1].max(), limits[1])
    inner = inner[(start < inner) & (inner < end)]
    return np.array([start, *sorted(set(inner.tolist())), max(start, end)])


def _integrate_wins(
    edges: Array, compute_log_density: Callable[[Array], Array], top_mass: Array | float
) -> Array:
    """Return each draw's probability of being the largest and within the edges."""
    widths = (edges[1:] - edges[:-1])[:, None]
    points = edges[:-1, None] + widths * NODES
    log_density = np.maximum(compute_log_density(points.ravel()), -300)
    density = widths * np.exp(log_density).reshape(
        -1, *points.shape
    )  # draw, panel, node
    panel_mass = density @ WEIGHTS
    mass_above = panel_mass[:, ::-1].cumsum(axis=1)[:, ::-1] - panel_mass + top_mass
    cdf = np.maximum((1 - mass_above)[..., None] + density @ PARTIAL_WEIGHTS, 1e-20)
    return (density / cdf).reshape(len(cdf), -1) @ (cdf.prod(axis=0) * WEIGHTS).ravel()


def _share_ties(bottom_mass: Array, top_mass: Array) -> Array:
    """Return each draw's probability of winning a tie at the lower or upper limit."""
    # Give each draw at the upper limit a uniform rank, and let the smallest rank win.
    edges = np.append(0, np.exp2(np.arange(-16, 1)))
    widths = np.diff(edges)[:, None]
    beaten = 1 - top_mass * (edges[:-1, None] + widths * NODES).ravel()
    top_share = top_mass * beaten.prod(axis=0) / beaten @ (widths * WEIGHTS).ravel()
    return top_share + bottom_mass.prod() / len(bottom_mass)


def _normalise(wins: Array) -> Array:
    if not abs(wins.sum() - 1) < MASS_TOLERANCE:
        raise ValueError(
            "the posteriors are too concentrated for floating-point integration: "
            f"the propensities add up to {wins.sum():.6g}, not 1"
        )
    return wins / wins.sum()

"""Integrals over independent Beta posteriors that depend on which arm is best.

They are taken over the angle u = arcsin(sqrt(x)). There Beta(α, β) has a density
proportional to sin(u)^(2α - 1) cos(u)^(2β - 1), whose width depends only on α + β.
The nodes follow the posteriors, so neither the error nor the cost grows with the
number of rewards. Every parameter must be at least 1.
"""

import math

import numpy as np
from numpy.polynomial import legendre

from banditbook.agents.information_ratio import compute_gains
from banditbook.validation import Array

SUPPORT_RADIUS = 9.0  # in standard deviations; the mass outside is below 1e-11
PANEL_WIDTH = 3.5  # in standard deviations
NODE_COUNT = 12  # in each panel
MIN_LOG_DENSITY = -70.0  # relative to the mode; a smaller density counts as 0
MIN_CDF = 1e-40
FINE_STEPS = np.linspace(-SUPPORT_RADIUS, SUPPORT_RADIUS, 361)
END_DISTANCES = np.geomspace(1e-9, 0.5, 300)  # a log density is steep near either end


def build_quadrature_rule(node_count: int, origin: int) -> tuple[Array, Array, Array]:
    """Return Gauss-Legendre nodes and weights on [0, 1], and a matrix of weights.

    Its columns integrate from `origin`, which is 0 or 1, to each node.
    """
    nodes, weights = legendre.leggauss(node_count)
    interpolants = np.linalg.inv(legendre.legvander(nodes, node_count - 1))
    integrals = legendre.legint(interpolants, lbnd=2 * origin - 1)
    partial_weights = legendre.legval(nodes, integrals)
    return (nodes + 1) / 2, weights / 2, np.ascontiguousarray(partial_weights / 2)


NODES, WEIGHTS, PARTIAL_WEIGHTS = build_quadrature_rule(NODE_COUNT, origin=0)


def compute_beta_regrets_and_gains(
    alpha: Array, beta: Array, is_available: np.ndarray
) -> tuple[Array, Array]:
    """Return each arm's expected regret, and its information gain about the best.

    An arm that is not available cannot be best, and has infinite regret and no gain.
    """
    means = np.where(is_available, alpha / (alpha + beta), -np.inf)
    modes, scales = _compute_modes_and_scales(alpha, beta)
    modes = np.where(is_available, modes, -np.inf)
    radii = SUPPORT_RADIUS * scales
    contenders = np.flatnonzero(modes + radii > (modes - radii).max())
    probabilities, covariances = _integrate_best_arm(
        alpha[contenders], beta[contenders]
    )
    gains = np.zeros(len(alpha))
    gains[contenders] = compute_gains(probabilities, means[contenders], covariances)
    # Subtracting the largest mean first keeps a tiny regret of the greedy arm accurate.
    greedy_gaps = means.max() - means
    greedy_regret = 0.0
    for b in range(len(contenders)):
        greedy_regret += covariances[b, b]
        greedy_regret -= probabilities[b] * greedy_gaps[contenders[b]]
    return max(greedy_regret, 0.0) + greedy_gaps, gains


def _integrate_best_arm(alpha: Array, beta: Array) -> tuple[Array, Array]:
    """Return P(b is best), and the covariance of that event with each true value."""
    k = len(alpha)
    edges = _find_panel_edges(alpha, beta)
    panel_count = len(edges) - 1
    widths = (edges[1:] - edges[:-1])[:, None]
    angles = (edges[:-1][:, None] + widths * NODES).ravel()
    weights = (widths * WEIGHTS).ravel()
    sines, cosines = np.sin(angles), np.cos(angles)
    log_densities = _compute_log_densities(alpha, beta, sines, cosines)
    densities = np.exp(np.maximum(log_densities, MIN_LOG_DENSITY))
    densities *= log_densities > MIN_LOG_DENSITY

    panels = densities.reshape(k * panel_count, NODE_COUNT)
    panel_masses = (panels @ WEIGHTS).reshape(k, panel_count) * widths.ravel()
    partial_masses = (panels @ PARTIAL_WEIGHTS).reshape(k, panel_count, NODE_COUNT)
    lower_masses = panel_masses.cumsum(axis=1) - panel_masses
    cdfs = (lower_masses[:, :, None] + partial_masses * widths).reshape(k, len(angles))
    cdfs = np.maximum(cdfs, MIN_CDF)
    hazards = densities / cdfs
    weights = weights * (cdfs / panel_masses.sum(axis=1)[:, None]).prod(axis=0)

    # By @eq-ids-covariance, one symmetric matrix gives all the covariances.
    overlaps = (hazards * (weights * sines * cosines / 2)) @ hazards.T
    covariances = -overlaps / (alpha + beta)
    for a in range(k):
        covariances[a, a] = 0.0
        covariances[a, a] = -covariances[:, a].sum()
    return hazards @ weights, covariances


def _compute_modes_and_scales(alpha: Array, beta: Array) -> tuple[Array, Array]:
    """Return the mode of each angle's density, and its approximate deviation."""
    modes = np.arctan(np.sqrt((2 * alpha - 1) / (2 * beta - 1)))
    return modes, 0.5 / np.sqrt(alpha + beta - 1)


def _compute_log_densities(
    alpha: Array, beta: Array, sines: Array, cosines: Array
) -> Array:
    """Return a row of log densities for each arm, shifted to be 0 at its mode."""
    sine_powers, cosine_powers = 2 * alpha - 1, 2 * beta - 1
    totals = sine_powers + cosine_powers
    peaks = sine_powers * np.log(sine_powers / totals)
    peaks += cosine_powers * np.log(cosine_powers / totals)
    return (
        sine_powers[:, None] * np.log(sines)
        + cosine_powers[:, None] * np.log(cosines)
        - peaks[:, None] / 2
    )


def _find_panel_edges(alpha: Array, beta: Array) -> Array:
    """Return edges of panels, each sized for the narrowest posterior that it meets."""
    modes, scales = _compute_modes_and_scales(alpha, beta)
    starts, ends = modes - SUPPORT_RADIUS * scales, modes + SUPPORT_RADIUS * scales
    # The maximum of k draws can be sqrt(k) times narrower than any one of them.
    widths = PANEL_WIDTH * scales / math.sqrt(max(1.0, len(alpha) / 10))
    edge, last_edge = max(starts.min(), 0.0), min(ends.max(), math.pi / 2)
    edges = [edge]
    while edge < last_edge:
        next_edge = last_edge
        for a in range(len(alpha)):
            if ends[a] > edge:
                next_edge = min(next_edge, max(edge + widths[a], starts[a]))
        edge = next_edge
        edges.append(edge)
    return np.array(edges)


def compute_log_best_probabilities(alpha: Array, beta: Array) -> Array:
    """Return ln P(a is best) for each arm, even where the probability underflows.

    The grid covers each posterior, and the point at which it would meet the leader's.
    """
    leader = (alpha / (alpha + beta)).argmax()
    modes, scales = _compute_modes_and_scales(
        np.append(alpha, alpha + alpha[leader]), np.append(beta, beta + beta[leader])
    )
    # Rounding to a power of 2 lets posteriors of similar scale share their nodes.
    spacings = np.exp2(np.floor(np.log2(scales / 20)))[:, None]
    points = modes[:, None] + scales[:, None] * FINE_STEPS
    points = np.rint(points / spacings) * spacings
    inner_points = points[(points > 0) & (points < math.pi / 2)]
    angles = np.union1d(inner_points, [END_DISTANCES, math.pi / 2 - END_DISTANCES])
    log_densities = _compute_log_densities(alpha, beta, np.sin(angles), np.cos(angles))
    log_masses = _integrate_log_linear(angles, log_densities)
    log_cdfs = np.logaddexp.accumulate(log_masses, axis=1)
    log_integrands = log_densities[:, 1:] - log_cdfs + log_cdfs.sum(axis=0)
    log_wins = np.logaddexp.reduce(
        _integrate_log_linear(angles[1:], log_integrands), axis=1
    )
    return log_wins - np.logaddexp.reduce(log_wins)


def _integrate_log_linear(points: Array, log_values: Array) -> Array:
    """Return the log of each interval's integral, interpolating `log_values`."""
    drops = np.maximum(np.abs(np.diff(log_values)), 1e-300)
    log_maxima = np.maximum(log_values[:, 1:], log_values[:, :-1])
    return log_maxima + np.log(-np.expm1(-drops) / drops * np.diff(points))

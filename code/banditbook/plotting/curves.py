"""Draws the curves of some results."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from banditbook.plotting.palette import choose_line_styles

if TYPE_CHECKING:
    from matplotlib.axes import Axes

AXIS_LABELS = {
    "regret": "Regret",
    "reward": "Average reward",
    "optimal": "Runs on a best arm",
    "regret_quantiles": "Regret",
}
POINT_COUNT = 1000  # more than a figure can resolve
REGRET_POINT_COUNT = 250  # a cumulative curve is smooth, so it needs fewer
MARKER_COUNT = 5
MAX_LEGEND_ROWS = 8


def draw_curves(
    labels: Sequence[str], results: Sequence[Any], what: str, ax: "Axes | None"
) -> "Axes":
    """Draw a line and a band for each result, as `Results.plot` describes."""
    if what not in AXIS_LABELS:
        raise ValueError(f"what must be one of {', '.join(AXIS_LABELS)}, not {what!r}")
    for label, result in zip(labels, results, strict=True):
        if not hasattr(result, what):
            raise ValueError(
                f"{label!r} stops and recommends, so it has no {what} curve"
            )
        if what == "regret_quantiles" and len(result.quantiles) < 2:
            raise ValueError(
                f"a band needs two quantiles, but {label!r} has {result.quantiles}; "
                "call simulate with, for example, quantiles=[0.1, 0.9]"
            )

    import matplotlib.pyplot as plt
    from matplotlib.ticker import PercentFormatter, StrMethodFormatter

    ax = ax or plt.subplots()[1]
    styles = choose_line_styles([result.class_names for result in results])
    is_regret = what.startswith("regret")
    point_count = REGRET_POINT_COUNT if is_regret else POINT_COUNT
    for index, result in enumerate(results):
        rounds = _choose_rounds(result.steps, point_count)
        mean, low, high = _get_curve(result, what, rounds - 1)
        offset = (index + 0.5) / len(results)
        (line,) = ax.plot(
            rounds,
            mean,
            label=labels[index].replace("$", r"\$"),
            linewidth=1.6 if is_regret else 1.0,
            markersize=6.5,
            markeredgecolor="white",
            markeredgewidth=0.6,
            markevery=_choose_marker_indices(rounds, offset, ax.get_xscale()),
            **styles[index],
        )
        ax.fill_between(
            rounds, low, high, color=line.get_color(), alpha=0.18, linewidth=0
        )
    ax.set(xlabel="Round", ylabel=AXIS_LABELS[what])
    if ax.get_xscale() == "linear":
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    if what == "optimal":
        ax.set_ylim(0, 1.02)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    if any(labels):  # a single unnamed line needs no legend
        ax.legend(ncols=-(-len(labels) // MAX_LEGEND_ROWS))
    return ax


def _choose_rounds(steps: int, point_count: int) -> np.ndarray:
    """Return rounds that are dense on both a linear and a logarithmic axis."""
    grids = [space(1, steps, point_count) for space in (np.linspace, np.geomspace)]
    return np.unique(np.round(grids).astype(int))


def _get_curve(result: Any, what: str, indices: np.ndarray) -> tuple[Any, Any, Any]:
    """Return the mean, and the lower and upper edges of its band."""
    if what == "regret_quantiles":
        rows = result.regret_quantiles[:, indices]
        return result.regret[indices], rows.min(axis=0), rows.max(axis=0)
    mean = getattr(result, what)[indices]
    radius = 2 * getattr(result, f"{what}_se")[indices]
    return mean, mean - radius, mean + radius


def _choose_marker_indices(rounds: np.ndarray, offset: float, scale: str) -> list[int]:
    """Return the points of a line that get markers; `offset` staggers the lines."""
    fractions = (np.arange(MARKER_COUNT) + offset) / MARKER_COUNT
    targets = rounds[-1] ** fractions if scale == "log" else rounds[-1] * fractions
    return np.searchsorted(rounds, targets).tolist()

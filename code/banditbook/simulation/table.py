"""Formats means and standard errors as the table that a `Results` displays."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

MeanAndError = tuple[float, float]
HEADINGS = {
    "final_regret": "Final regret",
    "mean_reward": "Mean reward",
    "final_optimal": "Best arm at end",
    "error_rate": "Error rate",
    "stopping_time": "Stopping time",
    "out_of_steps": "Did not stop",
}
PERCENTAGE_COLUMNS = {"final_optimal", "error_rate", "out_of_steps"}


def format_columns(rows: Sequence[Mapping[str, MeanAndError]]) -> dict[str, list[str]]:
    """Return the cells under each heading, with one number of decimals in a column."""
    columns = {}
    for key, heading in HEADINGS.items():
        scale, unit = (100, "%") if key in PERCENTAGE_COLUMNS else (1, "")
        cells = {
            index: (scale * row[key][0], scale * row[key][1])
            for index, row in enumerate(rows)
            if key in row
        }
        if cells:
            decimals = _choose_decimals(list(cells.values()))
            columns[heading] = [
                _format_cell(*cells[index], decimals) + unit if index in cells else ""
                for index in range(len(rows))
            ]
    return columns


def format_text_table(labels: Sequence[str], columns: Mapping[str, list[str]]) -> str:
    """Align `labels` and `columns` without pandas, which the site's Python lacks."""
    label_width = max(map(len, labels))
    lines = [label.ljust(label_width) for label in ["", *labels]]
    for heading, cells in columns.items():
        width = max(map(len, [heading, *cells]))
        for index, cell in enumerate([heading, *cells]):
            lines[index] += "  " + cell.rjust(width)
    return "\n".join(lines)


def format_name(name: Any) -> str:
    """Return an agent's name as a label. The parts of a tuple are joined by commas."""
    return ", ".join(map(str, name)) if isinstance(name, tuple) else str(name)


def _choose_decimals(cells: Sequence[MeanAndError]) -> int:
    """Show two digits of the largest standard error and, if near, one of the least."""
    errors = [se for mean, se in cells if 1e-12 * abs(mean) < se < math.inf]
    if errors:
        decimals = 1 - math.floor(math.log10(max(errors)))
        return max(0, decimals, min(-math.floor(math.log10(min(errors))), decimals + 2))
    # With no standard errors, show up to six significant digits of the largest mean.
    means = [mean for mean, _ in cells if math.isfinite(mean)]
    largest = max(map(abs, means), default=0) or 1
    limit = max(0, 5 - math.floor(math.log10(largest)))
    for decimals in range(limit):
        if all(round(mean, decimals) == round(mean, limit) for mean in means):
            return decimals
    return limit


def _format_cell(mean: float, se: float, decimals: int) -> str:
    text = f"{mean:z,.{decimals}f}"
    return text if math.isnan(se) else f"{text} ± {se:,.{decimals}f}"

"""The table that a `Results` displays."""

import math

from banditbook.simulation.table import format_columns, format_text_table


def format_column(key, *cells):
    [column] = format_columns([{key: cell} for cell in cells]).values()
    return column


def test_format_columns_uses_one_number_of_decimals_in_column():
    cells = format_column("final_regret", (1234.56, 12.3), (7.891, 0.42), (0, 0))
    assert cells == ["1,234.6 ± 12.3", "7.9 ± 0.4", "0.0 ± 0.0"]


def test_format_columns_shows_proportions_as_percentages():
    assert format_column("final_optimal", (0.8123, 0.012)) == ["81.2 ± 1.2%"]


def test_format_columns_omits_missing_standard_errors():
    cells = format_column("final_regret", (0.1 + 0.2, math.nan), (12, math.nan))
    assert cells == ["0.3", "12.0"]


def test_format_columns_leaves_inapplicable_cells_empty():
    columns = format_columns([{"final_regret": (5, 1)}, {"error_rate": (0, 0)}])
    assert columns == {"Final regret": ["5.0 ± 1.0", ""], "Error rate": ["", "0 ± 0%"]}


def test_format_text_table_aligns_labels_left_and_cells_right():
    text = format_text_table(["UCB", "ε"], {"Regret": ["5", "10"], "N": ["", "100"]})
    assert text.splitlines() == [
        "     Regret    N",
        "UCB       5     ",
        "ε        10  100",
    ]

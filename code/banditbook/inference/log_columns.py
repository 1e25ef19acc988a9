"""Convert a log's columns to arrays. An invalid entry is named by row and column."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from banditbook.validation import Array

CONSTANT_INDEX = ["(any)"]  # the index of a table that is the same in every context


def read_column(
    frame: pd.DataFrame, name: Hashable, argument: str, allow_missing: bool = False
) -> pd.Series:
    """Return the one column of this name. `argument` names it in error messages."""
    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"a log must be a DataFrame, not {type(frame).__name__}")
    if not isinstance(name, Hashable):
        raise TypeError(
            f"{argument} must be the name of a column of the log, "
            f"not a {type(name).__name__}"
        )
    if list(frame.columns).count(name) != 1:
        raise ValueError(
            f"{argument} must name exactly one column of the log, not {name!r}; "
            f"the columns are {format_labels(frame.columns)}"
        )
    values = frame[name]
    if not allow_missing:
        reject_rows(values, values.array.isna(), f"{argument} must not be missing")
    return values


def reject_rows(values: pd.Series, is_invalid: Any, rule: str) -> None:
    """Raise `ValueError` for the first entry marked invalid, if there is one."""
    rows = np.flatnonzero(is_invalid)
    if not len(rows):
        return
    [(label, value)] = values.iloc[rows[:1]].items()
    shown = f"{value}" if isinstance(value, float) else reprlib.repr(value)
    if not values.index.is_unique:
        label = f"{label} (position {rows[0]})"
    others = f" (one of {len(rows):,} such rows)" if len(rows) > 1 else ""
    raise ValueError(
        f"row {label}, column {values.name!r} holds {shown}{others}: {rule}"
    )


def read_numbers(values: pd.Series, argument: str) -> Array:
    """Return finite floats, with True and False read as 1 and 0."""
    parsed = values
    if values.dtype.kind not in "fiub":
        parsed = pd.to_numeric(values.astype(object), errors="coerce")
    array = parsed.to_numpy(float, na_value=np.nan)
    rule = f"{argument} must be a finite number or a boolean"
    reject_rows(values, ~np.isfinite(array), rule)
    reject_rows(values, abs(array) > 1e50, f"{argument} must be within ±1e50")
    return array


def read_arm_labels(arms: Any, argument: str) -> pd.Index:
    """Return distinct labels of arms, in the given order."""
    if not isinstance(arms, Iterable) or isinstance(arms, set | frozenset):
        raise TypeError(
            f"{argument} must be a list of labels, not {reprlib.repr(arms)}"
        )
    labels = pd.Index(list(arms), tupleize_cols=False)
    if labels.empty or labels.has_duplicates:
        raise ValueError(
            f"{argument} must name each arm once, not {format_labels(labels)}"
        )
    return labels


def find_arm_indices(labels: pd.Index | pd.Series, arms: pd.Index) -> np.ndarray:
    """Return each label's index in `arms`, or -1. As in a dict, True matches 1."""
    index_of = {arm: index for index, arm in enumerate(arms.tolist())}
    codes, distinct = labels.array.factorize(use_na_sentinel=False)
    return np.array([index_of.get(label, -1) for label in distinct], int)[codes]


def read_arm_indices(values: pd.Series, arms: pd.Index) -> np.ndarray:
    """Return each entry's index in `arms`, and reject an entry that has none."""
    indices = find_arm_indices(values, arms)
    if (indices < 0).any():
        rule = (
            f"this is not one of the arms {format_labels(arms)} "
            "(if it is an arm, pass the full list as arms=)"
        )
        reject_rows(values, indices < 0, rule)
    return indices


def align_rows(labelled: Any, index: pd.Index, argument: str) -> Any:
    """Return the rows of a Series or DataFrame with these labels, in this order."""
    if labelled.index.equals(index):
        return labelled
    if not (labelled.index.is_unique and index.is_unique):
        raise ValueError(
            f"{argument} cannot be matched to the log by label, because an index "
            "repeats labels; give it the same index as the log"
        )
    positions = labelled.index.get_indexer(index)
    if (positions < 0).any():
        raise ValueError(
            f"{argument} is matched to the log by its index, but has no row labelled "
            f"{format_labels(index[positions < 0])}"
        )
    return labelled.iloc[positions].set_axis(index)


def read_arm_table(
    table: Any, index: pd.Index, argument: str, arms: pd.Index | None
) -> pd.DataFrame:
    """Return floats with a column for each arm, and either these rows or just one.

    The columns of an array stand for `arms`, or else for 0, 1, 2, ...
    """
    if isinstance(table, Mapping | pd.Series):
        table = pd.Series(table).to_frame().T.set_axis(CONSTANT_INDEX)
    elif isinstance(table, pd.DataFrame):
        table = align_rows(table, index, argument)
    else:
        array = np.asarray(table)
        k = np.atleast_1d(array).shape[-1] if arms is None else len(arms)
        if array.shape not in ((k,), (len(index), k)) or np.ma.is_masked(table):
            raise ValueError(
                f"{argument} must be a dict from arms to numbers, or a table with "
                f"{len(index):,} rows, a column for each arm and no masked entry, "
                f"not {reprlib.repr(table)}"
            )
        row_labels = index if array.ndim == 2 else CONSTANT_INDEX
        table = pd.DataFrame(np.atleast_2d(array), row_labels, arms)
    labels = read_arm_labels(table.columns, argument)
    if arms is not None and (is_unknown := find_arm_indices(labels, arms) < 0).any():
        raise ValueError(
            f"{argument} names {format_labels(labels[is_unknown])}, "
            f"but the arms are {format_labels(arms)}"
        )
    description = f"each entry of {argument}"
    columns = [read_numbers(values, description) for _, values in table.items()]
    return pd.DataFrame(np.array(columns).T, table.index, labels, copy=False)


def arrange_columns(table: pd.DataFrame, arms: pd.Index) -> Array:
    """Return the table's values in the order of `arms`, with 0 for an absent arm."""
    positions = find_arm_indices(arms, table.columns)
    values = table.to_numpy(float)[:, positions]
    values[:, positions < 0] = 0.0
    return values


def format_labels(labels: pd.Index) -> str:
    """Return the first few labels as a list, for an error message."""
    shown = ", ".join(map(repr, labels[:12].tolist()))
    return f"[{shown}, ...]" if len(labels) > 12 else f"[{shown}]"

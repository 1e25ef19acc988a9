"""Accumulates the results of a chunk of runs, and merges the chunks in order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from threading import Condition
from typing import Any

import numpy as np

from banditbook.simulation.progress import CancelledError
from banditbook.simulation.run import (
    OPTIMAL,
    REGRET,
    REGRET_SQUARES,
    REWARD,
    REWARD_SQUARES,
    WINDOW_ROUNDS,
    create_curves,
)
from banditbook.validation import Array

Column = tuple[str, str]  # ("run", "keep" or "trace"; the name of an attribute)
CACHE_BLOCK_ROWS = 8192


class ResultAccumulator:
    """The curves of consecutive chunks, and columns with a row for each of their runs.

    Each chunk has its own rows of `curves`. A job that is longer than a window has
    only one chunk to an accumulator.
    """

    def __init__(
        self,
        chunks: list[range],
        steps: int,
        has_curves: bool,
        merger: "ResultMerger | None",
    ) -> None:
        self.chunks = chunks
        self.runs = range(chunks[0].start, chunks[-1].stop)
        self.steps = steps
        self.has_curves = has_curves
        self.merger = merger
        self.is_streamed = False
        self.columns: defaultdict[Column, list[Any]] = defaultdict(list)

    @cached_property
    def curves(self) -> Array:
        """The array to pass to `Run.step`."""
        row_count = WINDOW_ROUNDS if self.is_streamed else self.steps * len(self.chunks)
        return create_curves(row_count if self.has_curves else 0)

    def iterate_windows(self, run_count: int) -> Iterator[range]:
        """Yield consecutive ranges of rounds, through which to advance a batch of runs.

        If the batch of `run_count` runs is the whole chunk, each window is merged
        when it has been played, so `curves` needs rows for one window only.
        """
        is_long = self.has_curves and self.steps > WINDOW_ROUNDS
        if not (self.merger and is_long and run_count == len(self.runs)):
            yield range(self.steps)
            return
        self.is_streamed = True
        for start in range(0, self.steps, WINDOW_ROUNDS):
            window = range(start, min(start + WINDOW_ROUNDS, self.steps))
            yield window
            self.merger.merge_window(self.runs, start, self.curves[: len(window)])
            self.curves.fill(0)

    def add_rows(self, column: Column, rows: np.ndarray | list[Any]) -> None:
        """Append the values of the next runs to a column."""
        self.columns[column].append(rows)


class ResultMerger:
    """The results of a whole job. Chunks are merged in the order of their runs."""

    def __init__(self, runs: int, row_count: int) -> None:
        self.runs = runs
        self.curves = create_curves(row_count)
        self.columns: defaultdict[Column, list[Any]] = defaultdict(list)
        self._merged_run_counts: Counter[int] = Counter()  # by first row of a window
        self._is_cancelled = False
        self._condition = Condition()

    def merge_accumulator(self, accumulator: ResultAccumulator) -> None:
        """Merge whatever a finished accumulator has not streamed."""
        if not accumulator.is_streamed:
            chunk_curves = np.split(accumulator.curves, len(accumulator.chunks))
            for chunk, curves in zip(accumulator.chunks, chunk_curves, strict=True):
                for start in range(0, len(curves), WINDOW_ROUNDS):
                    window = slice(start, start + WINDOW_ROUNDS)
                    self.merge_window(chunk, start, curves[window])
        for column, blocks in accumulator.columns.items():
            self.columns[column] += blocks

    def merge_window(self, runs: range, start: int, rows: Array) -> None:
        """Merge one window of a chunk, after waiting for that of all earlier runs."""
        with self._condition:
            while self._merged_run_counts[start] != runs.start:
                if self._is_cancelled:
                    raise CancelledError
                self._condition.wait()
        total = self.curves[start : start + len(rows)]
        for i in range(0, len(rows), CACHE_BLOCK_ROWS):
            block = slice(i, i + CACHE_BLOCK_ROWS)
            _pool_moments(total[block], runs.start, rows[block], len(runs))
        with self._condition:
            self._merged_run_counts[start] = runs.stop
            self._condition.notify_all()

    def cancel_waiters(self) -> None:
        """Make every thread that waits in `merge_window` raise `CancelledError`."""
        with self._condition:
            self._is_cancelled = True
            self._condition.notify_all()

    def pop_columns(self, kind: str) -> dict[str, np.ndarray]:
        """Remove the columns of one kind, and return each as an array, by name."""
        columns = [column for column in self.columns if column[0] == kind]
        return {column[1]: _stack_rows(self.columns.pop(column)) for column in columns}


def _pool_moments(total: Array, total_count: int, rows: Array, count: int) -> None:
    """Pool the means and squared deviations of `count` more runs into `total`."""
    if total_count == 0:
        total[:] = rows
        return
    weight = count / (total_count + count)
    for mean, squares in (REWARD, REWARD_SQUARES), (REGRET, REGRET_SQUARES):
        difference = rows[:, mean] - total[:, mean]
        total[:, mean] += weight * difference
        total[:, squares] += rows[:, squares] + total_count * weight * difference**2
    total[:, OPTIMAL] += rows[:, OPTIMAL]


def _stack_rows(blocks: Sequence[Any]) -> np.ndarray:
    """Return one array with a row for each run; of objects, if their shapes differ."""
    try:
        return np.concatenate(blocks)
    except ValueError:
        return np.fromiter((row for block in blocks for row in block), object)

"""Counts the rounds that a job has played, for a progress bar and for cancellation."""

import sys
import time
from threading import Lock
from typing import Any

BAR_DELAY_SECONDS = 1.0


class CancelledError(Exception):
    """The caller has stopped waiting for this job."""


class Progress:
    """A thread-safe count of rounds, shown as a bar in a terminal or a notebook."""

    def __init__(self, name: str, total_rounds: int) -> None:
        self.name = name
        self.total_rounds = total_rounds
        self.played_rounds = 0
        self.show_time = time.monotonic() + BAR_DELAY_SECONDS
        self.is_visible = _is_stderr_interactive()
        self.is_closed = False
        self.lock = Lock()
        self.bar: Any = None

    def add_rounds(self, round_count: int) -> None:
        """Count rounds. Once closed this raises, which is what stops worker threads."""
        with self.lock:
            if self.is_closed:
                raise CancelledError
            self.played_rounds += round_count
            if self.bar is not None:
                self.bar.update(round_count)
            elif (
                self.is_visible
                and time.monotonic() > self.show_time
                and self.played_rounds < self.total_rounds
            ):
                from tqdm import tqdm

                self.bar = tqdm(
                    desc=self.name,
                    total=self.total_rounds,
                    initial=self.played_rounds,
                    unit=" rounds",
                    unit_scale=True,
                    leave=False,
                )

    def close(self) -> None:
        with self.lock:
            if self.bar is not None and not self.is_closed:
                self.bar.close()
            self.is_closed = True


def _is_stderr_interactive() -> bool:
    """Return whether standard error is a terminal or a notebook, and not a log file."""
    is_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    return is_notebook or (sys.stderr is not None and sys.stderr.isatty())

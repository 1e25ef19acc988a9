"""Starts each job while earlier ones play, and interprets any that is not compiled."""

import sys
from collections import deque
from collections.abc import Mapping
from threading import Lock
from typing import Any

from banditbook.compiler.errors import UnsupportedCodeError
from banditbook.simulation.job import Job
from banditbook.simulation.results import Results, create_result
from banditbook.simulation.workers import Playback, WorkerPool
from banditbook.validation import Array


class Scheduler:
    """Plays the jobs of one call of `simulate`, and finishes them in order."""

    def __init__(
        self, pool: WorkerPool, runs: int, quantiles: Array, compiled: bool | None
    ) -> None:
        self.pool, self.runs, self.quantiles = pool, runs, quantiles
        self.compiled = compiled
        self.results = Results()
        self.started: deque[tuple[Any, Job, Playback]] = deque()
        # NumPy releases the GIL so often that two threads which build runs at once
        # take three times as long as they do in turn.
        self.build_lock = Lock()

    def play_jobs(self, jobs: Mapping[Any, Job]) -> Results:
        for name, job in jobs.items():
            if self.compiled is False:
                self._interpret_job(name, job)
            else:
                self._start_compiled_job(name, job)
        self._finish_jobs()
        return self.results

    def _start_compiled_job(self, name: Any, job: Job) -> None:
        from banditbook.simulation.compiled import CompiledJob

        try:
            play = CompiledJob(job, self.runs, self.build_lock).play
        except UnsupportedCodeError as error:
            failure = error
        else:
            playback = self.pool.start_job(job, play, self.runs, str(name))
            self.started.append((name, job, playback))
            # Unmerged chunks take several times the memory of their job's result.
            self._finish_jobs(should_wait=not playback.futures)
            return
        self._finish_jobs()
        self._interpret_job(name, job, failure)

    def _finish_jobs(self, should_wait: bool = True) -> None:
        """Finish the started jobs in order: all, or those that no thread is playing."""
        while self.started and (should_wait or self.started[0][2].is_played()):
            name, job, playback = self.started.popleft()
            try:
                merger = playback.finish()
            except UnsupportedCodeError as error:
                failure = error
            else:
                self.results[name] = create_result(job, merger, self.quantiles, True)
                continue
            self._interpret_job(name, job, failure)

    def _interpret_job(
        self, name: Any, job: Job, failure: UnsupportedCodeError | None = None
    ) -> None:
        if failure and self.compiled:
            message = f"{job.algorithm} cannot be compiled: {failure}"
            raise ValueError(message) from failure
        if failure:
            print(f"{job.algorithm} runs as plain Python: {failure}.", file=sys.stderr)
        merger = self.pool.start_job(job, None, self.runs, str(name)).finish()
        self.results[name] = create_result(job, merger, self.quantiles, False)

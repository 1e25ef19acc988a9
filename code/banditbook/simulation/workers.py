"""Distributes the runs of jobs among threads, processes or machines."""

import sys
import time
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import cached_property, partial

from banditbook.simulation.accumulator import ResultAccumulator, ResultMerger
from banditbook.simulation.isolation import (
    TRIAL_ROUNDS,
    SharedStateMonitor,
    interpret_isolated_runs,
    require_repeatable_trial,
)
from banditbook.simulation.job import MAX_CHUNK_RUNS, Job, ProgressCallback
from banditbook.simulation.progress import Progress
from banditbook.simulation.run import WINDOW_ROUNDS, create_curves

MIN_SECONDS_FOR_PROCESSES = 2.0  # of interpreting; starting them takes much of that
MIN_RUNS_FOR_PROCESSES = 400_000  # which take some seconds to build
MAX_TRIAL_SECONDS = 0.01
MIN_TASKS_PER_THREAD = 8  # in one call, so that the threads finish at about one time

PlayFunction = Callable[[range, ProgressCallback, ResultMerger], ResultAccumulator]
Accumulators = Generator[ResultAccumulator, None, None]  # one for each chunk, in order


class Playback:
    """A job that has been handed to its workers. Only threads start on it at once."""

    def __init__(self, job: Job, runs: int, name: str) -> None:
        self.progress = Progress(name, runs * job.steps)
        self.merger = ResultMerger(runs, 0 if job.is_identification else job.steps)
        self.futures: deque[Future[ResultAccumulator]] = deque()
        self.accumulators = self._wait_for_futures()

    def is_played(self) -> bool:
        """Return whether its threads have played every run."""
        return all(future.done() for future in reversed(self.futures))

    def finish(self) -> ResultMerger:
        """Wait until every run has been played, and return the merged results."""
        with closing(self):
            for accumulator in self.accumulators:
                self.merger.merge_accumulator(accumulator)
                del accumulator  # frees its curves while the next chunk is played
        return self.merger

    def close(self) -> None:
        """Stop any worker that is still playing."""
        self.progress.close()
        self.merger.cancel_waiters()
        self.accumulators.close()
        wait([future for future in self.futures if not future.cancel()])
        self.futures.clear()

    def _wait_for_futures(self) -> Accumulators:
        while self.futures:
            # Windows cannot interrupt a wait that has no timeout.
            if wait([self.futures[0]], timeout=0.1).done:
                yield self.futures.popleft().result()


class WorkerPool:
    """The workers that the `job_count` jobs of one call of `simulate` share."""

    def __init__(self, workers: int | None, job_count: int) -> None:
        self.workers = 1 if sys.platform == "emscripten" else workers
        self.job_count = job_count
        self.exit_stack = ExitStack()

    @cached_property
    def thread_count(self) -> int:
        from joblib import cpu_count

        return self.workers or cpu_count()

    @cached_property
    def threads(self) -> ThreadPoolExecutor:
        """A plain thread pool, since joblib's adds 10 ms or more to every job."""
        return self.exit_stack.enter_context(ThreadPoolExecutor(self.thread_count))

    def start_job(
        self, job: Job, play_compiled: PlayFunction | None, runs: int, name: str
    ) -> Playback:
        """Have every run played, with `play_compiled` or else in the interpreter."""
        play = play_compiled or partial(interpret_isolated_runs, job)
        playback, is_compiled = Playback(job, runs, name), play_compiled is not None
        arguments = playback.progress.add_rounds, playback.merger
        chunks = job.split_runs(range(runs))
        may_split = self.workers != 1 and len(chunks) > 1
        if may_split and _should_use_processes(job, runs, is_compiled, self.workers):
            playback.accumulators = _play_in_processes(
                play, chunks, self.workers, playback.progress
            )
            return playback
        tasks = self._group_chunks(job, runs) if is_compiled else chunks
        if is_compiled and self.thread_count > 1:  # kernels release the GIL
            threads = self.threads  # first, so that they are joined last
            self.exit_stack.callback(playback.close)
            playback.futures += (threads.submit(play, t, *arguments) for t in tasks)
        else:
            playback.accumulators = (play(task, *arguments) for task in tasks)
        return playback

    def close(self) -> None:
        """Cancel the jobs that have not finished, and wait for their threads."""
        self.exit_stack.close()

    def _group_chunks(self, job: Job, runs: int) -> list[range]:
        """Each load of runs has a fixed cost, so a small job has few tasks.

        It has one for each thread, or fewer if other jobs keep the threads busy.
        """
        if job.chunk_size == MAX_CHUNK_RUNS or job.steps > WINDOW_ROUNDS:
            return job.split_runs(range(runs))
        share = -(-MIN_TASKS_PER_THREAD * self.thread_count // self.job_count)
        task_count = min(share, self.thread_count)
        return job.split_runs(range(runs), -(-runs // (job.chunk_size * task_count)))


def _play_in_processes(
    play: PlayFunction, chunks: list[range], workers: int | None, progress: Progress
) -> Accumulators:
    """Use joblib's processes, or the cluster that the caller has configured."""
    from joblib import Parallel, delayed

    options = {"prefer": "processes", "return_as": "generator", "batch_size": 1}
    with Parallel(workers or -1, **options) as parallel:
        for accumulator in parallel(map(delayed(play), chunks)):
            progress.add_rounds(len(accumulator.runs) * accumulator.steps)
            yield accumulator


def _should_use_processes(
    job: Job, runs: int, is_compiled: bool, workers: int | None
) -> bool:
    if is_compiled:  # threads suffice, unless building the runs is most of the work
        return _is_backend_set() or (job.steps < 500 and runs > MIN_RUNS_FOR_PROCESSES)
    monitor = SharedStateMonitor(job)
    start_time = time.thread_time()
    trial = job.build_single_run()
    curves = create_curves(TRIAL_ROUNDS)
    # An agent's own loop is called once, as it is in `play_trial`.
    stride = TRIAL_ROUNDS if job.has_own_loop else 1
    for t in range(0, min(job.steps, TRIAL_ROUNDS), stride):
        trial.play_until(min(t + stride, job.steps), curves)
        elapsed_seconds = time.thread_time() - start_time
        if trial.stopped or elapsed_seconds > MAX_TRIAL_SECONDS:
            break
    if changes := monitor.find_changes():
        require_repeatable_trial(job, trial, changes)
    if workers or _is_backend_set():
        return True
    # A shared cache or log would be filled in the other processes, and then lost.
    total_seconds = elapsed_seconds * runs * job.steps / trial.t
    return not changes and total_seconds > MIN_SECONDS_FOR_PROCESSES


def _is_backend_set() -> bool:
    """Return whether the caller has chosen a joblib backend, such as Dask."""
    if "joblib" not in sys.modules:
        return False
    from joblib.parallel import LokyBackend, ThreadingBackend, get_active_backend

    return not isinstance(get_active_backend()[0], LokyBackend | ThreadingBackend)

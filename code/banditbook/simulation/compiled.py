"""Plays a job's runs in a compiled kernel."""

import time
from collections.abc import Sequence
from contextlib import nullcontext
from operator import attrgetter
from typing import Any

import numpy as np

from banditbook.compiler.backend.symbols import get_capsule_address, read_word
from banditbook.compiler.errors import DeoptimizationError, UnsupportedCodeError
from banditbook.compiler.frontend import source
from banditbook.compiler.frontend.native_primitives import (
    STREAM_STATE,
    STREAM_WORDS,
    select_streams,
)
from banditbook.compiler.frontend.registry import trusted
from banditbook.compiler.memory import get_address
from banditbook.compiler.program import Call
from banditbook.simulation.accumulator import ResultAccumulator, ResultMerger
from banditbook.simulation.delay_queue import copy_containers
from banditbook.simulation.job import Job, ProgressCallback, ignore_progress
from banditbook.simulation.run import create_curves
from banditbook.simulation.streams import Streams
from banditbook.validation import Array

MAX_BATCH_BYTES = 2**24  # of the runs' own arrays
MAX_HEAP_BYTES = 2**25  # beyond this, the garbage is collected
MAX_HEAP_ROUNDS = 2**20  # in a batch whose lists may grow in every round
TYPICAL_STOPPING_TIME = 5000
STRIDE_SECONDS = 0.05  # short calls keep Ctrl-C prompt
MAX_GROUP_RUNS = 8
MAX_GROUP_BYTES = 2**19  # so that interleaved runs fit in a core's own cache
START, STOP, TRACE_EVERY, TRACE_LENGTH, GROUP_SIZE, CURRENT_RUN = range(6)
TRACE_DTYPES = bool, int, float


@trusted
def play_rounds(
    runs: list, states: np.ndarray, cursor: np.ndarray, curves: Array, traces: tuple
) -> None:
    """The kernel: play the rounds from `cursor[START]` to `cursor[STOP]` of each run.

    A round must wait for the one before, so a few runs take turns and the processor
    overlaps them. Each row of `curves` still receives the runs in order.
    """
    for first in range(0, len(runs), cursor[GROUP_SIZE]):
        group = range(first, min(first + cursor[GROUP_SIZE], len(runs)))
        for t in range(cursor[START], cursor[STOP]):
            for i in group:
                cursor[CURRENT_RUN] = i
                select_streams(states[i])
                runs[i].choose_action()
            is_playing = False
            for i in group:
                cursor[CURRENT_RUN] = i
                select_streams(states[i])
                is_playing |= runs[i].complete_round(curves)
                if traces:
                    record_traces(runs[i], cursor, t + 1, traces)
            if not (is_playing or traces):
                break


def play_own_loops(
    runs: list, states: np.ndarray, cursor: np.ndarray, curves: Array, traces: tuple
) -> None:
    """The kernel for an agent with its own `run` method."""
    steps = int(cursor[STOP])
    stride = int(cursor[TRACE_EVERY]) if traces else steps
    for i in range(len(runs)):
        cursor[CURRENT_RUN] = i
        select_streams(states[i])
        for t in range(0, steps, stride):
            runs[i].play_until(min(t + stride, steps), curves)
            if traces:
                record_traces(runs[i], cursor, min(t + stride, steps), traces)


def record_traces(run: Any, cursor: np.ndarray, t: int, traces: tuple) -> None:
    """Store each traced value as floats, and note the widest dtype that it has had."""
    if t % cursor[TRACE_EVERY] == 0:
        row = cursor[CURRENT_RUN] * cursor[TRACE_LENGTH] + t // cursor[TRACE_EVERY] - 1
        for path, rows, dtype_index in traces:
            value = run
            for name in path:
                value = getattr(value, name)
            assert np.shape(value) == rows.shape[1:]
            rows[row] = value
            sample = value if np.isscalar(value) else np.asarray(value).item(0)
            if isinstance(sample, float):
                dtype_index[0] = 2
            elif not isinstance(sample, bool | np.bool_):
                assert np.max(np.abs(rows[row])) < 2.0**53
                dtype_index[0] = max(dtype_index[0], 1)


class CompiledJob:
    """A job whose kernel is ready, or else UnsupportedCodeError is raised.

    It can be pickled, and compiles again in the process that receives it.
    """

    def __init__(self, job: Job, runs: int, build_lock: Any) -> None:
        self.job, self.stride, self.group_size = job, 16, 1
        self.build_lock = build_lock
        self.trace_shapes = [self._find_shape(p) for p in job.trace_paths.values()]
        streams = Streams(job.seed, range(2))
        first, second = (
            self._load(
                self._build_arguments(streams, range(i, i + 1), 0),
                streams,
                create_curves(0),
            )
            for i in range(2)
        )
        _require_independent(first, second)
        shared = set(map(id, second.image.arrays))
        own_bytes = sum(a.nbytes for a in first.image.arrays if id(a) not in shared)
        own_bytes += sum(buffer.nbytes for buffer in first.image.buffers)
        self.group_size = min(max(1, MAX_GROUP_BYTES // own_bytes), MAX_GROUP_RUNS)
        self.batch_size = max(1, MAX_BATCH_BYTES // own_bytes)
        if first.program.uses_heap or job.has_own_loop:
            self.batch_size = min(self.batch_size, 1 + MAX_HEAP_ROUNDS // job.steps)
        # For an agent that stops by itself, `steps` is only a limit.
        limit = TYPICAL_STOPPING_TIME if job.is_identification else job.steps
        first.prepare_kernel(runs * min(job.steps, limit))

    def __getstate__(self) -> dict:
        return vars(self) | {
            "build_lock": nullcontext(),
            "sources": set(source.known_sources),
        }

    def __setstate__(self, state: dict) -> None:
        source.known_sources.update(state.pop("sources"))
        vars(self).update(state)

    def _find_shape(self, path: str) -> tuple[int, ...]:
        """The shape of a traced value, which may be first set by the first round."""
        run = self.job.build_single_run(steps=1)
        try:
            value = attrgetter(path)(run)
        except AttributeError:
            value = None
        if not (isinstance(value, np.ndarray) or np.isscalar(value)):
            run.play_until(1, create_curves(1))
            value = attrgetter(path)(run)
        return np.shape(value)

    def _build_arguments(
        self, streams: Streams, runs: range, trace_length: int
    ) -> list:
        job = self.job
        with self.build_lock:
            run_objects = list(job.build_runs(streams, runs))
        cursor = np.array([0, 0, job.trace_every, trace_length, self.group_size, 0])
        traces = tuple(
            (
                tuple(path.split(".")),
                np.empty((len(runs) * trace_length, *shape)),
                np.zeros(1, int),
            )
            for path, shape in zip(
                job.trace_paths.values(), self.trace_shapes, strict=True
            )
        )
        return [run_objects, _create_stream_table(streams, runs), cursor, traces]

    def _load(self, arguments: Sequence, streams: Streams, curves: Array) -> Call:
        kernel = play_own_loops if self.job.has_own_loop else play_rounds
        *others, traces = arguments
        with self.build_lock:
            return Call(kernel, [*others, curves, traces], streams.generators, 3)

    def play(
        self,
        runs: range,
        report_progress: ProgressCallback = ignore_progress,
        merger: ResultMerger | None = None,
    ) -> ResultAccumulator:
        """Play these runs, as many at a time as fit in a batch."""
        streams = Streams(self.job.seed, runs)
        accumulator = self.job.create_accumulator(runs, merger)
        for start in range(0, len(runs), self.batch_size):
            batch = runs[start : start + self.batch_size]
            self._play_batch(streams, batch, accumulator, report_progress)
        return accumulator

    def _play_batch(
        self,
        streams: Streams,
        runs: range,
        accumulator: ResultAccumulator,
        report_progress: ProgressCallback,
    ) -> None:
        job, call, t = self.job, None, 0
        arguments = self._build_arguments(streams, runs, job.trace_length)
        run_objects, _, cursor, traces = arguments
        windows = (
            [range(job.steps)]
            if job.has_own_loop
            else accumulator.iterate_windows(len(runs))
        )
        for window in windows:
            while t < window.stop:
                if call and call.heap_bytes > MAX_HEAP_BYTES:
                    call.write_back()  # copies what is still in use out of the heap
                    call = None
                if not call:
                    call = self._load(arguments, streams, accumulator.curves)
                    call.prepare_kernel(0)
                stride = job.steps if job.has_own_loop else self.stride
                cursor[START], cursor[STOP] = t, min(window.stop, t + stride)
                self._execute_stride(call, cursor, runs)
                report_progress(int(cursor[STOP] - t) * len(runs))
                t = int(cursor[STOP])
        assert call
        call.write_back(None if job.keep else set(job.final_paths.values()))
        for (kind, name), path in job.final_paths.items():
            values = list(map(attrgetter(path), run_objects))
            is_kept = kind == "keep"
            rows = list(map(copy_containers, values)) if is_kept else np.array(values)
            accumulator.add_rows((kind, name), rows)
        for column, (_, rows, dtype_index) in zip(job.trace_paths, traces, strict=True):
            rows = rows.reshape(len(runs), job.trace_length, *rows.shape[1:])
            accumulator.add_rows(
                column, rows.astype(TRACE_DTYPES[dtype_index[0]], copy=False)
            )

    def _execute_stride(self, call: Call, cursor: np.ndarray, runs: range) -> None:
        """Call the kernel, and fit the next stride to its time and its heap."""
        start_time, heap_bytes = time.perf_counter(), call.heap_bytes
        try:
            call.execute()
        except DeoptimizationError as error:
            failure = error
        else:
            seconds = time.perf_counter() - start_time
            load = max(
                seconds / STRIDE_SECONDS,
                (call.heap_bytes - heap_bytes) / MAX_HEAP_BYTES,
            )
            fitting = (cursor[STOP] - cursor[START]) / max(load, 1e-9)
            self.stride = max(1, int(min(fitting, 8 * self.stride, 2**14)))
            return
        # If Python raises in this run, the reader gets that error with its traceback.
        self.job.interpret_runs(runs[cursor[CURRENT_RUN] :][:1])
        raise failure


def _create_stream_table(streams: Streams, runs: range) -> np.ndarray:
    """For each run and generator, a `bitgen_t` followed by its state."""
    words = streams.play_states[runs.start - streams.runs.start :][: len(runs)]
    table = np.zeros((*words.shape[:2], STREAM_WORDS), np.int64)
    table[..., STREAM_STATE : STREAM_STATE + 4] = words.view(np.int64)
    model = get_capsule_address(streams.generators[0].bit_generator.capsule)
    table[..., :STREAM_STATE] = [read_word(model, i) for i in range(STREAM_STATE)]
    offsets = np.arange(STREAM_STATE, table.size, STREAM_WORDS) * table.itemsize
    table[..., 0] = get_address(table) + offsets.reshape(words.shape[:2])
    return table


def _require_independent(first: Call, second: Call) -> None:
    """Two runs must not reach the same object if compiled code changes it."""
    shared = [
        each
        for each in first.image.find_mutated_objects()
        if id(each) in second.image.addresses
    ]
    shared += [
        array
        for array in first.image.mutated_arrays
        if any(np.may_share_memory(array, other) for other in second.image.arrays)
    ]
    if shared:
        raise UnsupportedCodeError(
            f"all runs share one {type(shared[0]).__name__} and change it; "
            "create it in __init__"
        )

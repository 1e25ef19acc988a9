"""All the runs of one agent: how each is built, and how it is interpreted."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

import numpy as np

from banditbook.agents.base import Agent, IdentificationAgent
from banditbook.environments.base import Bandit
from banditbook.environments.delay import Delay
from banditbook.simulation.accumulator import Column, ResultAccumulator, ResultMerger
from banditbook.simulation.delay_queue import DelayedRewardQueue, copy_containers
from banditbook.simulation.recorded import RecordedRun
from banditbook.simulation.run import COLUMNS, Run, create_curves
from banditbook.simulation.streams import Streams
from banditbook.validation import validate_integer

BanditFactory = Callable[[np.random.Generator], Any]
AgentFactory = Callable[[Any, np.random.Generator], Any]
ProgressCallback = Callable[[int], None]  # receives the rounds played since last call
PROGRESS_INTERVAL_ROUNDS = 1024
MIN_CHUNK_COUNT = 8
MAX_CHUNK_RUNS = 250


def choose_chunk_size(runs: int) -> int:
    """It depends on `runs` alone, so the number of workers cannot change a sum."""
    return min(-(-runs // MIN_CHUNK_COUNT), MAX_CHUNK_RUNS)


def ignore_progress(round_count: int) -> None:
    """The progress callback of a worker in another process."""


@dataclass
class Job:
    """Everything that a worker needs in order to play any of the runs.

    `final_paths` and `trace_paths` map each column of the results to the attribute
    path, starting from the `Run`, that supplies it. Traced paths are read after rounds
    `trace_every`, 2 `trace_every` and so on, `trace_length` times in all. Curves are
    averaged over each `chunk_size` consecutive runs, and then merged.
    """

    make_bandit: BanditFactory
    make_agent: AgentFactory
    steps: int
    seed: int
    delay: Delay | None
    keep: tuple[str, ...]
    trace: tuple[str, ...]
    trace_every: int = 1
    sample_rounds: np.ndarray | None = None
    chunk_size: int = MAX_CHUNK_RUNS

    def __post_init__(self) -> None:
        streams = Streams(self.seed, range(1))
        streams.reset_generators(streams.build_states, 0)
        bandit = self.make_bandit(streams.generators[0])
        _require_bandit(bandit)
        agent = self.make_agent(bandit, streams.generators[1])
        self.k = bandit.k
        self.algorithm = type(agent).__name__
        self.class_names = tuple(cls.__name__ for cls in type(agent).__mro__)
        self.is_identification = isinstance(agent, IdentificationAgent)
        self.has_own_loop = getattr(type(agent), "run", Agent.run) is not Agent.run
        if not (self.has_own_loop or hasattr(agent, "select_action")):
            raise TypeError(f"each of agents must return an agent, not {agent!r}")
        if self.has_own_loop and (self.delay or self.is_identification):
            raise ValueError(
                f"{self.algorithm} has its own run method, so simulate can neither "
                "delay its rewards nor stop it; subclass Agent and write update instead"
            )
        names = ["regret", "total_reward", "pulls"]
        if self.is_identification:
            names += ["t", "stopped", "recommended", "simple_regret"]
            self.sample_rounds = None
        elif hasattr(bandit, "is_exhausted"):
            names.append("idle_rounds")
        if self.sample_rounds is not None:
            names.append("regret_samples")
        self.final_paths: dict[Column, str] = {("run", name): name for name in names}
        self.final_paths |= {("keep", name): _get_path(name) for name in self.keep}
        self.trace_paths: dict[Column, str] = {
            ("trace", name): _get_path(name) for name in self.trace
        }
        self.trace_length = self.steps // self.trace_every

    def build_runs(self, streams: Streams, runs: range) -> Iterator[Run]:
        """Yield new objects for each of these runs."""
        for run_index in runs:
            yield self._build_run(streams, run_index, self.steps)

    def build_single_run(
        self,
        run_index: int = 0,
        steps: int | None = None,
        streams: Streams | None = None,
    ) -> Run:
        """Return a run that is ready to be interpreted, by default with new streams."""
        streams = streams or Streams(self.seed, range(run_index, run_index + 1))
        run = self._build_run(streams, run_index, steps or self.steps)
        streams.reset_generators(streams.play_states, run_index)
        return run

    def _build_run(self, streams: Streams, run_index: int, steps: int) -> Run:
        bandit_rng, agent_rng, delay_rng = streams.generators
        streams.reset_generators(streams.build_states, run_index)
        bandit = self.make_bandit(bandit_rng)
        if bandit.k != self.k:
            raise ValueError(
                f"make_bandit must give every run the same number of arms, "
                f"not {self.k} and {bandit.k}"
            )
        chunk_index, index = divmod(run_index - streams.runs.start, self.chunk_size)
        first_row, weight = chunk_index * steps, 1 / (index + 1)
        if self.has_own_loop:
            run = RecordedRun(
                None, bandit, None, steps, first_row, weight, self.sample_rounds
            )
            run.agent = self.make_agent(run.create_proxy(), agent_rng)
            return run
        agent = self.make_agent(bandit, agent_rng)
        queue = None
        if self.delay:
            queue = DelayedRewardQueue(self.delay, agent, steps, delay_rng)
        return Run(agent, bandit, queue, steps, first_row, weight, self.sample_rounds)

    def estimate_result_bytes(self, runs: int) -> int:
        """Return the size of the results, and check the names in `keep` and `trace`."""
        run = self.build_single_run(steps=1)  # a long run's delay queue may be huge
        if self.keep or self.trace:  # an attribute may be first set by a method
            paths = [*self.final_paths.values(), *self.trace_paths.values()]
            if any(_read_path(run, path, None) is None for path in paths):
                run.play_until(1, create_curves(1))
        total = 0 if self.is_identification else len(COLUMNS) * 8 * self.steps
        for (kind, name), path in (self.final_paths | self.trace_paths).items():
            value = _read_path(run, path, AttributeError)
            if value is AttributeError:
                raise ValueError(
                    f"{kind} must name attributes of {self.algorithm}, not {name!r}"
                )
            row_count = runs * (self.trace_length if kind == "trace" else 1)
            total += _convert_to_array(value).nbytes * row_count
        return total

    def create_accumulator(
        self, runs: range, merger: ResultMerger | None = None
    ) -> ResultAccumulator:
        chunks, has_curves = self.split_runs(runs), not self.is_identification
        return ResultAccumulator(chunks, self.steps, has_curves, merger)

    def split_runs(self, runs: range, chunk_count: int = 1) -> list[range]:
        """Cut `runs` into ranges of `chunk_count` chunks each."""
        size = chunk_count * self.chunk_size
        return [runs[start : start + size] for start in range(0, len(runs), size)]

    def interpret_runs(
        self,
        runs: range,
        report_progress: ProgressCallback = ignore_progress,
        merger: ResultMerger | None = None,
    ) -> ResultAccumulator:
        """Play these runs as plain Python, one after another."""
        streams = Streams(self.seed, runs)
        accumulator = self.create_accumulator(runs, merger)
        new_runs = self.build_runs(streams, runs)
        for run_index, run in zip(runs, new_runs, strict=True):
            streams.reset_generators(streams.play_states, run_index)
            self._interpret_run(run, accumulator, report_progress)
        return accumulator

    def _interpret_run(
        self,
        run: Run,
        accumulator: ResultAccumulator,
        report_progress: ProgressCallback,
    ) -> None:
        stride = PROGRESS_INTERVAL_ROUNDS
        if self.trace:
            stride = self.trace_every
        elif self.has_own_loop:  # it may take the argument of `run` for its horizon
            stride = self.steps
        traces: dict[Column, np.ndarray] = {}
        for index, t in enumerate(range(0, self.steps, stride)):
            last_round = min(t + stride, self.steps)
            run.play_until(last_round, accumulator.curves)
            if run.t < last_round and not self.trace:
                report_progress(self.steps - t)
                break
            report_progress(last_round - t)
            if index < self.trace_length:
                self._record_traces(run, traces, index)
        for column, rows in traces.items():
            accumulator.add_rows(column, rows[np.newaxis])
        self.record_final_values(run, accumulator)

    def record_final_values(self, run: Run, accumulator: ResultAccumulator) -> None:
        """Add a finished run's row to each column of `final_paths`."""
        for column, path in self.final_paths.items():
            accumulator.add_rows(column, [copy_containers(attrgetter(path)(run))])

    def _record_traces(
        self, run: Run, traces: dict[Column, np.ndarray], index: int
    ) -> None:
        for column, path in self.trace_paths.items():
            row = _convert_to_array(attrgetter(path)(run))
            if index == 0:
                traces[column] = np.empty((self.trace_length, *row.shape), row.dtype)
            elif row.shape != traces[column].shape[1:]:
                raise ValueError(
                    f"trace needs a fixed shape, but {column[1]!r} changes from "
                    f"{traces[column].shape[1:]} to {row.shape} in round {run.t}; "
                    "use keep for its final value"
                )
            elif row.dtype != traces[column].dtype:
                dtype = np.promote_types(row.dtype, traces[column].dtype)
                traces[column] = traces[column].astype(dtype, copy=False)
            traces[column][index, ...] = row


def _require_bandit(bandit: Any) -> None:
    """Raise unless this object implements the protocol that its attributes declare."""
    if not (hasattr(bandit, "pull") and hasattr(bandit, "k")):
        raise TypeError(f"make_bandit must return a bandit, not {bandit!r}")
    name = type(bandit).__name__
    if not (hasattr(bandit, "gap") or hasattr(bandit, "true_values")):
        raise TypeError(f"{name} needs true_values, for the regret")
    for attribute in "action_length", "feedback_length":
        if hasattr(bandit, attribute):
            validate_integer(f"{name}.{attribute}", getattr(bandit, attribute))
    has_default_gap = getattr(type(bandit), "gap", Bandit.gap) is Bandit.gap
    if hasattr(bandit, "action_length") and has_default_gap:
        raise TypeError(f"{name} sets action_length, so it needs a gap(action) method")
    if hasattr(bandit, "is_available"):
        mask = np.asarray(bandit.is_available)
        if mask.dtype != bool or mask.shape != (bandit.k,):
            raise TypeError(
                f"{name}.is_available must be an array of k={bandit.k} booleans, "
                f"not {bandit.is_available!r}"
            )
    is_exhausted = getattr(bandit, "is_exhausted", False)
    if not isinstance(is_exhausted, bool | np.bool_):
        raise TypeError(
            f"{name}.is_exhausted must be a boolean attribute or property, "
            f"not {is_exhausted!r}"
        )
    if is_exhausted:
        raise ValueError(f"{name}.is_exhausted must be False before the first round")


def _get_path(name: str) -> str:
    """Return the path from a run to an attribute named in `keep` or `trace`."""
    is_on_run = name in ("action", "reward", "regret") or name.startswith("bandit.")
    return name if is_on_run else f"agent.{name}"


def _read_path(run: Run, path: str, default: Any) -> Any:
    try:
        return attrgetter(path)(run)
    except AttributeError:
        return default


def _convert_to_array(value: Any) -> np.ndarray:
    """Return `value` as an array; a ragged list becomes an array of objects."""
    if isinstance(value, list | dict | set):
        value = copy_containers(value)
    try:
        return np.asarray(value)
    except ValueError:
        return np.fromiter(value, object)

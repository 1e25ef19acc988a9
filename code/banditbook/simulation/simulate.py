"""The experiment: many runs of several agents on the same problems."""

import inspect
from collections.abc import Iterable, Mapping
from contextlib import closing
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.agents import base
from banditbook.environments.delay import Delay, FixedDelay
from banditbook.simulation.accelerator import run_compiled
from banditbook.simulation.isolation import (
    require_distinct_factories,
    require_isolated_runs,
)
from banditbook.simulation.job import (
    AgentFactory,
    BanditFactory,
    Job,
    choose_chunk_size,
)
from banditbook.simulation.quantiles import choose_sample_rounds
from banditbook.simulation.results import Results
from banditbook.simulation.scheduler import Scheduler
from banditbook.simulation.workers import WorkerPool
from banditbook.validation import Array, validate_integer, validate_probability_array

MAX_RESULT_BYTES = 2e9

base.accelerator = run_compiled  # agents may not import the compiler themselves


def simulate(
    make_bandit: BanditFactory,
    agents: Mapping[Any, AgentFactory],
    steps: int,
    runs: int,
    seed: int = 0,
    *,
    delay: int | Delay = 0,
    keep: Iterable[str] = (),
    trace: Iterable[str] = (),
    trace_every: int = 1,
    quantiles: ArrayLike = (),
    workers: int | None = None,
    compiled: bool | None = None,
) -> Results:
    """Play each agent for `steps` rounds on each of `runs` problems.

    In run i every agent meets the same problem, and the seed alone determines the
    results. The factories should only construct objects: they may be called more than
    once for a run, and in other processes. Runs that share state, or that draw from a
    generator other than the one passed in, raise a `ValueError`. So does a job whose
    results would take more than 2 GB.

    Parameters
    ----------
    make_bandit
        Called as `make_bandit(rng)`, to build the problem of one run.
    agents
        A factory for each name, called as `make_agent(bandit, rng)`.
    steps
        The number of rounds in each run.
    runs
        The number of independent runs.
    seed
        A non-negative integer from which all random streams are derived.
    delay
        The reward of round t arrives after round t + `delay`; or a `Delay`.
    keep
        Attributes of the agent to read at the end of each run, such as "Q" or
        "bandit.true_values". `result.kept["Q"]` has a row for each run. Values of
        unequal length are kept in an array of objects.
    trace
        Attributes to read after every round, or "action", "reward" and "regret".
        `result.trace["Q"]` has shape (runs, steps, k).
    trace_every
        Thins the traces: with n, they are read only after rounds n, 2n, 3n and so on.
    quantiles
        Probabilities, such as [0.1, 0.9], for `result.regret_quantiles`.
    workers
        The number of cores to use; by default all, where that helps.
    compiled
        False for plain Python; True to require compiled code. By default a class that
        cannot be compiled runs as plain Python, and a message gives the reason.

    Returns
    -------
    A `Results` with a `Result` for each name, or an `Identification` for an agent
    that stops and recommends.

    Examples
    --------
    >>> import bandits
    >>> results = bandits.simulate(
    ...     lambda rng: bandits.BernoulliBandit([0.2, 0.8], rng),
    ...     {"Thompson": bandits.BernoulliThompsonAgent},
    ...     steps=50, runs=10, quantiles=[0.1, 0.9], compiled=False,
    ... )
    >>> results["Thompson"].regret.shape, results["Thompson"].regret_quantiles.shape
    ((50,), (2, 50))
    """
    steps, runs = validate_integer("steps", steps), validate_integer("runs", runs)
    seed = validate_integer("seed", seed, low=0)
    workers = None if workers is None else validate_integer("workers", workers)
    if not isinstance(delay, Delay):
        delay = FixedDelay(delay)
    if compiled not in (None, True, False):
        raise TypeError(f"compiled must be None, True or False, not {compiled!r}")
    compiled = None if compiled is None else bool(compiled)
    _require_factories(make_bandit, agents)
    keep, trace = _validate_names("keep", keep), _validate_names("trace", trace)
    trace_every = validate_integer("trace_every", trace_every, high=steps)
    probabilities = _validate_quantiles(quantiles)
    sample_rounds = choose_sample_rounds(steps, runs) if len(probabilities) else None
    jobs = {
        name: Job(
            make_bandit,
            make_agent,
            steps,
            seed,
            delay if delay.longest else None,
            keep,
            trace,
            trace_every,
            sample_rounds,
            choose_chunk_size(runs),
        )
        for name, make_agent in agents.items()
    }
    byte_count = sum(job.estimate_result_bytes(runs) for job in jobs.values())
    byte_count += len(jobs) * probabilities.nbytes * steps
    if byte_count > MAX_RESULT_BYTES:
        raise ValueError(
            f"steps={steps:,} and runs={runs:,} would give {byte_count / 1e9:,.1f} GB "
            f"of results, and the limit is {MAX_RESULT_BYTES / 1e9:g} GB"
            + ("; thin the traces with trace_every" if trace else "")
        )
    for job in jobs.values():
        require_isolated_runs(job)
    if compiled is None and not find_spec("numba"):  # as in a browser
        compiled = False
    with closing(WorkerPool(workers, len(jobs))) as pool:
        return Scheduler(pool, runs, probabilities, compiled).play_jobs(jobs)


def _require_factories(make_bandit: Any, agents: Any) -> None:
    if not isinstance(agents, Mapping):
        raise TypeError(f"agents must be a dictionary of named agents, not {agents!r}")
    if not agents:
        raise ValueError("agents must name at least one agent, not {}")
    _require_signature("make_bandit", make_bandit, "rng")
    for name, make_agent in agents.items():
        _require_signature(f"agents[{name!r}]", make_agent, "bandit", "rng")
    require_distinct_factories(agents)


def _require_signature(name: str, factory: Any, *parameters: str) -> None:
    try:
        inspect.signature(factory).bind(*parameters)
    except TypeError:
        raise TypeError(
            f"{name} must be a function like `lambda {', '.join(parameters)}: ...` "
            f"that builds a new object for each run, not {factory!r}"
        ) from None


def _validate_names(name: str, value: Iterable[str]) -> tuple[str, ...]:
    is_collection = isinstance(value, Iterable) and not isinstance(value, str)
    names: tuple = tuple(value) if is_collection else (value,)
    if not all(isinstance(each, str) for each in names):
        raise TypeError(f"{name} must list names of attributes, not {value!r}")
    return names


def _validate_quantiles(quantiles: ArrayLike) -> Array:
    if quantiles is None or np.size(quantiles) == 0:
        return np.empty(0)
    return validate_probability_array("quantiles", np.atleast_1d(quantiles))

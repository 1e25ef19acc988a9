"""The Run button of "Edit and run": play the reader's classes with `simulate`."""

import base64
import itertools
import pickle
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np
from experiment_format import compute_curve
from reader_code import describe_error, execute_code

import bandits

FIRST_STEPS = 100  # so that the first curve appears at once
MAX_STEPS_GROWTH = 8  # between batches, since a round may cost more as a run goes on
BATCH_SECONDS = 0.7
MAX_RUN_SECONDS = 12  # a slower agent plays only the first rounds
MAX_TOTAL_SECONDS = 60
CONSTRUCTOR_HINT = (
    "The experiment passes the same arguments as in the chapter. Keep the "
    "constructor's parameters, and add a new one at the end, with a default value."
)


class PooledCurve:
    """The mean and standard error, at each of `rounds`, of several batches of runs."""

    def __init__(self, rounds: np.ndarray) -> None:
        self.rounds = rounds
        self.runs = 0
        self.mean = np.zeros(len(rounds))
        self.squared_deviations = np.zeros(len(rounds))

    def add_batch(self, result: Any) -> None:
        mean, error = compute_curve(result, self.rounds)
        difference, weight = mean - self.mean, result.runs / (self.runs + result.runs)
        self.squared_deviations += error**2 * result.runs * (result.runs - 1)
        self.squared_deviations += difference**2 * self.runs * weight
        self.mean += weight * difference
        self.runs += result.runs

    def to_dict(self) -> dict[str, Any]:
        variance = self.squared_deviations / max(self.runs - 1, 1)
        return {
            "runs": self.runs,
            "mean": self.mean.tolist(),
            "standard_error": np.sqrt(variance / self.runs).tolist(),
        }


def play_agent(
    code: str,
    definitions: dict[str, str],
    setup: str,
    rounds: list[int],
    runs: int,
    seed: int,
) -> Iterator[dict]:
    """Yield ever better estimates of the curve, or an error.

    `code` replaces the library's `definitions`, which map names to modules. `setup`
    is the pickled `make_bandit`, `agents` and `delay` of the chapter's experiment.
    """
    try:
        with ExitStack() as cleanup:
            replace_definitions(code, definitions, cleanup)
            arguments = pickle.loads(zlib.decompress(base64.b64decode(setup)))
            yield from _simulate_batches(arguments, np.array(rounds), runs, seed)
    except GeneratorExit:
        raise
    except BaseException as error:
        description = describe_error(error)
        is_call_error = isinstance(error, TypeError) and ".__init__() " in str(error)
        if is_call_error and description["line"] is None:
            description["hint"] = CONSTRUCTOR_HINT
        yield {"error": description}


def replace_definitions(
    code: str, definitions: dict[str, str], cleanup: ExitStack
) -> None:
    """Make the library use the classes and functions of `code` in place of its own.

    `cleanup` restores the bases of subclasses. `InterpreterState` restores the rest.
    """
    initial_globals = {"bandits": bandits, "np": np}
    originals = {}
    for name, module_name in definitions.items():
        initial_globals |= vars(sys.modules[module_name])
        originals[name] = initial_globals[name]
    namespace = execute_code(code, initial_globals)
    modules = [m for name, m in sys.modules.items() if name.startswith("bandit")]
    for name, replacement in _match_definitions(originals, namespace).items():
        original = originals[name]
        for module in modules:
            if vars(module).get(name) is original:
                setattr(module, name, replacement)
        for subclass in original.__subclasses__() if isinstance(original, type) else ():
            if subclass.__module__.startswith("banditbook"):
                bases = subclass.__bases__
                cleanup.callback(setattr, subclass, "__bases__", bases)
                subclass.__bases__ = tuple(
                    replacement if base is original else base for base in bases
                )


def _match_definitions(
    originals: dict[str, Any], namespace: dict[str, Any]
) -> dict[str, Any]:
    """Return the replacement in `namespace` for each of `originals`, by name.

    If one class is missing and one agent class is new, that class has been renamed.
    """
    replacements = {
        name: namespace[name]
        for name, original in originals.items()
        if namespace.get(name, original) is not original
        and type(namespace[name]) is type(original)
    }
    new_classes = [
        value
        for value in namespace.values()
        if isinstance(value, type)
        and issubclass(value, bandits.Agent)
        and value.__module__ == "__main__"
        and value not in replacements.values()
    ]
    missing_names = [name for name in originals if name not in replacements]
    for name in missing_names:
        is_class = isinstance(originals[name], type)
        if not (is_class and len(missing_names) == len(new_classes) == 1):
            kind = "class" if is_class else "function"
            raise NameError(f"the code must define the {kind} {name}, by that name")
        replacements[name] = new_classes.pop()
    # Otherwise a reader would take the curve for that of the subclass.
    for new_class in new_classes:
        for name, replacement in replacements.items():
            if replacement in new_class.__bases__:
                print(
                    f"Note: the experiment builds {name}, not {new_class.__name__}. "
                    f"To play {new_class.__name__}, end the code with the line\n"
                    f"{name} = {new_class.__name__}"
                )
    return replacements


def _simulate_batches(
    arguments: dict[str, Any], rounds: np.ndarray, runs: int, seed: int
) -> Iterator[dict]:
    """Lengthen the runs until they reach the last of `rounds`, then add more runs."""
    deadline = time.monotonic() + MAX_TOTAL_SECONDS
    curve = PooledCurve(rounds[: np.searchsorted(rounds, FIRST_STEPS) + 1])
    batch_runs = 2
    for batch_seed in itertools.count(seed + 1):
        steps, start_time = int(curve.rounds[-1]), time.monotonic()
        [result] = bandits.simulate(
            **arguments, steps=steps, runs=batch_runs, seed=batch_seed
        ).values()
        # A browser's clock is coarse, so the elapsed time may be 0.
        round_seconds = max(time.monotonic() - start_time, 1e-3) / (steps * batch_runs)
        curve.add_batch(result)
        yield curve.to_dict()

        if time.monotonic() > deadline:
            return
        max_steps = min(MAX_STEPS_GROWTH * steps, MAX_RUN_SECONDS / round_seconds)
        if steps < rounds[-1] and max_steps >= min(2 * steps, rounds[-1]):
            curve = PooledCurve(rounds[rounds <= max_steps])
        elif curve.runs >= runs:
            return
        affordable_runs = int(BATCH_SECONDS / (round_seconds * curve.rounds[-1]))
        max_runs = runs - curve.runs if len(curve.rounds) == len(rounds) else 2
        batch_runs = max(1, min(affordable_runs, max_runs))

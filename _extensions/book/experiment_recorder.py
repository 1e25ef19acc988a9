"""Record a page's listings of agents, and the calls of `simulate` that use them.

The records travel in the metadata of the page's next output, which the build caches
and nbval does not compare. Quarto drops that metadata, so its kernels also write them
to `RECORD_DIRECTORY`. tools/experiments.py turns them into "Edit and run".
"""

import base64
import functools
import inspect
import io
import json
import linecache
import os
import pickle
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle
import numpy as np
from experiment_format import compile_candidates, compute_curve, load_code

import bandits
from banditbook.simulation.table import format_name

METADATA_KEY = "bandit-book"
RECORD_DIRECTORY = Path(__file__).parents[2] / "_build/records"
CURVE_POINT_COUNT = 100
MAX_STEPS = 50_000  # the browser plays only this many rounds of a longer experiment
MAX_PICKLE_BYTES = 2**25
MAX_COMPRESSED_BYTES = 2**21
BROWSER_PACKAGES = {
    *sys.stdlib_module_names,
    *("__main__", "bandits", "banditbook", "cloudpickle", "experiment_format", "numpy"),
}


class PortablePickler(cloudpickle.Pickler):
    """Pickles a page's functions and classes for another version of Python."""

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, CodeType):
            return load_code, _locate_code(value)
        if isinstance(value, ModuleType | FunctionType | type):
            is_module = isinstance(value, ModuleType)
            module_name = value.__name__ if is_module else str(value.__module__)
            if module_name.partition(".")[0] not in BROWSER_PACKAGES:
                raise pickle.PicklingError(f"the browser lacks {module_name}")
        return super().reducer_override(value)


def _locate_code(code: CodeType) -> tuple[str, str, int, int]:
    """Return the arguments from which `load_code` rebuilds `code`."""
    source = sys.intern("".join(linecache.getlines(code.co_filename)))
    location = source, code.co_name, code.co_firstlineno
    # Several lambdas may start on one line.
    ends = [_find_end_position(other) for other in compile_candidates(*location)]
    if _find_end_position(code) not in ends:
        raise pickle.PicklingError(f"{code.co_qualname} has no source")
    return *location, ends.index(_find_end_position(code))


def _find_end_position(code: CodeType) -> tuple[int, int]:
    return max((line or 0, column or 0) for _, line, _, column in code.co_positions())


def serialize_value(value: Any) -> str:
    """Return `value` pickled and compressed, in Base64. Raise if it is too large."""
    buffer = io.BytesIO()
    PortablePickler(buffer).dump(value)
    if buffer.tell() <= MAX_PICKLE_BYTES:
        compressed = zlib.compress(buffer.getbuffer(), 3)
        if len(compressed) <= MAX_COMPRESSED_BYTES:
            return base64.b64encode(compressed).decode()
    raise pickle.PicklingError(f"its data take {buffer.tell():,} bytes")


class ExperimentRecorder:
    """Collects the records of one kernel until an output can carry them."""

    def __init__(self) -> None:
        self.pending_records: list[dict[str, Any]] = []
        self.page_records: list[dict[str, Any]] = []
        self.listed_class_names: set[str] = set()
        self.cell_source = ""

    def install(self, shell: Any) -> None:
        """Observe `bandits.source`, `bandits.simulate` and the outputs of `shell`."""
        format_output = shell.display_formatter.format

        def format_with_records(*args: Any, **kwargs: Any) -> tuple[dict, dict]:
            data, metadata = format_output(*args, **kwargs)
            if data and self.pending_records:
                metadata = metadata | {METADATA_KEY: self.pending_records}
                self.page_records += self.pending_records
                self.pending_records = []
            return data, metadata

        def record_cell(info: Any) -> None:
            self.cell_source = info.raw_cell
            # Quarto ends a page with this magic, and may then use the kernel again.
            if "\n%reset\n" in info.raw_cell and "QUARTO_DOCUMENT_FILE" in os.environ:
                self.write_records(Path(os.environ["QUARTO_DOCUMENT_FILE"]).stem)

        shell.display_formatter.format = format_with_records
        shell.events.register("pre_run_cell", record_cell)
        bandits.source = _observe_calls(bandits.source, self.record_listing)
        bandits.simulate = _observe_calls(bandits.simulate, self.record_experiment)

    def write_records(self, page_stem: str) -> None:
        """Move the page's records to its file in `RECORD_DIRECTORY`."""
        RECORD_DIRECTORY.mkdir(parents=True, exist_ok=True)
        text = json.dumps(self.page_records + self.pending_records)
        (RECORD_DIRECTORY / f"{page_stem}.json").write_text(text, encoding="utf-8")
        self.page_records, self.pending_records = [], []

    def record_listing(self, arguments: dict[str, Any], listing: Any) -> None:
        """Record a listing of the library's agents. A method stands for its class."""
        items = [arguments["first"], *arguments["more"]]
        if not all(item.__module__.startswith("banditbook.") for item in items):
            return
        definitions = dict.fromkeys(
            getattr(sys.modules[item.__module__], item.__qualname__.partition(".")[0])
            for item in items
        )
        class_names = [
            definition.__name__
            for definition in definitions
            if isinstance(definition, type) and issubclass(definition, bandits.Agent)
        ]
        if class_names:
            self.listed_class_names.update(class_names)
            self.pending_records.append(
                {
                    "kind": "listing",
                    "text": listing.text,
                    "class_names": class_names,
                    "definitions": {d.__name__: d.__module__ for d in definitions},
                }
            )

    def record_experiment(self, arguments: dict[str, Any], results: Any) -> None:
        """Record the curves of a call, and the factories of its listed agents."""
        listed = {
            name: result
            for name, result in results.items()
            if self.listed_class_names.intersection(result.class_names)
        }
        if not listed:
            return
        steps = int(arguments["steps"])
        has_regret = hasattr(next(iter(listed.values())), "regret")
        comparable = {
            name: result
            for name, result in results.items()
            if hasattr(result, "regret") == has_regret
        }
        if not has_regret:
            longest = max(int(r.stopping_time.max()) for r in comparable.values())
            steps = min(steps, 2 * longest)
        grid = np.linspace(1, min(steps, MAX_STEPS), CURVE_POINT_COUNT)
        rounds = np.unique(grid.round().astype(int))
        record = {
            "kind": "experiment",
            "cell": self.cell_source,
            "quantity": "regret" if has_regret else "success",
            "steps": min(steps, MAX_STEPS),
            "rounds": rounds.tolist(),
            "is_truncated": steps > MAX_STEPS,
            "runs": int(arguments["runs"]),
            "seed": int(arguments["seed"]),
        }
        agents = []
        for name, result in comparable.items():
            mean, error = compute_curve(result, rounds)
            agent = {
                "name": format_name(name) or result.algorithm,
                "class_names": result.class_names,
                "mean": [float(f"{value:.5g}") for value in mean],
                "standard_error": [float(f"{value:.3g}") for value in error],
            }
            if name in listed:
                setup = {key: arguments[key] for key in ("make_bandit", "delay")}
                setup["agents"] = {"": arguments["agents"][name]}
                try:
                    agent["setup"] = serialize_value(setup)
                except Exception as reason:  # pickling runs arbitrary code
                    agent["unavailable_reason"] = str(reason)
            agents.append(agent)
        self.pending_records.append(record | {"agents": agents})


def _observe_calls(function: Any, record: Callable[[dict[str, Any], Any], None]) -> Any:
    """Wrap `function` so that `record` gets the arguments and value of each call."""

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        value = function(*args, **kwargs)
        call = inspect.signature(function).bind(*args, **kwargs)
        call.apply_defaults()
        record(call.arguments, value)
        return value

    return wrapper

"""Keep the results of slow, pure functions from one build to the next."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from tools import BUILD_DIRECTORY, read_text, write_if_changed

Argument = TypeVar("Argument")
Result = TypeVar("Result")

RESULTS_DIRECTORY = BUILD_DIRECTORY / "results"


def compute_digest(value: object) -> str:
    """A hash of `value`, whose `repr` must describe it completely."""
    return hashlib.sha256(repr(value).encode()).hexdigest()


def map_cached(
    compute_results: Callable[[list[Argument]], Iterable[Result]],
    arguments: Sequence[Argument],
    dependencies: Iterable[Path],
) -> list[Result]:
    """A result for each of `arguments`, computing only those that the last call lacked.

    `compute_results` maps a list of arguments to their results, which must survive
    JSON. A change to any of the files `dependencies` discards all stored results.
    """
    path = RESULTS_DIRECTORY / f"{compute_results.__name__}.json"
    stored = json.loads(read_text(path)) if path.exists() else {}
    version = compute_digest([file.read_bytes() for file in sorted(dependencies)])
    keys = [compute_digest((version, argument)) for argument in arguments]
    pairs = zip(keys, arguments, strict=True)
    if missing := {key: argument for key, argument in pairs if key not in stored}:
        results = compute_results(list(missing.values()))
        stored.update(zip(missing, results, strict=True))
        # Another process, or an interruption, must never see half of a file.
        partial_path = path.with_suffix(f".{os.getpid()}")
        write_if_changed(partial_path, json.dumps({key: stored[key] for key in keys}))
        partial_path.replace(path)
    return [stored[key] for key in keys]

"""A pytest plugin that keeps the outputs that nbval has checked, for the book's build.

With `-p tools.nbval_cache`, nbval's kernels start as the build's do and also evaluate
the inline expressions, so that `make test` executes each chapter once and not twice.
"""

import os
from collections.abc import Generator
from functools import cache
from typing import Any

import pytest
from nbformat.v4 import output_from_msg
from nbval.plugin import coalesce_streams

from tools import ROOT
from tools.cells import Output
from tools.execution import Program, list_programs
from tools.kernels import KERNEL_ENVIRONMENT
from tools.pages import read_pages

RECORDED_OUTPUTS = pytest.StashKey[list[list[Output]]]()


@cache
def load_programs() -> dict[str, Program]:
    """The build's programs, by the paths of their notebooks."""
    return {
        str(ROOT / f"notebooks/{program.name}.ipynb"): program
        for program in list_programs(read_pages())
    }


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        os.environ.update(KERNEL_ENVIRONMENT)
        collector.skip_compare += ("image/svg+xml",)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: Any) -> Generator[None]:
    yield  # raises if nbval fails the cell, which leaves the program unrecorded
    program = load_programs().get(str(item.path))
    outputs = item.parent.stash.setdefault(RECORDED_OUTPUTS, [])
    if program is None:
        return
    pending = program.steps[len(outputs) :]
    if not pending or pending.pop(0).code != item.cell.source:
        return
    outputs.append(item.test_outputs)
    while pending and pending[0].is_inline:
        outputs.append(_execute_code(item.parent.kernel.kc, pending.pop(0).code))
    if not pending:
        program.store_outputs(outputs)


def _execute_code(kernel_client: Any, code: str) -> list[Output]:
    messages: list[dict[str, Any]] = []
    kernel_client.execute_interactive(code, output_hook=messages.append)
    streams = [output_from_msg(m) for m in messages if m["msg_type"] == "stream"]
    return list(coalesce_streams(streams))

"""Execute the pages once for all formats, in parallel kernels, with a cache."""

import hashlib
import json
import os
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_notebook

from banditbook.grading.references import BOOK_INDEX_FILE
from tools import (
    ANSI_COLOUR,
    BUILD_DIRECTORY,
    EXTENSION_DIRECTORY,
    ROOT,
    BuildError,
    read_text,
    write_if_changed,
)
from tools.cells import Cell, Output
from tools.kernels import create_kernel_manager
from tools.pages import Page

INLINE_EXPRESSION = re.compile(r"(?<!`)`\{python\} ([^`]+)`")
CELL_TIMEOUT_SECONDS = 1200
CACHE_DIRECTORY = BUILD_DIRECTORY / "cache"
# The kernel evaluates inline expressions as it does for Quarto.
INLINE_TEMPLATE = (
    "print(__import__('json').dumps(get_ipython().user_expressions({!r})))"
)


@dataclass(frozen=True)
class Step:
    """A cell, or the code that prints the values of one text's inline expressions."""

    code: str
    is_inline: bool = False
    may_raise: bool = False


@dataclass
class Program:
    """What one kernel runs. Its outputs hold until its steps or `inputs` change."""

    name: str
    cells: list[Cell]
    inputs: list[Path]
    cache_directory: Path

    @cached_property
    def steps(self) -> list[Step]:
        steps = []
        for cell in self.cells:
            if cell.is_executed:
                steps.append(Step(cell.text, may_raise=bool(cell.options.get("error"))))
            elif not cell.is_code and (codes := INLINE_EXPRESSION.findall(cell.text)):
                code = INLINE_TEMPLATE.format(dict(enumerate(codes)))
                steps.append(Step(code, is_inline=True))
        return steps

    @cached_property
    def cache_path(self) -> Path:
        digest = hashlib.sha256(repr(self.steps).encode())
        for path in sorted(self.inputs):
            digest.update(path.name.encode() + path.read_bytes())
        return self.cache_directory / self.name / f"{digest.hexdigest()}.json"

    def store_outputs(self, step_outputs: list[list[Output]]) -> None:
        for stale_path in self.cache_path.parent.glob("*.json"):
            stale_path.unlink()
        write_if_changed(self.cache_path, json.dumps(step_outputs))


def list_programs(pages: list[Page]) -> list[Program]:
    """A program for each page and for each page's solutions, named as its notebook."""
    library = [ROOT / "requirements.txt", *EXTENSION_DIRECTORY.glob("*.py")]
    library += _list_source_files(ROOT / "code")
    programs = []
    for page in pages:
        inputs = list(library)
        for task in page.tasks:
            inputs += _list_source_files(task.exercise.path)
        programs += [
            Program(page.name, page.cells, inputs, CACHE_DIRECTORY),
            Program(
                f"solutions/{page.name}", page.solution_cells, inputs, CACHE_DIRECTORY
            ),
        ]
    return programs


def execute_pages(pages: list[Page]) -> None:
    # Start with the longest programs, so that no core is left with one at the end.
    programs = sorted(list_programs(pages), key=lambda p: len(p.steps), reverse=True)
    # The extra kernel uses the time in which another waits for Jupyter's messages.
    with ThreadPoolExecutor((os.cpu_count() or 1) + 1) as pool:
        futures = [pool.submit(execute_program, program) for program in programs]
    errors = [str(error) for future in futures if (error := future.exception())]
    if errors:
        raise BuildError("\n\n".join(errors))


def _list_source_files(directory: Path) -> list[Path]:
    return [
        path
        for path in directory.rglob("*")
        if path.is_file()
        and "__pycache__" not in path.parts
        and path.suffix not in (".md", ".yml")
        and path != BOOK_INDEX_FILE  # which changes with the prose
    ]


def execute_program(program: Program) -> None:
    """Set the outputs of the cells, and replace inline expressions by their values."""
    if not program.steps:
        return
    if not program.cache_path.exists():
        program.store_outputs(_run_kernel(program))

    name = program.name
    outputs = iter(json.loads(read_text(program.cache_path)))
    for cell in program.cells:
        if cell.is_executed:
            cell.outputs = next(outputs)
            _reject_warnings(cell, name)
        elif not cell.is_code and INLINE_EXPRESSION.search(cell.text):
            cell.text = _insert_inline_values(cell.text, next(outputs), name)


def _reject_warnings(cell: Cell, name: str) -> None:
    """Fail on output to standard error, unless the `warning` option provides for it."""
    for output in cell.outputs:
        if output.get("name") == "stderr" and "warning" not in cell.options:
            raise BuildError(f"{name}: a cell warned:\n{cell.text}\n{output['text']}")


def _insert_inline_values(text: str, outputs: list[Output], name: str) -> str:
    results = json.loads(outputs[-1]["text"]).values()
    for result in results:
        if result["status"] != "ok":
            raise BuildError(f"{name}: {result['ename']}: {result['evalue']}")
    values = (result["data"]["text/markdown"] for result in results)
    return INLINE_EXPRESSION.sub(lambda _: next(values), text)


def _run_kernel(program: Program) -> list[list[Output]]:
    notebook = new_notebook(cells=[new_code_cell(step.code) for step in program.steps])
    for cell, step in zip(notebook.cells, program.steps, strict=True):
        cell.metadata.tags = ["raises-exception"] if step.may_raise else []
    client = NotebookClient(
        notebook,
        km=create_kernel_manager(),
        timeout=CELL_TIMEOUT_SECONDS,
        coalesce_streams=True,
    )
    start_time = time.monotonic()
    # An empty directory shows that the notebook made from these cells runs anywhere.
    with tempfile.TemporaryDirectory() as directory:
        try:
            client.execute(cwd=directory, cleanup_kc=True)
        except CellExecutionError as error:
            reason = ANSI_COLOUR.sub("", str(error))
            raise BuildError(f"{program.name}: {reason}") from None
    print(f"ran {program.name} in {time.monotonic() - start_time:.0f} s", flush=True)
    return [cell.outputs for cell in notebook.cells]

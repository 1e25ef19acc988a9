"""Run a student's statements. This module runs on the answer's side of the sandbox."""

import ast
import base64
import contextlib
import importlib
import io
import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from banditbook.grading.loading.cells import Cell, decode_source
from banditbook.grading.loading.integers import HAS_NARROW_INTEGERS, widen_products
from banditbook.grading.loading.planning import Attempt, Plan, create_plan
from banditbook.grading.loading.requirements import find_statement_requirement
from banditbook.grading.loading.shell import get_shell_class, start_shell
from banditbook.grading.loading.statements import COMPILE_FLAGS, Statement, parse_cells
from banditbook.grading.loading.timeouts import StatementTimeout, limit_statement_time
from banditbook.grading.report import Report
from banditbook.grading.sandbox.errors import describe_error

# In multiples of the call timeout: one statement's limit, its limit once another has
# been interrupted, and its limit once loading has used SLOW_LOADING_FACTOR in all.
STATEMENT_FACTORS = (3.0, 1.0, 0.1)
SLOW_LOADING_FACTOR = 6


class LoadError(NamedTuple):
    """An exception in a top-level statement, or in a module that it imports."""

    statement_index: int
    description: str
    missing_requirement: str = ""
    is_timeout: bool = False
    is_name_error: bool = False


class CheckReached(BaseException):
    """The program called `bandits.check`. The argument is the answer that it passed."""


class PlaceholderReport(Report):
    """What `bandits.check` returns to a program that is being loaded."""

    def __repr__(self) -> str:
        return "(The checks run after this code.)"


class ProgramRunner:
    """Runs one attempt in `directory`. `cleanup` undoes its changes to the process."""

    def __init__(self, directory: Path, cleanup: contextlib.ExitStack) -> None:
        self.directory, self.cleanup = directory, cleanup
        self.module = ModuleType("__main__")
        self.errors: list[LoadError] = []
        self.statement_index = 0
        self.capture_countdown: int | None = None

    def configure(
        self,
        cells: Sequence[Cell],
        entry_path: str,
        exercise_name: str,
        call_timeout: float,
        report_progress: Callable[[int], None],
    ) -> None:
        """Set the program. `report_progress` is called before each statement runs."""
        self.cells, self.exercise_name = cells, exercise_name
        self.entry_file = self.directory / "submission" / entry_path
        self.entry_file.parent.mkdir(parents=True, exist_ok=True)
        self.call_timeout, self.report_progress = call_timeout, report_progress

    def write_file(self, path: str, base64_content: str) -> None:
        """Write one of the student's files."""
        file = self.directory / "submission" / path
        with contextlib.suppress(OSError):  # too long a name, say; few files are read
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(base64.b64decode(base64_content))

    def create_plan(self, answer_name: str) -> Plan:
        """Plan the attempts. Parsing is done here because it can exhaust memory."""
        return create_plan(self.cells, answer_name, self.exercise_name)

    def run_attempt(self, attempt: Attempt) -> tuple[Any, list[LoadError]]:
        """Run the statements. Return the answer, or None, and what they raised."""
        statements, _ = parse_cells(self.cells)
        self._prepare_process()
        self.start_time = time.process_time()
        try:
            with _replace_attribute(time, "sleep", lambda seconds: None):
                self._run_statements(statements, attempt)
        except CheckReached as reached:
            return reached.args[0], self.errors
        finally:
            self.capture_countdown = None
        answer = vars(self.module).get(attempt.answer_name)
        return answer if callable(answer) else None, self.errors

    def _run_statements(self, statements: list[Statement], attempt: Attempt) -> None:
        failed_cells, undefined_indices = set(), []
        for index in attempt.statement_indices:
            statement = statements[index]
            if attempt.stops_at_errors and statement.cell_index in failed_cells:
                continue
            if not attempt.answer_name and index == attempt.statement_indices[-1]:
                self.capture_countdown = attempt.call_index
            error = self._run_statement(index, statement)
            if isinstance(error, Exception | SystemExit):
                failed_cells.add(statement.cell_index)
            if isinstance(error, NameError) and self.cells[statement.cell_index].label:
                undefined_indices.append(index)
        # A notebook's cells may have been run in another order, with the imports last.
        for index in [] if attempt.stops_at_errors else undefined_indices:
            self.errors = [e for e in self.errors if e.statement_index != index]
            self._run_statement(index, statements[index])

    def _run_statement(self, index: int, statement: Statement) -> BaseException | None:
        self.statement_index = index
        cell = self.cells[statement.cell_index]
        # `inspect` and Numba's cache need the source in a file.
        file = self.directory / f"{cell.label}.py" if cell.label else self.entry_file
        if not file.exists():
            file.write_text(cell.source, "utf-8", errors="replace")
        needs_shell = "get_ipython" not in vars(self.module) and any(
            getattr(node, "id", getattr(node, "name", "")) == "get_ipython"
            for node in ast.walk(statement.node)
        )
        if needs_shell:
            self._start_shell()
        return self.execute_node(statement.node, str(file), self.module)

    def execute_node(
        self, node: ast.stmt, filename: str, module: ModuleType
    ) -> BaseException | None:
        """Execute `node` in `module` with a time limit. Record and return its error."""
        self.report_progress(self.statement_index)
        try:
            body = widen_products(node, vars(module)) if HAS_NARROW_INTEGERS else node
            code = compile(ast.Module([body], []), filename, "exec", COMPILE_FLAGS)
            with limit_statement_time(self._get_statement_timeout()):
                # The result is a coroutine if the statement has a top-level `await`.
                if coroutine := eval(code, vars(module)):
                    with contextlib.suppress(StopIteration):
                        coroutine.send(None)
        except (Exception, SystemExit, StatementTimeout) as error:
            # The sandbox replaces standard input with a buffer of empty lines.
            has_read_input = isinstance(sys.stdin, io.StringIO) and (
                sys.stdin.closed or sys.stdin.tell() > 0
            )
            self.errors.append(
                LoadError(
                    self.statement_index,
                    describe_error(error),
                    find_statement_requirement(error, node, has_read_input),
                    isinstance(error, StatementTimeout),
                    isinstance(error, NameError),
                )
            )
            return error
        return None

    def _get_statement_timeout(self) -> float:
        first, repeated, exhausted = STATEMENT_FACTORS
        elapsed = time.process_time() - self.start_time
        if elapsed > SLOW_LOADING_FACTOR * self.call_timeout:
            return exhausted * self.call_timeout
        has_timed_out = any(error.is_timeout for error in self.errors)
        return (repeated if has_timed_out else first) * self.call_timeout

    def _prepare_process(self) -> None:
        """Make the process look as it does when Python runs the entry file."""
        root = str(self.directory / "submission")
        vars(self.module).update(
            __file__=str(self.entry_file),
            display=lambda *args, **kwargs: None,
            exit=sys.exit,
            quit=sys.exit,
        )
        self.cleanup.callback(
            sys.modules.__setitem__, "__main__", sys.modules["__main__"]
        )
        sys.modules["__main__"] = self.module
        self.cleanup.callback(sys.path_importer_cache.pop, root, None)
        self.cleanup.enter_context(contextlib.chdir(self.entry_file.parent))
        for owner, name, value in (
            (sys, "argv", [self.entry_file.name]),
            (sys, "path", [os.getcwd(), root, *sys.path]),
            (sys, "path_hooks", [self._create_finder, *sys.path_hooks]),
            (importlib.import_module("bandits"), "check", self._capture_check),
        ):
            self.cleanup.enter_context(_replace_attribute(owner, name, value))
        self._unload_shadowed_modules()

    def _unload_shadowed_modules(self) -> None:
        """Let a student's `statistics.py`, say, replace a module loaded before it."""
        files = set(self.entry_file.parent.glob("*.py")) - {self.entry_file}
        names = {file.stem for file in files} - {"__main__", *sys.builtin_module_names}
        for name in names & sys.modules.keys():
            self.cleanup.callback(sys.modules.__setitem__, name, sys.modules.pop(name))

    def _start_shell(self) -> None:
        with contextlib.suppress(ImportError):  # the browser has no IPython
            self.cleanup.callback(get_shell_class().clear_instance)
            start_shell(self.module)

    def _capture_check(
        self, name: str, answer: Any, folder: Any = None, *, checks: Any = None
    ) -> Report:
        """Stand in for `bandits.check`: the checks are not on this side."""
        is_target = name == self.exercise_name and callable(answer)
        if is_target and self.capture_countdown is not None:
            if self.capture_countdown == 0:
                raise CheckReached(answer)
            self.capture_countdown -= 1
        return PlaceholderReport("passed", 0)

    def _create_finder(self, path: str) -> FileFinder:
        """Import the student's modules statement by statement, like the entry file."""
        if not Path(path).resolve().is_relative_to(self.directory.resolve()):
            raise ImportError(f"{path} is not in the submission.")
        runner = self

        class StatementLoader(SourceFileLoader):
            def exec_module(self, module: ModuleType) -> None:
                source = decode_source(self.get_data(self.path))
                for node in ast.parse(source, self.path).body:
                    error = runner.execute_node(node, self.path, module)
                    if isinstance(error, ImportError):  # the importer may handle it
                        raise error

        return FileFinder(path, (StatementLoader, [".py"]))


@contextlib.contextmanager
def _replace_attribute(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)

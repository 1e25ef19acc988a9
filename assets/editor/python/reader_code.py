"""Execute the code in an editor, and describe its errors by the editor's lines."""

import ast
import linecache
import sys
import traceback
from types import ModuleType
from typing import Any

from banditbook.grading.loading.integers import widen_products

FILENAME = "<editor>"
MAX_MESSAGE_CHARACTERS = 1000


def execute_code(code: str, initial_globals: dict[str, Any]) -> dict[str, Any]:
    """Execute `code` as the main module, and return its globals."""
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(
        (name, value) for name, value in initial_globals.items() if name[:2] != "__"
    )
    linecache.cache[FILENAME] = len(code), None, code.splitlines(True), FILENAME
    # As under Check, since NumPy's default integer has only 32 bits here.
    tree = ast.parse(code, FILENAME)
    tree.body = [widen_products(statement, vars(module)) for statement in tree.body]
    exec(compile(tree, FILENAME, "exec", dont_inherit=True), vars(module))
    return vars(module)


def describe_error(error: BaseException) -> dict[str, Any]:
    """Return the message, the innermost line of the editor, and any missing package."""
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILENAME
    ]
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        lines.append(error.lineno)
    if isinstance(error, SyntaxError):
        message = f"{type(error).__name__}: {error.msg}"
    else:  # this form includes "Did you mean", and its first item omits the notes
        summary = traceback.TracebackException.from_exception(error)
        message = next(summary.format_exception_only()).strip()
    is_missing = isinstance(error, ModuleNotFoundError) and "." not in (
        error.name or "."
    )
    return {
        "message": message[:MAX_MESSAGE_CHARACTERS],
        "line": lines[-1] if lines else None,
        "missing_package": error.name if is_missing else None,
    }

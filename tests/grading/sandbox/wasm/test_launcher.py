"""What is particular to Pyodide in Deno."""

import pytest

from banditbook.grading.loading.cells import Cell
from banditbook.grading.loading.planning import Attempt
from banditbook.grading.sandbox.errors import AnswerError
from banditbook.grading.sandbox.monitor import open_monitored_session

pytestmark = pytest.mark.slow
CELLS = [
    Cell("cell 1", "%matplotlib inline\n%time import numpy as np"),
    Cell("cell 2", "while True: pass"),
    Cell("cell 3", "def cube(n): return n**3\ndef execute(code): exec(code)"),
]


@pytest.fixture(scope="module")
def loaded_notebook(wasm_launcher):
    with open_monitored_session(wasm_launcher, 10) as session:
        runner = session.peer.request("root")
        runner.configure(CELLS, "work.ipynb", "execute", 0.05, int)
        yield runner.run_attempt(Attempt((0, 1, 2, 3, 4), "execute"))


@pytest.fixture
def execute(loaded_notebook):
    return loaded_notebook[0]


def test_wasm_launcher_runs_magics_and_interrupts_statements(loaded_notebook):
    execute, errors = loaded_notebook
    execute("assert np.ones(3).sum() == 3")
    [error] = errors
    assert "cell 2" in error.description and "limit of 0.15 s" in error.description


def test_wasm_launcher_multiplies_integers_in_64_bits(execute):
    execute("assert np.power(np.arange(2001), 3)[-1] != 8e9")
    execute("assert cube(np.arange(2001))[-1] == 8e9")
    execute("assert np.bincount(cube(np.arange(3)))[8] == 1")


def test_wasm_launcher_denies_host_files_through_javascript(execute, tmp_path):
    (tmp_path / "checks.py").write_text("private")
    source = f"Deno.readTextFileSync({str(tmp_path / 'checks.py')!r})"
    run_script = "import pyodide_js; pyodide_js.runPython.constructor({!r})()"
    execute(run_script.format("1 + 1"))
    with pytest.raises(AnswerError, match="Requires read access"):
        execute(run_script.format(source))


@pytest.mark.parametrize(
    ("code", "requirement"),
    [
        ("import scipy.stats", "the module scipy, which Python in WebAssembly lacks"),
        ("np.zeros(1, int)[0] = 2**40", "a default integer of 64 bits"),
        (
            "np.ones(2, np.int64).astype(int, casting='safe')",
            "a default integer of 64 bits",
        ),
        ("import threading; threading.Thread(target=int).start()", "a thread"),
        ("import asyncio; asyncio.run(asyncio.sleep(0))", "an event loop"),
    ],
)
def test_wasm_launcher_names_what_it_lacks(execute, code, requirement):
    with pytest.raises(AnswerError) as raised:
        execute(code)
    assert requirement in raised.value.missing_requirement


def test_wasm_launcher_does_not_excuse_a_cast_from_float(execute):
    with pytest.raises(AnswerError, match="int32") as raised:
        execute("counts = np.zeros(2, int); counts += 0.5")
    assert raised.value.missing_requirement == ""


def test_wasm_launcher_names_stack_overflow(execute):
    # This ends the shared process, so it is the module's last test.
    code = "import functools, sys; sys.setrecursionlimit(10**6); global f; "
    with pytest.raises(AnswerError) as raised:
        execute(code + "f = functools.cache(lambda n: f(n + 1)); f(0)")
    assert "deeper call stack" in raised.value.missing_requirement

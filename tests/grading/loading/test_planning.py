"""Skipping statements never changes what an answer returns."""

import ast
import contextlib
import inspect
import random

import numpy as np
import pytest

from banditbook.grading.loading.cells import Cell
from banditbook.grading.loading.planning import create_plan
from banditbook.grading.loading.statements import parse_cells
from banditbook.grading.loading.usage import EXTERNAL_READER_NAMES

PRELUDE = """
a, b, c = [1], [2], [3]
def f(): return [0]
def g(): return [0]
"""
TEMPLATES = [
    "{x} = [{n}]",
    "{x} = {y}",
    "{x} = list({y})",
    "{x} = {f}()",
    "{x} += [{n}]",
    "{x}.append({n})",
    "{x}[0] = {n}",
    "{f}().append({n})",
    "{f} = {g}",
    "for {x} in [{y}] * ({n} % 2): pass",
    "def {f}(): return {x}",
    "def {f}(): return [{n}]",
    "def {f}(t={x}): return t",
    "def {f}(): return {g}()",
    "def {f}():\n    global {x}\n    {x} = [{n}]\n    return {y}",
    "{f} = lambda: {x}",
    "assert {n} % 2",
    "del {x}",
]


def generate_cells(rng):
    def generate_statement():
        x, y = rng.choices("abc", k=2)
        f, g = rng.choices("fg", k=2)
        return rng.choice(TEMPLATES).format(x=x, y=y, f=f, g=g, n=rng.randrange(100))

    sources = [
        "\n".join(generate_statement() for _ in range(rng.randint(1, 3)))
        for _ in range(5)
    ]
    sources = [PRELUDE, *sources, f"def answer(): return {rng.choice(['a', 'f()'])}"]
    return [Cell(f"cell {number}", source) for number, source in enumerate(sources)]


def call_answer(namespace):
    try:
        return namespace["answer"]()
    except (NameError, RecursionError):
        return None


@pytest.mark.slow
@pytest.mark.version_dependent
def test_create_plan_relevant_statements_match_whole_notebook():
    rng, compared_count = random.Random(0), 0
    for _ in range(400):
        cells = generate_cells(rng)
        expected = {}
        for cell in cells:
            with contextlib.suppress(Exception):
                exec(cell.source, expected)
        statements, _ = parse_cells(cells)
        [checkpoint] = create_plan(cells, "answer", "exercise").checkpoints
        actual, failed_indices = {}, set()
        for index in checkpoint.relevant.statement_indices:
            try:
                exec(ast.unparse(statements[index].node), actual)
            except Exception:
                failed_indices.add(index)
        # Otherwise the grader runs the whole notebook too.
        if not failed_indices & checkpoint.critical_indices:
            compared_count += 1
            assert call_answer(actual) == call_answer(expected), cells
    assert compared_count > 200


@pytest.mark.parametrize(
    "experiment",
    [
        "for run in range(2000): plt.plot(Agent(run).act())",
        "results = bandits.simulate(make_bandit, {'mine': Agent})",
        "%time Agent(0).act()",
    ],
)
def test_create_plan_skips_experiment_on_stateless_answer(experiment):
    sources = [
        "import bandits\nimport matplotlib.pyplot as plt\nRATE = 1 / 10",
        "class Agent(bandits.Agent):\n    def act(self): self.last = RATE",
        experiment,
    ]
    cells = [Cell(f"cell {number}", source) for number, source in enumerate(sources)]
    checkpoints = create_plan(cells, "Agent", "exercise").checkpoints
    assert {c.relevant.statement_indices for c in checkpoints} == {(0, 2, 3)}


@pytest.mark.parametrize(
    "reader",
    [
        "import numpy as np\nT = np.load('t')",
        "from numpy.lib.format import open_memmap\nT = open_memmap('t')",
        "import scipy.io\nT = scipy.io.mmread('t')",
        "from pathlib import Path\nT = Path('t').exists()",
        "import matplotlib.pyplot as plt\nT = plt.gca().lines",
    ],
)
def test_create_plan_keeps_student_statements_if_answer_reads_external_state(reader):
    cells = [
        Cell("cell 1", "book_experiment()", is_from_book=True),
        Cell("cell 2", "unknown_writer('t')"),
        Cell("cell 3", reader + "\ndef answer(): return T"),
    ]
    [checkpoint] = create_plan(cells, "answer", "exercise").checkpoints
    assert checkpoint.relevant.statement_indices == (1, 2, 3, 4)


def test_external_reader_names_cover_numpy_functions_with_a_file_parameter():
    names = set()
    for name in np.__all__:
        with contextlib.suppress(TypeError, ValueError):  # it has no signature
            parameters = inspect.signature(getattr(np, name)).parameters
            if parameters.keys() & {"file", "fname", "filename"}:
                names.add(name)
    writers = {"save", "savez", "savez_compressed", "savetxt"}
    assert "load" in names and names - writers <= EXTERNAL_READER_NAMES

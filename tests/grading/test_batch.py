"""Grading of whole files, including the chapters' own notebooks."""

import ast
import json
import sys

import pytest

from banditbook.grading.batch import create_unanswered_report, grade_submissions
from banditbook.grading.detection import defines_answer, read_entry_cells
from banditbook.grading.exercises import get_data_directory
from banditbook.grading.loading.cells import defines_name
from banditbook.grading.loading.planning import create_plan
from banditbook.grading.loading.statements import parse_cells
from banditbook.grading.submission import Submission
from tests.exercises.catalogue import (
    for_each_marked_exercise,
    read_solution,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")


def create_submission(path, content):
    return Submission(path, path, {path: content.encode()})


def find_names(source, context):
    return {
        node.id
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Name) and isinstance(node.ctx, context)
    }


def solve_in_notebook(exercise):
    """Return the chapter's notebook with the starter replaced by the solution.

    The solution calls one new helper for each of the chapter's variables.
    """
    [path] = get_data_directory("notebooks").glob(f"{exercise.chapter:02}-*.ipynb")
    notebook = json.loads(path.read_bytes())
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    sources = ["".join(cell["source"]) for cell in cells]
    index = max(
        i for i, s in enumerate(sources) if defines_name(s, exercise.answer_name)
    )
    answer = read_solution(exercise.name)
    variables = set().union(*(find_names(s, ast.Store) for s in sources[:index]))
    helpers = sorted(variables - find_names(answer, ast.expr_context))
    assert helpers
    tree = ast.parse(answer)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            node.body.insert(0, ast.parse("call_helpers()").body[0])
    cells[index]["source"] = "\n".join(
        [
            ast.unparse(tree),
            *(f"def {name}(): pass" for name in helpers),
            f"def call_helpers(): {'(); '.join(helpers)}()",
        ]
    )
    return create_submission(path.name, json.dumps(notebook))


@pytest.mark.slow
@for_each_marked_exercise
def test_grade_submissions_passes_solution_in_chapter_notebook(exercise, sandbox):
    submission = solve_in_notebook(exercise)
    [result] = grade_submissions([submission], [exercise], sandbox)
    assert result.report.score == exercise.points, result.report
    # A wrong answer would also run the relevant statements, so none is an experiment.
    cells = read_entry_cells(submission)
    statements, _ = parse_cells(cells)
    plan = create_plan(cells, exercise.answer_name, exercise.name)
    for checkpoint in plan.checkpoints:
        for index in checkpoint.relevant.statement_indices:
            assert "simulate(" not in ast.unparse(statements[index].node)


@pytest.mark.slow
def test_grade_submissions_keeps_order_across_workers(double_exercise, sandbox):
    submissions = [
        create_submission("a.py", "def double(x): return 2 * x"),
        create_submission("b.py", "def double(x): return x * x"),
        create_submission("c.ipynb", '{"cells": ['),
        Submission("d.7z", unreadable_reason="It is a 7z archive."),
        Submission("e.pdf"),
    ]
    results = grade_submissions(submissions, [double_exercise], sandbox, workers=2)
    assert [result.submission for result in results] == submissions
    assert [(result.report.status, result.report.score) for result in results] == [
        ("passed", 4),
        ("failed", 3),
        ("ungraded", None),
        ("ungraded", None),
        ("missing", 0),
    ]


@pytest.mark.parametrize(
    ("content", "status"),
    [("x = 1", "missing"), ("def (", "error"), ("\0", "ungraded")],
)
def test_create_unanswered_report_status(content, status):
    assert create_unanswered_report(create_submission("a.py", content)).status == status


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def double(x:", True),
        ("double = lambda x: x", True),
        ("bandits.check('double', mine)", True),
        ("get_ipython().run_cell_magic('time', '', 'def double(x): pass')", True),
        ("double = 3\nclass A:\n    def double(self): pass", False),
    ],
)
def test_defines_answer(double_exercise, source, expected):
    assert (
        defines_answer(create_submission("a.py", source), double_exercise) == expected
    )

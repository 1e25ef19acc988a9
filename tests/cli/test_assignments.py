"""`bandits assign`, and the grading of what it hands out."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from banditbook.grading.gradebook.gradescope import run_autograder
from banditbook.grading.handout import build_handout
from banditbook.grading.sandbox.launchers import Launcher
from tests.exercises.catalogue import (
    EXERCISES,
)

HANDOUT = Path("hw/student/hw.ipynb")
ASSIGN = "assign hw --folder own -e double -e essay"
HIDDEN_CHECKS = '''\
from banditbook.grading.kit import expect_close, marks
@marks(2)
def secret(double, rng):
    """Secret title."""
    expect_close(double(-987654), -1975308, "double(-987654)")
'''
PARTLY_CORRECT = "assert x > 0, x; return 2 * x"


@pytest.fixture(autouse=True)
def hidden_checks(exercise_directory):
    (exercise_directory / "double/hidden_checks.py").write_text(HIDDEN_CHECKS)


def write_answer(path, body):
    Path(path).parent.mkdir(exist_ok=True)
    text = HANDOUT.read_text("utf-8").replace("raise NotImplementedError", body)
    Path(path).write_text(text.replace("*Write here.*", "My essay."), "utf-8")


def assert_reveals_nothing(text):
    assert "987654" not in text and "secret" not in text.lower()


@pytest.mark.slow
def test_assign_writes_notebook_whose_checks_run_without_other_files(run_command):
    import nbformat  # takes seconds, which collection should not

    checks_file = Path("own/double/checks.py")
    label = "it's \\ '''"
    checks_file.write_text(checks_file.read_text().replace("'double(3)'", repr(label)))
    assert re.search(r"All +4 +2 +4 +10\n", run_command(ASSIGN).stdout)
    assert list(HANDOUT.parent.iterdir()) == [HANDOUT]
    assert_reveals_nothing(HANDOUT.read_text("utf-8"))
    nbformat.validate(nbformat.read(HANDOUT, 4))
    write_answer("a.ipynb", "return x**2")
    shutil.rmtree("own")
    shutil.rmtree("hw")
    *setup, check, _ = (
        cell.source
        for cell in nbformat.read("a.ipynb", 4).cells
        if cell.cell_type == "code"
    )
    exec("\n".join(setup), namespace := {})
    report = eval(check, namespace)
    assert (report.score, report.max_score) == (3, 4)
    assert label in str(report)
    assert str(report) in run_command("check a.ipynb", status=1).stdout


@pytest.mark.slow
def test_build_handout_has_cell_for_each_answer_of_book():
    cells = json.loads(build_handout("All", EXERCISES))["cells"]
    first_lines = ["".join(cell["source"]).partition("\n")[0] for cell in cells]
    for e in EXERCISES:
        check = f'bandits.check("{e.name}", {e.answer_name})'
        assert (check in first_lines) == e.marked
        markers = [line for line in first_lines if f"Answer to `{e.name}`" in line]
        assert bool(markers) == bool(e.hand_points)
        for part in re.findall(r"\*\*(\(\w\))\*\*", "" if e.marked else e.statement):
            assert any(part in marker for marker in markers), e.name


def test_assign_converts_and_embeds_what_own_statement_uses(run_command):
    with open("own/essay/statement.md", "a") as file:
        file.write(r"Use @exr-double, @sec-ucb, @thm-typo, $\E X$. ![Plot](a.png)")
    Path("own/essay/a.png").write_bytes(b"PNG")
    assert "@thm-typo, which is unknown" in run_command(ASSIGN).stdout
    cells = json.loads(HANDOUT.read_bytes())["cells"]
    [cell] = [cell for cell in cells if "attachments" in cell]
    source = "".join(cell["source"])
    assert r"Question 1, Chapter 3, the theorem “typo”, $\mathbb{E} X$" in source
    assert cell["attachments"] == {"image-1.png": {"image/png": "UE5H"}}


def test_assign_notes_written_question_without_rubric(run_command):
    with open("own/double/statement.md", "a") as file:
        file.write("Why is it even?")
    assert "double may ask for a written answer" in run_command(ASSIGN).stdout


@pytest.mark.slow
def test_assign_keeps_order_of_names_after_one_option(run_command):
    output = run_command("assign hw --folder own -e essay double").stdout
    assert "1. essay" in output and "2. double" in output


@pytest.mark.parametrize("side", ["student", "private"])
def test_assign_overwrites_nothing(run_command, side):
    Path("hw", side).mkdir(parents=True)
    Path("hw", side, "hw.ipynb").write_text("mine")
    assert "never overwritten" in run_command(ASSIGN, status=2).stderr
    assert [path.read_text() for path in Path("hw").rglob("*.*")] == ["mine"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("assign hw", "no exercise is named"),
        ("assign hw -e doubel --folder own", "no exercise named"),
        ("assign hw -e double -e twin --folder own", "both ask for double"),
        ("assign hw -e twin --folder own", "has no function decorated"),
        ("grade own --assignment own", "has no private/assignment.json"),
        ("grade own --assignment own -e double", "fixes the exercises"),
    ],
)
def test_main_reports_bad_assignment_and_writes_nothing(run_command, line, message):
    shutil.copytree("own/double", "own/twin")
    Path("own/twin/hidden_checks.py").write_text("")
    assert message in run_command(line, status=2).stderr
    assert not Path("hw").exists()


@pytest.mark.slow
def test_check_runs_hidden_checks_only_on_request(run_command):
    Path("a.py").write_text(f"def double(x): {PARTLY_CORRECT}")
    output = run_command("check a.py --folder own").stdout
    assert "Passed: 4 of 4" in output
    assert_reveals_nothing(output)
    output = run_command("check a.py --folder own --hidden", status=1).stdout
    assert "Failed: 4 of 6" in output and "Secret title" in output


@pytest.mark.slow
def test_grade_assignment_keeps_hidden_inputs_private_through_update(run_command):
    run_command(ASSIGN)
    write_answer("class/a.ipynb", PARTLY_CORRECT)
    Path("own/double/hidden_checks.py").write_text("changed")
    output = run_command("grade class --assignment hw --out marks --json")
    assert "is not used" in output.stderr
    [item] = json.loads(output.stdout)
    assert (item["score"], item["max_score"]) == (4, 6)
    shutil.rmtree("own")
    write_answer("late/b.ipynb", "return 2 * x")
    run_command("grade late --update marks")
    assert "Passed: 6 of 6" in Path("marks/feedback/002-b_ipynb.txt").read_text("utf-8")
    for path in Path("marks").rglob("*.*"):
        if path.name not in ("gradebook.json", "hidden-checks.txt"):
            assert_reveals_nothing(output.stdout + path.read_text("utf-8"))
    assert "-987654" in Path("marks/hidden-checks.txt").read_text("utf-8")
    error = run_command("grade late --update marks --seed other", status=2).stderr
    assert "another seed" in error


@pytest.mark.slow
def test_run_autograder_shows_only_public_run_before_publishing(run_command, tmp_path):
    run_command(ASSIGN)
    zipfile.ZipFile("hw/private/autograder.zip").extractall("source")
    write_answer("submission/a.ipynb", PARTLY_CORRECT)
    Path("results").mkdir()
    run_autograder(tmp_path, Launcher())
    text = Path("results/results.json").read_text()
    assert_reveals_nothing(text)
    assert [
        (test["score"], test["max_score"], test["status"], test["visibility"])
        for test in json.loads(text)["tests"]
    ] == [(4, 4, "passed", "visible"), (0, 2, "failed", "after_published")]

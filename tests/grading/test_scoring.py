"""Faults in an instructor's checks, as opposed to faults in an answer."""

import sys

import pytest

import bandits
from banditbook.grading.batch import grade_submissions
from banditbook.grading.exercises import load_exercise
from banditbook.grading.scoring import CheckError, validate_checks
from banditbook.grading.submission import Submission

HEADER = """import numpy as np
from banditbook.grading.kit import *
@marks(4)
def doubles(double, rng):
    """
CORRECT = "def double(x): return 2 * x"


@pytest.fixture
def write_check(exercise_directory):
    def write(body):
        (exercise_directory / "double/checks.py").write_text(HEADER + body)
        return load_exercise("double", exercise_directory)

    return write


@pytest.fixture
def grade_class(sandbox):
    def grade(exercise, *sources):
        submissions = [
            Submission("a.py", "a.py", {"a.py": s.encode()}) for s in sources
        ]
        return [r.report for r in grade_submissions(submissions, [exercise], sandbox)]

    return grade


@pytest.mark.parametrize(
    "body",
    [
        "expect_clsoe(double(2), 4, 'x')",
        "y = double(2); expect_close(y, expcted, 'x')",
        "expect_close(double(2), np.flaot64(4), 'x')",
        "expect_close(double(2), 4)",
        "double(2); import absent",
        "double([1, 2][2])",
        "double(rng.randint(3))",
        "double(lambda: undefined)",
    ],
)
def test_check_raises_check_error_for_faulty_check(
    write_check, exercise_directory, body
):
    write_check(body)
    with pytest.raises(CheckError, match="doubles in .*double.checks.py.* line 5"):
        bandits.check("double", lambda x: x() if callable(x) else 4, exercise_directory)


@pytest.mark.parametrize(
    ("body", "answer"),
    [
        ("assert double(2) == 4", lambda x: 5),
        ("double(2) + 1", lambda x: None),
        ("double(2).shape", lambda x: [4]),
        ("(lambda a, b: None)(*double(2))", lambda x: [4]),
        ("double(rng).shape", lambda x: x),
        ("double(lambda y: y)", lambda f: f(1, 2)),
        ("double(2)", lambda x: eval("undefined")),
        ("double(2)", lambda x: bandits.undefined),
    ],
)
def test_check_blames_answer_for_unusable_result(
    write_check, exercise_directory, body, answer
):
    write_check(body)
    report = bandits.check("double", answer, exercise_directory)
    assert (report.status, report.score) == ("failed", 0)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("(", "does not run: SyntaxError"),
        ("pass\nextra = marks(1)(len)", "add up to 5"),
    ],
)
def test_validate_checks_refuses_faulty_file(write_check, body, message):
    with pytest.raises(CheckError, match=message):
        validate_checks(write_check(body))


@pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")
class TestGradeSubmissions:
    def test_raises_for_certain_fault(self, write_check, grade_class):
        with pytest.raises(CheckError, match="NameError"):
            grade_class(write_check("double(2) == fuor"), CORRECT)

    def test_withholds_marks_if_check_crashes_for_all(self, write_check, grade_class):
        reports = grade_class(write_check("double(2).rael"), CORRECT, CORRECT)
        assert [report.score for report in reports] == [None, None]
        assert "checks.py" in reports[0].notes[0]

    def test_keeps_zeros_if_any_answer_passes(self, write_check, grade_class):
        returns_list = "def double(x): return [x]"
        sources = CORRECT, returns_list, returns_list
        reports = grade_class(write_check("double(2).real"), *sources)
        assert [report.score for report in reports] == [4, 0, 0]

"""Hidden checks and private seeds count toward the mark, and reveal nothing."""

import ast

import pytest

import bandits
from banditbook.grading.batch import grade_submissions
from banditbook.grading.exercises import (
    load_exercise,
)
from banditbook.grading.hidden import FAILS_ON_OTHER_INPUTS, extract_visible_source
from banditbook.grading.sandbox.launchers import Launcher
from banditbook.grading.sandbox.protocol import create_in_process_proxy
from banditbook.grading.scoring import CheckError, run_checks, validate_checks
from banditbook.grading.slicing import find_reads
from banditbook.grading.submission import Submission
from tests.exercises.catalogue import (
    MARKED,
)

IMPORTS = "from banditbook.grading.kit import expect_close, marks\n"
HIDDEN_CHECK = '''
@marks(1, hidden=True)
def check_secret(double, rng):
    """Secret title."""
    expect_close(double(987654), 1975308, "double(987654)", "Secret hint.")
'''
VISIBLE_CHECK = """
@marks(3)
def check_random(double, rng):
    x = int(rng.integers(10**9))
    expect_close(double(x), 2 * x, f"double({x})", tol=0)
"""
CORRECT = "def double(x): return 2 * x"


@pytest.fixture
def write_checks(exercise_directory):
    def write(source):
        (exercise_directory / "double/checks.py").write_text(IMPORTS + source)
        return load_exercise("double", exercise_directory)

    return write


@pytest.fixture
def grade(write_checks, sandbox):
    def run(*sources, checks=HIDDEN_CHECK + VISIBLE_CHECK, seed="", launcher=sandbox):
        submissions = [
            Submission("a.py", "a.py", {"a.py": s.encode()}) for s in sources
        ]
        exercises = [write_checks(checks)]
        results = grade_submissions(submissions, exercises, launcher, seed=seed)
        return [result.report for result in results]

    return run


def assert_reveals_nothing(report):
    assert not any(word in str(report) for word in ("987654", "ecret", "1975308"))


def test_grade_submissions_counts_hidden_check(grade):
    wrong = "def double(x): return 0 if x == 987654 else 2 * x"
    passed, failed, missing = grade(CORRECT, wrong, "x = 1")
    assert (passed.status, passed.score) == ("passed", 4)
    assert str(failed) == (
        "Failed: 3 of 4 points\n✓ check_random (3/3)\n✗ Hidden checks (0/1)"
    )
    assert "double(987654): got 0" in failed.list_private_details()[0]
    assert (missing.score, missing.max_score) == (0, 4)


@pytest.mark.parametrize(
    "body",
    [
        "print(x); raise ValueError(x)",
        "SEEN.append(x); raise ValueError(SEEN)",
        "return f'{x}'",
        "__import__(f'module_{x}') if x == 987654 else None; return 0",
    ],
)
def test_grade_submissions_withholds_text_that_echoes_hidden_input(grade, body):
    [report] = grade(f"SEEN = []\ndef double(x): {body}")
    assert_reveals_nothing(report)
    assert "987654" in " ".join(report.list_private_details())


@pytest.mark.slow
def test_grade_submissions_withholds_input_logged_to_shared_file(grade, tmp_path):
    """Without bubblewrap, as on Gradescope, a file outlives the attempt."""
    log_file = tmp_path / "log.txt"
    source = f"""def double(x):
        with open({str(log_file)!r}, "a") as log: print(x, file=log)
        raise ValueError(open({str(log_file)!r}).read())"""
    for report in grade(source, source, launcher=Launcher()):
        assert_reveals_nothing(report)
    assert "987654" in log_file.read_text()


def test_grade_submissions_does_not_name_crashing_hidden_check(grade):
    crashing = HIDDEN_CHECK.replace("double(987654),", "double(987654)[0],")
    for report in grade(CORRECT, CORRECT, checks=crashing + VISIBLE_CHECK):
        assert report.status == "ungraded"
        assert_reveals_nothing(report)


def test_grade_submissions_with_only_hidden_checks(grade):
    [report] = grade(CORRECT, checks=HIDDEN_CHECK.replace("(1,", "(4,"))
    assert str(report) == "Passed: 4 of 4 points\n✓ Hidden checks (4/4)"


def test_grade_submissions_with_private_seed_fails_replay(grade, write_checks):
    checks, public_inputs = VISIBLE_CHECK.replace("(3)", "(4)"), []
    proxy = create_in_process_proxy(public_inputs.append)
    run_checks(validate_checks(write_checks(checks)), proxy)
    replay = f"def double(x): return {2 * public_inputs[0]}"
    assert grade(replay, checks=checks)[0].score == 4
    correct, replayed, wrong = grade(
        CORRECT, replay, "def double(x): return 0", checks=checks, seed="s"
    )
    assert (correct.score, replayed.score) == (4, 0)
    assert replayed.outcomes[0].feedback == FAILS_ON_OTHER_INPUTS
    assert f"double({public_inputs[0]})" in str(wrong)


def test_check_skips_hidden_checks(write_checks, exercise_directory):
    write_checks(HIDDEN_CHECK + VISIBLE_CHECK)
    inputs = []
    assert bandits.check("double", inputs.append, exercise_directory).max_score == 3
    assert len(inputs) == 1


def test_extract_visible_source_keeps_only_what_visible_checks_need(write_checks):
    exercise = write_checks('''
"""Secret docstring."""
from functools import partial
TOL, CASES = 0.5, [1]  # a secret comment
CASES.append(2)
x = [987654]
SECRET_CASES = [*CASES]
SECRET_CASES.extend(x + CASES)
secret_marks = partial(marks, hidden=True)
def compare(double, x): expect_close(double(x), 2 * x, "double", tol=TOL)
def secret_helper(): return SECRET_CASES
@secret_marks(1)
def check_secret(double, rng):
    for case in secret_helper(): compare(double, case)
@marks(3)
def check_cases(double, rng):
    for x in CASES: compare(double, x)
''')
    source = extract_visible_source(exercise)
    assert "secret" not in source.lower() and "987654" not in source
    inputs = []
    report = bandits.check("any", lambda x: inputs.append(x) or 2 * x, checks=source)
    assert (report.score, inputs) == (3, [1, 2])


@pytest.mark.parametrize(
    "setup",
    [
        "x = 987654; B = [x]; x = 1; A = [x]",
        "x = 1; A = [x]; x = 987654; B = [x]",
        "A, z = [], 0; B = []\nfor x in [987654]: y = x; B.append(y)\n"
        "for x in [1]: y = x; A.append(y)",
        "x = 987654; B = [x]; A = [x for x in [1]]",
        "import numpy as np; A = np.ones(1); B = [987654]; np.testing.assert_(B)",
        "def f(): return [x]\nx = 987654; B = f(); x = 1; A = f()",
        "B = [987654]; f = lambda: [x]; x = 0; x += 1; A = f()",
    ],
)
def test_extract_visible_source_separates_data_with_shared_names(write_checks, setup):
    exercise = write_checks(
        f"{setup}\n@marks(3)\ndef a(double, rng): double(*A)\n"
        "@marks(1, hidden=True)\ndef b(double, rng): double(*B)"
    )
    source, inputs = extract_visible_source(exercise), []
    bandits.check("any", inputs.append, checks=source)
    assert "987654" not in source and inputs == [1]


@pytest.mark.slow
def test_extract_visible_source_keeps_every_global_of_book_checks():
    for exercise in MARKED.values():
        source = extract_visible_source(exercise)
        exec(exercise.checks, original := {})
        exec(source, extracted := {})
        reads = {name for s in ast.parse(source).body for name in find_reads(s)}
        assert reads & original.keys() <= extracted.keys(), exercise.name


@pytest.mark.parametrize(
    ("setup", "visible", "hidden"),
    [
        ("CASES = [1, 987654]", "CASES[0]", "CASES[1]"),
        ("CASES = {'a': 1}\nCASES['b'] = 987654", "CASES['a']", "CASES['b']"),
        ("A, B = 1, 987654", "A", "B"),
        ("A = [1]\nB = [987654]\nmax(A, B)", "A", "B"),
    ],
)
def test_extract_visible_source_refuses_shared_data(
    write_checks, setup, visible, hidden
):
    exercise = write_checks(
        f"{setup}\n@marks(3)\ndef a(double, rng): double({visible})\n"
        f"@marks(1, hidden=True)\ndef b(double, rng): double({hidden})"
    )
    with pytest.raises(CheckError, match="its own variable"):
        extract_visible_source(exercise)


def test_extract_visible_source_refuses_checks_of_one_statement(write_checks):
    exercise = write_checks("a, b = marks(3)(print), marks(1, hidden=True)(repr)")
    with pytest.raises(CheckError, match="cannot be separated"):
        extract_visible_source(exercise)

"""`bandits.check`, and `check_source`, which the browser runs."""

import io
import sys

import pytest

import bandits
from banditbook.grading import marking
from banditbook.grading.loading import timeouts
from banditbook.grading.marking import check_source

INCREMENT = "self.N[action] += 1"
LIST_ARGMAX = {"argmax(self.Q,": "argmax([self.Q[a] for a in range(self.k)],"}
DOUBLE = "def double(x): return 2 * x\n"


@pytest.fixture
def check_variant(exercise, correct_source):
    def check(replacements):
        code = "from collections import *\n" + correct_source
        for old, new in replacements.items():
            assert old in code
            code = code.replace(old, new)
        return check_source(exercise.checks, code, exercise.answer_name)

    return check


@pytest.fixture
def check_double(double_exercise):
    return lambda code: check_source(double_exercise.checks, code, "double", "double")


@pytest.mark.slow
@pytest.mark.version_dependent
@pytest.mark.parametrize(
    "replacements",
    [
        {"np.zeros(self.k)": "dict.fromkeys(range(self.k), 0.0)", **LIST_ARGMAX},
        {"np.zeros(self.k)": "defaultdict(float)", **LIST_ARGMAX},
        {"np.zeros(self.k, dtype=int)": "Counter()"},
        {"self.t = 1": "self.t, self.label = 1, epsilon_schedule.__name__"},
        {INCREMENT: f"{INCREMENT}; list(self.bandit.true_values).index(0)"},
    ],
)
def test_check_source_accepts_other_styles(check_variant, replacements):
    assert check_variant(replacements).status == "passed"


def test_check_source_reports_repeated_error_once_with_its_line(
    check_variant, correct_source
):
    text = str(check_variant({INCREMENT: "self.n[action] += 1"}))
    line = correct_source.split(INCREMENT)[0].count("\n") + 2
    assert text.count("AttributeError") == 1 and "same fault as above" in text
    assert f"AttributeError (line {line}, in update)" in text


def test_check_source_exploring_only_other_arms_fails_one_check(check_variant):
    others = "self.rng.choice(np.delete(np.arange(self.k), self.Q.argmax()))"
    report = check_variant({"self.rng.integers(0, self.k)": others})
    assert len(report.failed_checks) == 1


@pytest.mark.parametrize(("factor", "score"), [("2", 4), ("x", 3)])
def test_check_source_runs_top_level_print_and_assert_once(
    check_double, capsys, factor, score
):
    code = f"def double(x): return {factor} * x\nprint(double(2))\nassert 1 == 2, 'no'"
    report = check_double(code)
    assert capsys.readouterr().out == "4\n"
    assert report.score == score
    assert report.notes == ["While loading: AssertionError (line 3): no"]


def test_check_source_restores_the_process(check_double):
    def get_state():
        return sys.modules["__main__"], [*sys.path], [*sys.path_hooks], bandits.check

    before = get_state()
    check_double(DOUBLE + "import sys\nsys.path.append('elsewhere')")
    assert get_state() == before


@pytest.mark.slow
def test_check_source_interrupts_endless_loop_without_signals(
    check_double, monkeypatch
):
    monkeypatch.setattr(timeouts, "has_cpu_timer", lambda: False)
    monkeypatch.setattr(marking, "DEFAULT_CALL_TIMEOUT_SECONDS", 0.3)
    assert check_double("while True: pass\n" + DOUBLE).status == "passed"


def test_check_reports_each_check(exercise_directory):
    report = bandits.check("double", lambda x: x**2, exercise_directory)
    assert report.failed_checks == ["three"]
    assert repr(report) == (
        "Failed: 3 of 4 points\n✓ two (3/3)\n✗ three (0/1)\n"
        "    double(3): got 9, expected 6."
    )


def test_check_refuses_invalid_arguments(exercise_directory):
    with pytest.raises(ValueError, match="Did you mean 'decaying-epsilon'"):
        bandits.check("decaying_epsilon", print)
    with pytest.raises(ValueError, match="a person marks it"):
        bandits.check("essay", print, exercise_directory)
    with pytest.raises(TypeError, match="class or function itself"):
        bandits.check("double", 4, exercise_directory)


def test_check_report_prints_to_cp1252_stream(exercise_directory, monkeypatch):
    def double(x):
        if x == 3:
            raise ValueError("ε")
        return 4

    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    print(bandits.check("double", double, exercise_directory))
    printed = stream.buffer.getvalue()
    assert b"+ two (3/3)\n- three (0/1)" in printed and rb"\u03b5" in printed

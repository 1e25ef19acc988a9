"""Students' commands."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from banditbook.grading.exercises import load_exercise


@pytest.mark.slow
@pytest.mark.version_dependent
def test_start_then_check(run_command, correct_source):
    file = Path("decaying_epsilon.py")
    assert "decaying-epsilon" in run_command("exercises --chapter 2").stdout
    run_command("start decaying-epsilon")
    assert "Not written yet" in run_command(f"check {file}", status=1).stdout
    file.write_text(correct_source, "utf-8")
    run_command(f"check {file}")
    run_command("start decaying-epsilon", status=2)
    assert file.read_text("utf-8") == correct_source


def test_hint_advances_until_last(run_command):
    hints = load_exercise("decaying-epsilon").hints
    numbers = [*range(1, len(hints) + 1), len(hints)]
    assert [run_command("hint decaying-epsilon").stdout for _ in numbers] == [
        f"Hint {number} of {len(hints)}: {hints[number - 1]}\n" for number in numbers
    ]


def test_start_resolves_cross_references(run_command):
    run_command("start shared-linucb")
    header = Path("shared_linucb.py").read_text("utf-8")
    assert re.search(r"Section 9\.\d", header) and "@sec" not in header
    assert "SharedLinUCB(d, alpha" in header and "Hint" not in header


@pytest.mark.slow
def test_notebooks_keeps_changed_files(run_command):
    run_command("notebooks course")
    file = Path("course/starters/decaying_epsilon.py")
    assert "NotImplementedError" in file.read_text("utf-8")
    file.write_text("mine")
    assert run_command("notebooks course").stdout.count("Kept") == 1
    assert file.read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("start decaying", "no exercise named 'decaying'"),
        ("hint decaying-epsilon 9", "no hint 9"),
        ("check nothing.py", "nothing.py does not exist"),
        ("check .", "use `bandits grade`"),
        ("check a.py", "answers no exercise"),
        ("exercises --chapter 77", "--chapter is 77"),
        ("exercises --folder nowhere", "holds no exercise"),
        ("notebooks a.py", "a.py"),
        ("nonsense", "No such command"),
    ],
)
def test_main_reports_bad_input_in_one_line(run_command, line, message):
    Path("a.py").write_text("x = 1")
    assert message in run_command(line, status=2).stderr


@pytest.mark.slow
def test_main_runs_as_module():
    command = [sys.executable, "-m", "banditbook.cli", "check", "nothing.py"]
    assert subprocess.run(command, capture_output=True).returncode == 2

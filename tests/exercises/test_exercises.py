"""Every exercise against its solution directory. Select one with `-k NAME`."""

import re
import sys
from collections import Counter

import pytest

from banditbook.grading.exercises import get_data_directory
from banditbook.grading.marking import check_source
from tests.exercises.catalogue import (
    EXERCISES,
    MARKED,
    SOLUTIONS,
    for_each_exercise,
    for_each_marked_exercise,
    read_solution,
)
from tests.exercises.mistakes import load_mistakes

MISTAKES = [mistake for name in MARKED for mistake in load_mistakes(name)]
CRASH_PATTERN = re.compile(r"Your code raised|The check could not use|Not written yet")


def mark_source(exercise, source):
    report = check_source(exercise.checks, source, exercise.answer_name)
    print(report)  # `pytest -s` shows the feedback as a student reads it
    return report


@pytest.mark.slow
@for_each_exercise
def test_exercise_has_every_file(exercise):
    directory = SOLUTIONS / exercise.name
    assert 2 <= len(exercise.hints) <= 3
    assert (directory / "solution.qmd").is_file()
    if exercise.marked:
        assert len(load_mistakes(exercise.name)) >= 3


@pytest.mark.version_dependent
@pytest.mark.parametrize(
    "filename", ["answer.py", pytest.param("alternative.py", marks=pytest.mark.slow)]
)
@for_each_marked_exercise
def test_checks_give_correct_answer_full_points(exercise, filename):
    report = mark_source(exercise, read_solution(exercise.name, filename))
    assert (report.status, report.score) == ("passed", exercise.points)


@pytest.mark.slow
@for_each_marked_exercise
def test_checks_give_starter_no_points(exercise):
    report = mark_source(exercise, exercise.starter)
    assert (report.status, report.score) == ("failed", 0)
    assert report.is_unfinished


@pytest.mark.slow
@pytest.mark.parametrize(
    "mistake", MISTAKES, ids=lambda mistake: f"{mistake.exercise_name}-{mistake.name}"
)
def test_named_check_rejects_mistake(mistake):
    report = mark_source(MARKED[mistake.exercise_name], mistake.build_source())
    assert report.status == "failed"
    assert mistake.check in report.failed_checks
    assert "NameError" not in str(report)
    feedback = next(o.feedback for o in report.outcomes if o.name == mistake.check)
    if mistake.raises:
        assert feedback.startswith(f"Your code raised {mistake.raises}")
    else:
        assert not CRASH_PATTERN.match(feedback)


def test_answer_names_are_unique():
    """`bandits grade` tells exercises apart by them."""
    counts = Counter(exercise.answer_name for exercise in MARKED.values())
    assert [name for name, count in counts.items() if count > 1] == []


@for_each_marked_exercise
def test_imports_are_available_in_the_browser(exercise):
    code = exercise.starter + "\n" + exercise.checks
    imported = set(re.findall(r"^\s*(?:import|from(?=.* import )) (\w+)", code, re.M))
    assert imported <= {"numpy", "bandits", "banditbook", *sys.stdlib_module_names}


def test_every_chapter_has_five_exercises_and_marks_two():
    for path in get_data_directory("chapters").glob("[0-9]*.qmd"):
        in_chapter = [e for e in EXERCISES if e.chapter == int(path.name[:2])]
        assert len(in_chapter) >= 5, path.name
        assert sum(exercise.marked for exercise in in_chapter) >= 2, path.name

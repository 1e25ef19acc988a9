"""Reading exercise directories: rubrics, and extensions of the book's exercises."""

import pytest

from banditbook.grading.exercises import load_exercise, select_exercises
from banditbook.grading.rubrics import Criterion

RUBRIC = """\
- {part: a, points: 2.5, criterion: 'Bounds $\\Delta$, and says why.'}
- points: 1.5
  criterion: >
    Is
    clear.
"""


def test_load_exercise_without_rubric(exercise_directory):
    double, essay = select_exercises(["double", "essay"], None, exercise_directory)
    assert (double.rubric, double.hand_points) == ((), 0)
    assert (essay.rubric, essay.hand_points) == ((), 4)


def test_load_exercise_reads_rubric(exercise_directory):
    (exercise_directory / "essay/rubric.yml").write_text(RUBRIC, "utf-8-sig")
    assert load_exercise("essay", exercise_directory).rubric == (
        Criterion(r"Bounds $\Delta$, and says why.", 2.5, "a"),
        Criterion("Is clear.", 1.5),
    )


def test_load_exercise_keeps_points_of_checks_apart_from_rubric(exercise_directory):
    (exercise_directory / "double/rubric.yml").write_text("- {points: 3, criterion: x}")
    exercise = load_exercise("double", exercise_directory)
    assert (exercise.points, exercise.hand_points) == (4, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- {points: 3, criterion: x}", "adds up to 3 points, but statement.md says 4"),
        ("points: 4", "must be a list"),
        ("- x", "entry 1 is 'x'"),
        ("- {points: 4, criterion: a, b}", "has the key 'b'"),
        ("- {points: 4}", "criterion is None"),
        ("- {points: true, criterion: x}", "points is True"),
        ("- {points: .nan, criterion: x}", "points is nan"),
        ("- {part: [a], points: 4, criterion: x}", "part is"),
        ('- {points: 4, criterion: "\\Delta"}', "is not YAML"),
    ],
)
def test_load_exercise_refuses_invalid_rubric(exercise_directory, text, message):
    (exercise_directory / "essay/rubric.yml").write_text(text)
    with pytest.raises(ValueError, match=message):
        load_exercise("essay", exercise_directory)


def test_select_exercises_extends_book_exercise(tmp_path, exercise):
    (tmp_path / exercise.name).mkdir()
    (tmp_path / exercise.name / "hidden_checks.py").write_text("# none yet")
    (tmp_path / exercise.name / "rubric.yml").write_text(RUBRIC)
    [extended] = [
        e for e in select_exercises(None, 2, tmp_path) if e.name == exercise.name
    ]
    assert (extended.checks, extended.hidden_checks) == (exercise.checks, "# none yet")
    assert extended.hand_points == 4


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("decaying_epsilon/hidden_checks.py", "Did you mean 'decaying-epsilon'"),
        ("decaying-epsilon/checks.py", "name the file hidden_checks.py"),
        ("epsilon-greedy-regret/hidden_checks.py", "no answer to check"),
    ],
)
def test_select_exercises_refuses_unused_hidden_checks(tmp_path, file, message):
    (tmp_path / file).parent.mkdir()
    (tmp_path / file).write_text("@marks(1, hidden=True)")
    with pytest.raises(ValueError, match=message):
        select_exercises(None, 2, tmp_path)

"""The book's exercises, read once for all test modules."""

import pytest

from banditbook.grading.exercises import get_data_directory, load_exercises

SOLUTIONS = get_data_directory("solutions")
EXERCISES = load_exercises()
MARKED = {exercise.name: exercise for exercise in EXERCISES if exercise.marked}

for_each_exercise = pytest.mark.parametrize(
    "exercise", EXERCISES, ids=[exercise.name for exercise in EXERCISES]
)
for_each_marked_exercise = pytest.mark.parametrize(
    "exercise", MARKED.values(), ids=list(MARKED)
)


def read_solution(exercise_name, filename="answer.py"):
    return (SOLUTIONS / exercise_name / filename).read_text("utf-8")

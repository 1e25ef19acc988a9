"""Every part of every exercise has points, from its rubric or from its checks."""

import re

from banditbook.grading.handout import PART_PATTERN
from tests.exercises.catalogue import (
    for_each_exercise,
)


def split_parts(statement):
    """Return the text of each lettered part, by its letter."""
    _, *pieces = PART_PATTERN.split(statement)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


@for_each_exercise
def test_rubric_covers_every_part_that_checks_do_not_mark(exercise):
    parts = split_parts(exercise.statement)
    rubric_parts = {criterion.part for criterion in exercise.rubric}
    # The checks mark the part that asks for the starter's class or function.
    checked_parts = {
        letter
        for letter, text in parts.items()
        if exercise.marked and re.search(rf"`{exercise.answer_name}\b", text)
    }
    assert exercise.marked or exercise.rubric, "rubric.yml is missing or empty"
    if parts:
        assert rubric_parts | checked_parts == set(parts)
    else:
        assert rubric_parts <= {""}
    assert "unmarked" not in exercise.statement.lower()

"""Similar answers, and copies of the book's solutions."""

import ast

import pytest

from banditbook.grading.exercises import load_exercise
from banditbook.grading.fingerprints import extract_answer_code
from banditbook.grading.gradebook.columns import create_columns
from banditbook.grading.gradebook.records import Gradebook
from banditbook.grading.gradebook.sheets import Author
from banditbook.grading.gradebook.similarity import find_matches
from banditbook.grading.written import Block
from tests.exercises.catalogue import (
    MARKED,
    read_solution,
)
from tests.exercises.mistakes import load_mistakes


def create_gradebook(exercise, sources):
    gradebook = Gradebook(create_columns([exercise]))
    for index, source in enumerate(sources):
        record = gradebook.add_student(str(index))
        record.author = Author(str(index))
        if exercise.marked:
            record.answer_code[exercise.name] = extract_answer_code([source], exercise)
        else:
            record.written_answers[exercise.name] = [Block("text", source)]
    return gradebook


def find_numbers(exercise, sources):
    matches = find_matches(create_gradebook(exercise, sources), [exercise])
    return sorted(match.student_numbers for match in matches)


def test_find_matches_ignores_names_comments_and_unused_code(exercise, correct_source):
    disguised = ast.unparse(ast.parse(correct_source)).replace("action]", "arm]")
    disguised = disguised.replace("self.t", "self.clock").replace("action,", "arm,")
    disguised += "\ndef plot_results(x): return [y**2 for y in x]  # mine\n"
    sources = [correct_source, disguised + exercise.starter]
    assert find_numbers(exercise, sources) == [[1], [1, 2], [2]]


def test_find_matches_discounts_starter():
    for exercise in MARKED.values():
        source = exercise.starter.replace("raise NotImplementedError", "return 0")
        assert find_numbers(exercise, [source, source]) == [], exercise.name


@pytest.mark.slow
def test_find_matches_separates_edited_copies_from_other_solutions():
    """The figures in docs/gradebook.md. `pytest -s` prints them."""
    edit_count = pair_count = solution_count = 0
    for exercise in MARKED.values():
        answer = read_solution(exercise.name)
        alternative = read_solution(exercise.name, "alternative.py")
        assert [1, 2] not in find_numbers(exercise, [answer, alternative])
        for mistake in load_mistakes(exercise.name):
            numbers = find_numbers(exercise, [answer, mistake.build_source()])
            edit_count += 1
            pair_count += [1, 2] in numbers
            solution_count += [2] in numbers
    print(len(MARKED), edit_count, pair_count, solution_count)
    assert pair_count > 0.8 * edit_count and solution_count > 0.6 * edit_count


def test_find_matches_lists_one_pair_for_each_answer(exercise, correct_source):
    gradebook = create_gradebook(exercise, [correct_source] * 30)
    pairs = [m for m in find_matches(gradebook, [exercise]) if m.other_count]
    assert len(pairs) == 29 and {match.other_count for match in pairs} == {28}


def test_find_matches_does_not_pair_members_of_group(exercise, correct_source):
    gradebook = create_gradebook(exercise, [correct_source] * 2)
    gradebook.students[1].author = gradebook.students[0].author
    assert all(len(m.student_numbers) == 1 for m in find_matches(gradebook, [exercise]))


def test_find_matches_compares_long_written_answers():
    text = " ".join(f"word{number}" for number in range(60))
    answers = [text, f"So {text.upper()}.", text[::-1], "It is 3.", "It is 3."]
    assert find_numbers(load_exercise("epsilon-greedy-regret"), answers) == [[1, 2]]

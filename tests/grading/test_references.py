"""Statements as plain Markdown, without Quarto."""

import re

import pytest

from banditbook.grading.references import convert_markdown, load_book_index
from tests.exercises.catalogue import (
    EXERCISES,
)

LABELS = {"thm-a": "Theorem 3.1", "sec-b": "Section 2.4"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("By @thm-a, see @Sec-b.", "By Theorem 3.1, see Section 2.4."),
        ("[@thm-a; @sec-b]", "Theorem 3.1, Section 2.4"),
        ("[Part @sec-b] or [-@thm-a]", "Part 2.4 or 3.1"),
        ("@lem-no-such", "the lemma “no such”"),
        ("[see @agrawal2012analysis, p. 3]", "(see Agrawal and Goyal 2012, p. 3)"),
        ("@hadad2021confidence", "Hadad et al. (2021)"),
        (r"$\E[X] + \Pr(A) \\P$", r"$\mathbb{E}[X] + \Pr(A) \\P$"),
        ("$$\n\\R\n- x\n$$ {#eq-c}\n@eq-c", "$$\\mathbb{R} - x\\tag{1}$$\nEquation 1"),
        ("[arm]{.term}<!-- a private note -->", "arm"),
        ("::: {.callout-note}\nText\n:::", "Text"),
        ("$[0, 1)$ by @thm-a on $(0, 1]$", "$[0, 1)$ by Theorem 3.1 on $(0, 1]$"),
        (r"`@thm-a $\E$`, me@sec-b.edu, \$5 and A @ x", None),
        ("```python\n@marks(2)\n```", None),
    ],
)
def test_convert_markdown(text, expected):
    assert convert_markdown(text, LABELS) == (expected or text)


def test_convert_markdown_leaves_no_macro_or_label_in_book_exercises():
    macros = "|".join(map(re.escape, load_book_index()["macros"]))
    for exercise in EXERCISES:
        criteria = [criterion.text for criterion in exercise.rubric]
        for text in (exercise.statement, *exercise.hints, *criteria):
            converted = convert_markdown(text)
            leftover = re.search(rf"({macros})(?![A-Za-z])|@\w+-\w|\{{#|:::", converted)
            assert not leftover, exercise.name


@pytest.mark.slow
def test_book_index_is_current():
    from tools.book_index import build_book_index

    is_current = load_book_index() == build_book_index()
    assert is_current, "Run `make notebooks`."

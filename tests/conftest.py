import gc

import numpy as np
import pytest

from banditbook.grading.exercises import get_data_directory

pytest.register_assert_rewrite("tests.helpers", "tests.compiler.differential")

STATEMENT = """\
---
title: T
chapter: 99
order: 1
difficulty: 1
kind: code
points: 4
---
Do it.
"""
STARTER = "def double(x):\n    raise NotImplementedError\n"
CHECKS = """\
from banditbook.grading.kit import expect_close, marks
@marks(3)
def two(double, rng): expect_close(double(2), 4, 'double(2)')
@marks(1)
def three(double, rng): expect_close(double(3), 6, 'double(3)')
"""


def pytest_configure():
    gc.set_threshold(50_000)  # the default spends seconds scanning imported modules


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def correct_source():
    """The solution of the exercise `decaying-epsilon`."""
    path = get_data_directory("solutions") / "decaying-epsilon/answer.py"
    return path.read_text("utf-8")


@pytest.fixture
def exercise_directory(tmp_path):
    """`own/`, in which `double` is marked automatically and `essay` by hand."""
    directory = tmp_path / "own"
    for name in ("double", "essay"):
        (directory / name).mkdir(parents=True)
        (directory / name / "statement.md").write_text(STATEMENT)
    (directory / "double/starter.py").write_text(STARTER)
    (directory / "double/checks.py").write_text(CHECKS)
    return directory

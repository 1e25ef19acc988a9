import json

import pytest

from banditbook.grading.batch import grade_submissions
from banditbook.grading.exercises import load_exercise
from banditbook.grading.sandbox.launchers import (
    create_bubblewrap_launcher,
    stop_fork_servers,
)
from banditbook.grading.sandbox.wasm.launcher import create_wasm_launcher
from banditbook.grading.submission import Submission


@pytest.fixture(scope="session")
def exercise():
    return load_exercise("decaying-epsilon")


@pytest.fixture(scope="session")
def build_notebook():
    def build(*sources, execution_counts=None):
        counts = execution_counts or [None] * len(sources)
        cells = [
            {
                "cell_type": "code",
                "source": source.splitlines(True),
                "execution_count": count,
            }
            for source, count in zip(sources, counts, strict=True)
        ]
        return json.dumps({"cells": cells, "nbformat": 4}, indent=1)

    return build


@pytest.fixture(scope="session")
def sandbox():
    yield create_bubblewrap_launcher()
    stop_fork_servers()


@pytest.fixture(scope="session")
def wasm_launcher():
    return create_wasm_launcher()


@pytest.fixture
def double_exercise(exercise_directory):
    return load_exercise("double", exercise_directory)


@pytest.fixture
def grade_double(double_exercise, sandbox, build_notebook):
    """Grade a script (a string) or a notebook (a list of cells) on `double`."""

    def grade(code, files=None, seconds=3, launcher=sandbox, path="work.py"):
        if isinstance(code, list):
            code, path = build_notebook(*code), "work.ipynb"
        texts = {path: code, **(files or {})}
        contents = {name: text.encode() for name, text in texts.items()}
        submission = Submission(path, path, contents)
        [result] = grade_submissions([submission], [double_exercise], launcher, seconds)
        return result.report

    return grade

"""Instructors' commands, with the real grader."""

import json
import re
import sys
import zipfile
from pathlib import Path

import pytest

from banditbook.grading.exercises import get_data_directory
from banditbook.grading.gradebook.gradescope import run_autograder
from banditbook.grading.sandbox.launchers import Launcher


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("grade", "Missing argument"),
        ("grade a.py --workers 0", "--workers"),
        ("grade a.py --isolation wasm --no-sandbox", "not both"),
        ("grade nothing.py --no-sandbox", "nothing.py does not exist"),
        ("grade a.py --out .", "not empty"),
        ("grade a.py --out x --update .", "not both"),
        ("grade a.py --update .", "has no marks.csv"),
        ("grade a.py --update x", "not a directory"),
        ("grade a.py --chapter 2 --out a.py/x --no-sandbox", "not writable"),
        ("grade a.py --sheet a.csv", "--sheet needs --exercise"),
        ("grade a.py --sheet a.csv --chapter 2", "a.csv does not exist"),
        ("upload a.py a.py", "is not a marks.csv"),
        ("upload marks.csv a.py", "marks.csv does not exist"),
        ("gradescope", "--exercise"),
        ("gradescope --chapter 2 --out a.py", "already exists"),
    ],
)
def test_main_reports_bad_input_in_one_line(run_command, line, message):
    Path("a.py").write_text("x = 1")
    assert message in run_command(line, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("statement.md", "points: 4", "points: 5", "add up to 4"),
        ("statement.md", "kind: code", "kind: poem", "kind is 'poem'"),
        ("checks.py", "@marks(3)", "@mark(3)", "NameError"),
    ],
)
def test_grade_marks_no_one_if_exercise_is_faulty(
    run_command, exercise_directory, file, old, new, message
):
    path = exercise_directory / "double" / file
    path.write_text(path.read_text().replace(old, new))
    line = "grade own/double/starter.py --folder own --no-sandbox"
    assert message in run_command(line, status=2).stderr
    assert not Path("marks").exists()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap needs Linux")
def test_grade_json_has_object_for_each_file(run_command, exercise_directory):
    files = {
        "a.py": ("def double(x): return 2 * x", "passed", 4),
        "b.py": ("def double(x): return x**2", "failed", 3),
        "c.py": ("def double(x) return", "error", 0),
        "d.py": ("def double(x):\n    while True: pass", "timeout", 0),
        "e.py": ("x = 1", "missing", 0),
        "f.rar": ("Rar!", "ungraded", None),
    }
    for name, (source, *_) in files.items():
        Path(name).write_text(source)
    line = f"grade ./{' ./'.join(files)} --folder own --json --seconds 1 --workers 2"
    objects = json.loads(run_command(line).stdout)
    assert not Path("marks").exists()
    assert all(isinstance(item.pop("feedback"), str) for item in objects)
    assert objects == [
        {
            "file": f"./{name}",
            "exercise": "double",
            "status": status,
            "score": score,
            "max_score": 4,
        }
        for name, (_, status, score) in files.items()
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "exercise", "status"),
    [
        ("a.py", "x = 1\nprint 'x'", None, "error"),
        ("a.py", "x = 1", None, "missing"),
        ("a.py", "class DecayingEpsilonAgent: pass", "decaying-epsilon", "missing"),
        ("b_1_2_Decaying-Epsilon-1.py", "class A: pass", "decaying-epsilon", "missing"),
    ],
)
def test_grade_json_infers_exercise(run_command, name, source, exercise, status):
    Path(name).write_text(source)
    [item] = json.loads(run_command(f"grade {name} --json --no-sandbox").stdout)
    assert (item["exercise"], item["status"]) == (exercise, status)


@pytest.fixture
def run_gradescope(run_command, exercise_directory, tmp_path):
    def run(files):
        assert (
            "essay needs a person"
            in run_command("gradescope --folder own --chapter 99").stdout
        )
        with zipfile.ZipFile("autograder.zip") as archive:
            assert {"setup.sh", "run_autograder", "code/bandits.py"} <= set(
                archive.namelist()
            )
            archive.extractall("source")
        for name in ("submission", "results"):
            Path(name).mkdir()
        for name, source in files.items():
            Path("submission", name).write_text(source)
        run_autograder(tmp_path, Launcher())
        return json.loads(Path("results/results.json").read_text())

    return run


@pytest.mark.slow
@pytest.mark.version_dependent
def test_run_autograder_scores_best_file(run_gradescope):
    results = run_gradescope({"a b.py": "def double(x): return x**2", "c.py": ""})
    [test] = results["tests"]
    assert (results["score"], test["max_score"], test["status"]) == (3, 4, "failed")
    assert "essay" in results["output"]


@pytest.mark.slow
def test_run_autograder_gives_ungraded_work_no_score(run_gradescope):
    results = run_gradescope({"a.rar": "Rar!"})
    assert not {"score", "tests"} & set(results) and ".rar" in results["output"]


@pytest.mark.slow
def test_assign_and_check_accept_files_of_instructors_guide(run_command):
    guide = (get_data_directory("chapters") / "instructors.qmd").read_text("utf-8")
    pattern = r"`(mine/[\w/-]+\.\w+)`[^\n]*\n\n```\w+\n(.*?)```"
    for name, text in re.findall(pattern, guide, re.DOTALL):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, "utf-8")
    command = re.search(r"bandits (assign .*?)\n```", guide, re.DOTALL)[1]
    run_command(command.replace("\\\n", ""))
    solution = get_data_directory("solutions") / "epsilon-greedy-probabilities"
    Path("a.py").write_text(
        (solution / "answer.py").read_text("utf-8")
        + "def regret(q, n): return sum((max(q) - x) * m for x, m in zip(q, n))"
    )
    output = run_command("check a.py --folder mine --hidden").stdout
    assert "Passed: 3 of 3" in output and "Passed: 7 of 7" in output

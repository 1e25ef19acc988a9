"""What is particular to bubblewrap and its fork server."""

import shutil
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

from banditbook.grading.batch import mark_program
from banditbook.grading.evaluation import Program
from banditbook.grading.loading.cells import Cell
from banditbook.grading.marking import check_source
from banditbook.grading.sandbox.launchers import (
    LINKER_ENVIRONMENT,
    PACKAGE_DIRECTORY,
    PYTHON,
    create_bubblewrap_launcher,
)
from banditbook.grading.scoring import validate_checks
from tests.exercises.catalogue import (
    for_each_marked_exercise,
    read_solution,
)
from tests.exercises.mistakes import load_mistakes

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")


@pytest.fixture
def grade_body(grade_double):
    """Grade a correct answer that first executes `body`."""

    def grade(body, **options):
        code = f"import os\ndef double(x):\n    {body}\n    return 2 * x"
        return grade_double(code, **options)

    return grade


def test_private_paths_are_hidden_even_inside_the_library(grade_body):
    directory = PACKAGE_DIRECTORY / "grading/gradebook"
    body = f"assert os.listdir({str(directory)!r})"
    assert grade_body(body).status == "passed"
    launcher = create_bubblewrap_launcher([directory])
    assert "AssertionError" in str(grade_body(body, launcher=launcher))


def test_network_namespace_blocks_loopback_without_seccomp(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        code = f"import socket; socket.create_connection({listener.getsockname()})"
        isolated, shared = (
            subprocess.run(
                [*sandbox.wrapper, *options, PYTHON, "-S", "-c", code],
                capture_output=True,
                env=LINKER_ENVIRONMENT,
            )
            for options in ([], ["--share-net"])
        )
    assert shared.returncode == 0
    assert b"ConnectionRefusedError" in isolated.stderr


def test_seccomp_filter_refuses_sockets(grade_body):
    assert "PermissionError" in str(grade_body("import socket; socket.socket()"))


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("import threading; threading.Thread(target=int).start()", "passed", "4 of 4"),
        ("os.fork() or os._exit(0)", "failed", "PermissionError"),
        ("bytearray(2**31)", "failed", "memory limit of 1 GB"),
        ("open('/anywhere', 'w')", "failed", "Read-only"),
    ],
)
def test_sandbox_reports_misbehaviour(grade_body, body, status, message):
    report = grade_body(body)
    assert report.status == status and message in str(report)


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        "open('/tmp/note', 'w').close()",
        "os.makedirs('/tmp/note/inner'); os.chmod('/tmp/note', 0)",
        "os.chmod('/tmp', 0)",
        "import numpy; numpy.note = 1",
    ],
)
def test_fork_server_leaves_no_state_for_next_submission(grade_body, body):
    grade_body(body)
    probe = "assert 'note' not in os.listdir('/tmp'); import numpy; "
    assert grade_body(probe + "assert 'note' not in vars(numpy)").status == "passed"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("[os.kill(os.getppid(), signal) for signal in (2, 9, 19)]", "passed"),
        ("import resource; resource.prlimit(os.getppid(), 7, (3, 3))", "failed"),
        ("os.setpriority(os.PRIO_PROCESS, os.getppid(), 19)", "failed"),
    ],
)
def test_fork_server_is_unaffected_by_its_child(grade_body, body, status):
    # The assertion confines the call to the server of this test's own sandbox.
    assert grade_body(f"assert os.getppid() == 1; {body}").status == status
    assert grade_body("assert os.getppid() == 1").status == "passed"


def test_create_bubblewrap_launcher_explains_missing_program(monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *args, **kwargs: None)
    with pytest.raises(ValueError, match="apt install.*--isolation wasm"):
        create_bubblewrap_launcher()


@pytest.mark.slow
def test_sandbox_fits_scientific_libraries(grade_body):
    body = "import numba, scipy.stats, seaborn, matplotlib.pyplot as p; p.plot()"
    assert grade_body(body, seconds=20).status == "passed"


@pytest.mark.slow
@for_each_marked_exercise
def test_mark_program_passes_alternative_with_private_seed(exercise, sandbox):
    program = Program([Cell("", read_solution(exercise.name, "alternative.py"))])
    checks = [replace(check, seed="private") for check in validate_checks(exercise)]
    report = mark_program(program, exercise, sandbox, checks=checks)
    assert (report.status, report.score) == ("passed", exercise.points), report


@pytest.mark.slow
@for_each_marked_exercise
def test_mark_program_agrees_with_check_source_on_mistake(exercise, sandbox):
    code = load_mistakes(exercise.name)[0].build_source()
    expected = check_source(exercise.checks, code, exercise.answer_name)
    actual = mark_program(Program([Cell("", code)]), exercise, sandbox)
    assert (actual.status, actual.score) == (expected.status, expected.score)

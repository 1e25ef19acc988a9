"""What a submission can see, and its limits, under each kind of isolation."""

import contextlib
import socket
import sys

import pytest

from banditbook.grading.exercises import get_data_directory
from banditbook.grading.loading.cells import Cell
from banditbook.grading.loading.planning import Attempt
from banditbook.grading.sandbox import isolation
from banditbook.grading.sandbox.isolation import Isolation, create_isolated_launcher
from banditbook.grading.sandbox.launchers import Launcher
from banditbook.grading.sandbox.monitor import PROCESS_ENDED, open_monitored_session
from banditbook.grading.scoring import run_checks, validate_checks

ANSWER_FACTORY = """def define_answer(body):
    namespace = {"__name__": "__main__"}
    exec(f"import os\\ndef double(x):\\n    {body}\\n    return 2 * x", namespace)
    return namespace["double"]
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs bubblewrap")


@pytest.fixture(
    scope="module",
    params=[
        pytest.param("sandbox", marks=linux_only, id="bubblewrap"),
        pytest.param("wasm_launcher", marks=pytest.mark.slow, id="wasm"),
    ],
)
def launcher(request):
    return request.getfixturevalue(request.param)


class SharedRunner:
    """Defines answers in one process until it ends, since Pyodide starts slowly."""

    def __init__(self, launcher):
        self.launcher, self.cleanup = launcher, contextlib.ExitStack()
        self.factory = None

    def check_answer(self, checks, body):
        if not self.factory:
            self.start_process()
        report = run_checks(checks, self.factory(body)).report
        if PROCESS_ENDED in (outcome.feedback for outcome in report.outcomes):
            self.factory = None
        return report

    def start_process(self):
        self.cleanup.close()
        session = self.cleanup.enter_context(open_monitored_session(self.launcher, 10))
        runner = session.peer.request("root")
        runner.configure([Cell("", ANSWER_FACTORY)], "work.py", "double", 10, int)
        self.factory, _ = runner.run_attempt(Attempt((0,), "define_answer"))
        session.on_loaded()


@pytest.fixture(scope="module")
def shared_runner(launcher):
    runner = SharedRunner(launcher)
    with runner.cleanup:
        yield runner


@pytest.fixture
def check_body(shared_runner, double_exercise):
    """Check a correct answer that first executes `body`."""
    checks = validate_checks(double_exercise)
    return lambda body: shared_runner.check_answer(checks, body)


@pytest.mark.slow
def test_launcher_hides_instructor_files(check_body, grade_double, exercise_directory):
    paths = [
        exercise_directory / "double/checks.py",
        get_data_directory("solutions"),
        get_data_directory("exercises") / "decaying-epsilon",
    ]
    visible = f"[os.path.exists(path) for path in {list(map(str, paths))}]"
    control = f"import os\ndef double(x): return 2 * x * all({visible})"
    assert grade_double(control, launcher=Launcher()).status == "passed"
    assert check_body(f"assert not any({visible})").status == "passed"


def test_launcher_keeps_writes_from_the_host(check_body, tmp_path):
    body = f"os.makedirs({str(tmp_path / 'new')!r}, exist_ok=True)"
    check_body(body)
    assert not (tmp_path / "new").exists()


def test_launcher_blocks_connections(check_body):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = listener.getsockname()
        body = f"import socket; socket.create_connection({address}, 1).send(b'.')"
        assert check_body(body).status == "ungraded"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("print('x' * 10**7)", "passed", "4 of 4"),
        ("input('Press Enter')", "passed", "4 of 4"),
        ("os.system('')", "passed", "4 of 4"),
        ("assert 'PYTEST_VERSION' not in os.environ", "passed", "4 of 4"),
        (
            "import numpy as np; np.bincount(np.ones(5, np.int64))",
            "passed",
            "4 of 4",
        ),
        (
            "import functools; f = functools.cache(lambda n: f(n + 1)); f(0)",
            "failed",
            "RecursionError",
        ),
        ("while input() != 'q': pass", "failed", "EOFError"),
        ("open('mine.txt')", "ungraded", "FileNotFoundError"),
        ("import absent", "ungraded", "the module absent"),
        ("import subprocess; subprocess.run('')", "ungraded", "another process"),
        ("raise SystemExit", "failed", "SystemExit"),
        ("os._exit(0)", "failed", "ended its own process"),
        ("bytearray(2**30)", "failed", "memory limit of 1 GB"),
        ("open('big', 'wb').write(bytes(2**27))", "failed", "OSError"),
        ("[open(os.devnull) for _ in range(300)]", "failed", "OSError"),
        (
            "raise ValueError('\\x1b[2J\\ud800')",
            "failed",
            "ValueError (line 3, in double): ?[2J?",
        ),
        ('os.write(4, b\'{"status": "passed"}\\n\')', "failed", "0 of 4"),
        ("return 'x' * 2**25", "failed", "more than 32 MB"),
    ],
)
def test_launcher_reports_misbehaviour(check_body, body, status, message):
    report = check_body(body)
    assert report.status == status and message in str(report)


@pytest.mark.slow
@pytest.mark.version_dependent
@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("while x == 3: print(x)", "0.2 s of CPU time in one call"),
        ("if x == 3: import time; time.sleep(600)", "waiting. Look for time.sleep"),
    ],
)
def test_timeout_keeps_points_already_earned(grade_double, launcher, body, message):
    code = f"def double(x):\n    {body}\n    return 2 * x"
    report = grade_double(code, seconds=0.2, launcher=launcher)
    assert (report.status, report.score) == ("timeout", 3) and message in str(report)


@pytest.mark.slow
def test_launcher_starts_each_attempt_in_the_same_state(grade_double, launcher):
    code = """def double(x):
    import numpy, os
    state = os.path.exists("/tmp/note"), "note" in vars(numpy), hash("text")
    numpy.note = open("/tmp/note", "w")
    raise ValueError(state, numpy.random.default_rng().random())"""
    first, second = (str(grade_double(code, launcher=launcher)) for _ in range(2))
    assert first == second and "(False, False," in first


def test_create_isolated_launcher_falls_back_only_by_default(monkeypatch, capsys):
    monkeypatch.setattr("shutil.which", lambda *args, **kwargs: None)
    monkeypatch.setattr(isolation, "create_wasm_launcher", lambda paths: paths)
    assert create_isolated_launcher(None, ["private"]) == ["private"]
    assert "run under --isolation wasm" in capsys.readouterr().err
    with pytest.raises(ValueError, match="needs bubblewrap"):
        create_isolated_launcher(Isolation.BUBBLEWRAP)

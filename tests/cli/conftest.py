import shlex
import sys
from types import SimpleNamespace

import pytest

from banditbook import cli
from banditbook.grading import workspace


@pytest.fixture
def run_command(monkeypatch, capsys, tmp_path):
    """Run a `bandits` command in an empty directory, and assert its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workspace, "user_state_path", lambda _: tmp_path / ".state")

    def run(line, status=0):
        monkeypatch.setattr(sys, "argv", ["bandits", *shlex.split(line)])
        with pytest.raises(SystemExit) as exit_info:
            cli.main()
        stdout, stderr = capsys.readouterr()
        assert (exit_info.value.code or 0) == status, stdout + stderr
        assert status != 2 or stderr.count("\n") == 1
        return SimpleNamespace(stdout=stdout, stderr=stderr)

    return run

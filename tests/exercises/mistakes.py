"""Build the wrong answers that solutions/NAME/mistakes.toml describes."""

import tomllib
from dataclasses import dataclass

from tests.exercises.catalogue import (
    SOLUTIONS,
    read_solution,
)


@dataclass(frozen=True)
class Mistake:
    """One table of a mistakes.toml. docs/exercises.md explains its keys."""

    exercise_name: str
    name: str
    description: str
    check: str
    edits: list[dict[str, str]]
    raises: str | None = None

    def build_source(self):
        """Return the exercise's answer.py with `edits` applied in order."""
        source = read_solution(self.exercise_name)
        for edit in self.edits:
            match_count = source.count(edit["old"])
            if match_count != 1:
                raise ValueError(
                    f"{self.exercise_name}, {self.name}: old = {edit['old']!r} occurs "
                    f"{match_count} times in answer.py, but must occur once."
                )
            source = source.replace(edit["old"], edit["new"])
        return source


def load_mistakes(exercise_name):
    """Return the mistakes of an exercise, or none if it has no mistakes.toml."""
    path = SOLUTIONS / exercise_name / "mistakes.toml"
    tables = tomllib.loads(path.read_text("utf-8")) if path.exists() else {}
    return [Mistake(exercise_name, name, **table) for name, table in tables.items()]

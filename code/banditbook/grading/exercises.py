"""Find and read exercise directories."""

import ast
import difflib
import re
from dataclasses import dataclass, field
from pathlib import Path

from banditbook.grading.rubrics import Criterion, read_rubric, sum_points
from banditbook.grading.yaml_text import parse_yaml

DIFFICULTIES = {1: "quick check", 2: "standard", 3: "project"}
KINDS = ("proof", "calculation", "experiment", "code")
FRONT_MATTER_FIELDS = {
    "title": ("text", lambda value: isinstance(value, str)),
    "chapter": ("a whole number", lambda value: isinstance(value, int)),
    "order": ("a number", lambda value: isinstance(value, int | float)),
    "difficulty": ("1, 2 or 3", lambda value: value in list(DIFFICULTIES)),
    "kind": (f"one of {', '.join(KINDS)}", lambda value: value in KINDS),
    "points": ("above 0", lambda value: isinstance(value, int | float) and value > 0),
}
HIDDEN_CHECKS_FILE = "hidden_checks.py"
RUBRIC_FILE = "rubric.yml"
# An instructor's directory named after a book exercise adds or replaces these.
EXTENSION_FILES = (HIDDEN_CHECKS_FILE, RUBRIC_FILE)
EXERCISE_FILES = ("statement.md", "hints.md", "starter.py", "checks.py")


@dataclass(frozen=True)
class Exercise:
    """One exercise directory.

    `starter`, `checks` and `answer_name` are None if only a person marks it. `points`
    is the total of checks.py, or else of the rubric. `files` has each file by name.
    """

    name: str
    path: Path
    title: str
    chapter: int
    order: float
    difficulty: int
    kind: str
    points: float
    statement: str
    hints: tuple[str, ...]
    starter: str | None
    checks: str | None
    answer_name: str | None
    rubric: tuple[Criterion, ...] = ()
    hidden_checks: str | None = None
    files: dict[str, Path] = field(default_factory=dict, compare=False)

    @property
    def marked(self) -> bool:
        """Whether the exercise is marked automatically."""
        return self.checks is not None

    @property
    def hand_points(self) -> float:
        """The points that a person gives. They are added to those of any checks."""
        return sum_points(self.rubric) if self.marked else self.points


def get_data_directory(name: str) -> Path:
    """Find a directory that a wheel holds in the package and a checkout at its top."""
    package = Path(__file__).resolve().parents[1]
    return package / name if (package / name).is_dir() else package.parents[1] / name


def load_exercises(directory: str | Path | None = None) -> list[Exercise]:
    """Read every exercise in `directory` (by default the book's), in reading order."""
    exercises = map(read_exercise, _find_exercise_directories(directory).values())
    return sorted(exercises, key=lambda e: (e.chapter, e.order, e.name))


def load_exercise(name: str, directory: str | Path | None = None) -> Exercise:
    """Read the exercise called `name` in `directory` (by default the book's)."""
    directories = _find_exercise_directories(directory)
    if name not in directories:
        matches = difflib.get_close_matches(str(name), directories, n=1)
        suggestion = f"Did you mean {matches[0]!r}? " if matches else ""
        raise ValueError(
            f"There is no exercise named {name!r}. "
            f"{suggestion}`bandits exercises` lists the names."
        )
    return read_exercise(directories[name])


def load_catalogue(directory: Path | None) -> list[Exercise]:
    """Return the exercises in `directory`, and the book's whose names differ."""
    custom = load_exercises(directory) if directory else []
    return merge_catalogues(load_exercises(), custom)


def merge_catalogues(base: list[Exercise], custom: list[Exercise]) -> list[Exercise]:
    """Return `custom`, and those of `base` that share no name or answer with it."""
    names = {e.name for e in custom}
    answers = {e.answer_name for e in custom if e.marked}
    kept = [e for e in base if e.name not in names and e.answer_name not in answers]
    return sorted(kept + custom, key=lambda e: (e.chapter, e.order))


def select_exercises(
    names: list[str] | None, chapter: int | None, directory: Path | None
) -> list[Exercise]:
    """Return the exercises called `names`, then the rest of those in `chapter`."""
    custom = {e.name: e for e in load_exercises(directory)} if directory else {}
    selected = [custom.get(name) or load_exercise(name) for name in names or []]
    if chapter is not None:
        in_chapter = [e for e in load_catalogue(directory) if e.chapter == chapter]
        if not in_chapter:
            raise ValueError(f"--chapter is {chapter}, which has no exercises.")
        selected += in_chapter
    return list({e.name: e for e in selected}.values())


def read_exercise(path: Path) -> Exercise:
    """Read one exercise directory, or one that extends the book's of that name."""
    extension_path = path
    if not (path / "statement.md").exists():
        path = load_exercise(path.name).path
    candidates = [path / name for name in EXERCISE_FILES + EXTENSION_FILES]
    candidates += [extension_path / name for name in EXTENSION_FILES]
    files = {file.name: file for file in candidates if file.exists()}
    fields, statement = _parse_statement(path / "statement.md")
    hints = re.split(
        r"^---\s*$", _read_optional_text(path / "hints.md") or "", flags=re.MULTILINE
    )
    starter, checks = (
        _read_optional_text(path / "starter.py"),
        _read_optional_text(path / "checks.py"),
    )
    if (starter is None) != (checks is None):
        raise ValueError(f"{path} must hold both starter.py and checks.py, or neither.")
    hidden_file = files.get(HIDDEN_CHECKS_FILE)
    if hidden_file and checks is None:
        raise ValueError(
            f"{hidden_file} has no answer to check: there is no starter.py."
        )
    rubric = read_rubric(files[RUBRIC_FILE]) if RUBRIC_FILE in files else ()
    if rubric and checks is None and abs(sum_points(rubric) - fields["points"]) > 1e-6:
        raise ValueError(
            f"{files[RUBRIC_FILE]} adds up to {sum_points(rubric):g} points, "
            f"but statement.md says {fields['points']:g}."
        )
    return Exercise(
        name=path.name,
        path=path,
        statement=statement,
        hints=tuple(hint.strip() for hint in hints if hint.strip()),
        starter=starter,
        checks=checks,
        answer_name=None if starter is None else _find_answer_name(starter, path),
        rubric=rubric,
        hidden_checks=_read_optional_text(hidden_file) if hidden_file else None,
        files=files,
        **fields,
    )


def _find_exercise_directories(directory: str | Path | None) -> dict[str, Path]:
    root = (
        get_data_directory("exercises")
        if directory is None
        else Path(directory).resolve()
    )
    statements = [*root.glob("statement.md"), *root.glob("*/statement.md")]
    paths = [file.parent for file in statements]
    if directory is not None:
        paths += [p for p in (root, *root.glob("*/")) if _is_extension(p)]
    if not paths:
        raise ValueError(
            f"{root} holds no exercise: a directory with a statement.md, or one "
            f"with a book exercise's name and a {HIDDEN_CHECKS_FILE}."
        )
    return {path.name: path for path in paths}


def _is_extension(path: Path) -> bool:
    """Return whether `path` extends a book exercise. No hidden check is ignored."""
    if (path / "statement.md").exists():
        return False
    if re.search(r"hidden *= *True", _read_optional_text(path / "checks.py") or ""):
        raise ValueError(
            f"{path} has a checks.py but no statement.md. To add checks to a book "
            f"exercise, name the file {HIDDEN_CHECKS_FILE}."
        )
    if (path / HIDDEN_CHECKS_FILE).exists():
        return True
    book_path = get_data_directory("exercises") / path.name
    return (path / RUBRIC_FILE).exists() and book_path.is_dir()


def _read_optional_text(file: Path) -> str | None:
    return file.read_text("utf-8-sig", errors="replace") if file.exists() else None


def _parse_statement(file: Path) -> tuple[dict, str]:
    match = re.match(
        r"\s*---\s*\n(.*?)\n---\s*\n(.*)", _read_optional_text(file) or "", re.DOTALL
    )
    fields = parse_yaml(match[1], f"{file}: the front matter") if match else None
    if not match or not isinstance(fields, dict):
        raise ValueError(f"{file} must begin with front matter between lines of ---.")
    for key, (allowed, is_valid) in FRONT_MATTER_FIELDS.items():
        if not is_valid(value := fields.get(key)):
            raise ValueError(f"{file}: {key} is {value!r}, but must be {allowed}.")
    return {key: fields[key] for key in FRONT_MATTER_FIELDS}, match[2].strip()


def _find_answer_name(starter: str, path: Path) -> str:
    """Return the name of the last class or function that the starter defines."""
    for node in reversed(ast.parse(starter, path / "starter.py").body):
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            return node.name
    raise ValueError(f"{path / 'starter.py'} must define a class or a function.")

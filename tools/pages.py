"""Read the book's pages, with their exercises and solutions."""

import itertools
import re
import string
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from banditbook.grading.exercises import DIFFICULTIES, Exercise, load_exercises
from tools import ROOT, BuildError, read_text
from tools.cells import FENCE, Cell, parse_cells

EXERCISE_INCLUDE = re.compile(r"^\{\{< include (_exercises/\d+\.qmd) >\}\}$", re.M)
INCLUDE = re.compile(r"^\{\{< include (?!_exercises/)(\S+) >\}\}$", re.MULTILINE)
SOLUTION_SETUP = """\
import matplotlib.pyplot as plt
import numpy as np

import bandits

bandits.use_theme()"""


@dataclass
class Task:
    """An exercise as cells: its statement, its starter and check, and its solution."""

    exercise: Exercise
    statement: Cell
    starter: list[Cell]
    solution: list[Cell]

    @property
    def folded_hints(self) -> str:
        """Markdown that folds each hint inside the one before."""
        text = ""
        for number, hint in reversed(list(enumerate(self.exercise.hints, 1))):
            text = (
                f'::: {{.fold .hint summary="Hint {number}"}}\n{hint}\n\n{text}\n:::\n'
            )
        return text


@dataclass
class Page:
    """A chapter or appendix. Its exercises stand between `head` and `tail`."""

    file: str
    number: str  # "3" for a chapter, "B" for an appendix, "" if unnumbered
    head: list[Cell]
    tasks: list[Task]
    tail: list[Cell]
    solution_setup: Cell

    @property
    def name(self) -> str:
        return "00-preface" if self.file == "index.qmd" else Path(self.file).stem

    @property
    def url(self) -> str:
        return self.file.removesuffix(".qmd") + ".html"

    @property
    def title(self) -> str:
        return re.findall(r"^# (.*?)\s*(?:\{[#.].*\})?$", self.head[0].text, re.M)[0]

    @property
    def cells(self) -> list[Cell]:
        """What a student's notebook holds, in order."""
        cells = list(self.head)
        for task in self.tasks:
            cells += [task.statement, *task.starter]
        return cells + self.tail

    @property
    def solution_cells(self) -> list[Cell]:
        solutions = [cell for task in self.tasks for cell in task.solution]
        return [self.solution_setup, *solutions] if solutions else []

    @property
    def has_notebook(self) -> bool:
        return any(cell.is_code for cell in self.cells)


def read_config() -> dict[str, Any]:
    return dict(yaml.load(read_text(ROOT / "_quarto.yml"), yaml.CSafeLoader))


def list_page_files() -> list[str]:
    """The files of the chapters and appendices in _quarto.yml, in order."""
    book = read_config()["book"]
    files: list[str] = []
    for entry in book["chapters"] + book["appendices"]:
        files += entry["chapters"] if isinstance(entry, dict) else [entry]
    return files


def read_pages(include_solutions: bool = True) -> list[Page]:
    appendices = read_config()["book"]["appendices"]
    letters, integers = iter(string.ascii_uppercase), map(str, itertools.count(1))
    try:
        exercises = load_exercises(ROOT / "exercises")
    except ValueError as error:
        raise BuildError(error) from None
    pages = []
    for file in list_page_files():
        text = _expand_includes(ROOT / file, (ROOT / file).parent)
        title = re.search(r"^# .*", FENCE.sub("", text), re.MULTILINE)
        if not title:
            raise BuildError(f"{file} must begin with a line `# Title`")
        number = ""
        if ".unnumbered" not in title[0]:
            number = next(letters if file in appendices else integers)
        prefix = Path(file).stem[:2]
        tasks = [
            _read_task(exercise, include_solutions)
            for exercise in exercises
            if f"{exercise.chapter:02}" == prefix
        ]
        include = EXERCISE_INCLUDE.search(text)
        if tasks and not include:
            line = "{{< include _exercises/" + prefix + ".qmd >}}"
            raise BuildError(f"{file} has exercises but lacks the line {line}")
        head, _, tail = text.partition(include[0]) if include else (text, "", "")
        setup = Cell(SOLUTION_SETUP, is_code=True)
        cells = parse_cells(head, file), parse_cells(tail, file)
        pages.append(Page(file, number, cells[0], tasks, cells[1], setup))
    return pages


def _expand_includes(path: Path, page_directory: Path) -> str:
    """Resolve includes as Quarto does: from the page or, after /, from the root."""
    if not path.exists():
        raise BuildError(f"{path.relative_to(ROOT).as_posix()} is missing")

    def read_included(match: re.Match[str]) -> str:
        base = ROOT if match[1].startswith("/") else page_directory
        return _expand_includes(base / match[1].lstrip("/"), page_directory).rstrip()

    return INCLUDE.sub(read_included, read_text(path))


def _read_task(exercise: Exercise, include_solution: bool) -> Task:
    tags = [DIFFICULTIES[exercise.difficulty], exercise.kind]
    starter = []
    if exercise.starter is not None:
        tags.append(f"checked as `{exercise.name}`")
        check = f'bandits.check("{exercise.name}", {exercise.answer_name})'
        starter = [Cell(exercise.starter.strip(), True), Cell(check, True)]
    statement = (
        f"::: {{#exr-{exercise.name}}}\n## {exercise.title}\n\n"
        f"[{' · '.join(tags)}]{{.about}}\n\n{exercise.statement}\n\n:::\n"
    )
    solution = _read_solution(exercise.name) if include_solution else []
    return Task(exercise, Cell(statement), starter, solution)


def _read_solution(name: str) -> list[Cell]:
    file = f"solutions/{name}/solution.qmd"
    text = _expand_includes(ROOT / file, ROOT / "chapters")
    cells = parse_cells(text, file)
    # The site and the PDF put a solution in different chapters, so a number in it
    # would differ between them.
    labels = re.findall(r"\{#([\w-]+)", FENCE.sub("", text))
    labels += [cell.options["label"] for cell in cells if "label" in cell.options]
    if labels:
        raise BuildError(f"{file}: a solution takes no labels, but has {labels[0]}")
    return cells

"""Split Quarto Markdown into cells of prose and of Python."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from tools import BuildError

FENCE = re.compile(r"^(`{3,})([^`\n]*)\n(.*?)^\1[ \t]*$", re.MULTILINE | re.DOTALL)
OPTION_LINE = re.compile(r"^#\| ?(.*\n)", re.MULTILINE)

Output = dict[str, Any]


@dataclass
class Cell:
    """Prose, or Python with its Quarto options and, once it has run, its outputs."""

    text: str
    is_code: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    outputs: list[Output] = field(default_factory=list)

    @property
    def is_executed(self) -> bool:
        return self.is_code and self.options.get("eval", True)


def parse_cells(text: str, source_name: str) -> list[Cell]:
    """Split `text` at its Python cells. Errors name it as `source_name`."""
    cells, start = [], 0
    for fence in FENCE.finditer(text):
        if fence[2].strip() == "{python}":
            cells.append(Cell(text[start : fence.start()]))
            cells.append(_parse_code_cell(fence[3], source_name))
            start = fence.end()
    return [*cells, Cell(text[start:])]


def _parse_code_cell(body: str, source_name: str) -> Cell:
    try:
        options = yaml.load("".join(OPTION_LINE.findall(body)), yaml.CSafeLoader) or {}
    except yaml.YAMLError as error:
        raise BuildError(
            f"{source_name}: cell options are not YAML:\n{error}"
        ) from None
    return Cell(OPTION_LINE.sub("", body).strip(), is_code=True, options=options)

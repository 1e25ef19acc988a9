"""Read rubric.yml: the criteria by which a person marks an answer."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from banditbook.grading.yaml_text import parse_yaml


@dataclass(frozen=True)
class Criterion:
    """One entry of a rubric. `part` is a label such as "b", or empty."""

    text: str
    points: float
    part: str = ""

    def __str__(self) -> str:
        return f"({self.part}) {self.text}" if self.part else self.text


def read_rubric(file: Path) -> tuple[Criterion, ...]:
    """Return the criteria in `file`. An empty file has none."""
    entries = parse_yaml(file.read_bytes(), str(file))
    if not isinstance(entries, list | None):
        raise ValueError(
            f"{file} must be a list of entries such as "
            "`- {part: b, points: 3, criterion: 'States the bound.'}`."
        )
    return tuple(
        _parse_criterion(entry, f"{file}, entry {number}")
        for number, entry in enumerate(entries or [], start=1)
    )


def sum_points(criteria: Iterable[Criterion]) -> float:
    """Return the points of `criteria`, without rounding error."""
    return round(sum(criterion.points for criterion in criteria), 6)


def _parse_criterion(entry: object, location: str) -> Criterion:
    if not isinstance(entry, dict):
        raise ValueError(
            f"{location} is {entry!r}, but must have points and criterion."
        )
    if unknown_keys := [k for k in entry if k not in ("part", "points", "criterion")]:
        raise ValueError(
            f"{location} has the key {unknown_keys[0]!r}, but the keys are part, "
            "points and criterion. Put a criterion that has a comma in quotes."
        )
    text, points, part = entry.get("criterion"), entry.get("points"), entry.get("part")
    if not isinstance(text, str) or not text.strip():
        raise ValueError(f"{location}: criterion is {text!r}, but must be text.")
    is_number = isinstance(points, int | float) and not isinstance(points, bool)
    if points is None or not is_number or not 0 < points < math.inf:
        raise ValueError(f"{location}: points is {points!r}, but must be above 0.")
    if part is not None and type(part) not in (str, int):
        raise ValueError(f"{location}: part is {part!r}, but must be a label like b.")
    label = "" if part is None else str(part).strip("() ")
    return Criterion(" ".join(text.split()), points, label)

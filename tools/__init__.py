"""What Quarto cannot do for the book. docs/building.md gives each module's reason."""

import re
import sys
from pathlib import Path

from bandits import __version__

ROOT = Path(__file__).resolve().parents[1]
BUILD_DIRECTORY = ROOT / "_build"
GENERATED_DIRECTORY = BUILD_DIRECTORY / "generated"
EXTENSION_DIRECTORY = ROOT / "_extensions/book"
NODE_MODULES = ROOT / "node_modules"
WHEEL_NAME = f"bandit_book-{__version__}-py3-none-any.whl"
ANSI_COLOUR = re.compile(r"\x1b\[[\d;]*m")

# nbformat imports jsonschema, which imports this optional package if it can. That takes
# two seconds, for a kind of validation that no notebook needs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


class BuildError(Exception):
    """An error in the sources that stops the build."""


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def read_macros() -> dict[str, str]:
    """The body of each of the book's TeX macros, by its name with the backslash."""
    definitions = read_text(EXTENSION_DIRECTORY / "macros.tex")
    return dict(re.findall(r"\{(\\[A-Za-z]+)\}\{(.*)\}", definitions))


def write_if_changed(path: Path, content: str | bytes) -> None:
    """Write a file, but leave an equal one untouched so that no preview reloads."""
    data = content.encode() if isinstance(content, str) else content
    if not path.exists() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)

"""Format executed pages as notebooks: plain Markdown, code, and text outputs."""

import json
import os
import re
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from tools import EXTENSION_DIRECTORY, ROOT, WHEEL_NAME, BuildError, write_if_changed
from tools.cache import map_cached
from tools.cells import Cell, Output
from tools.page_inputs import NOTEBOOK_METADATA, BookData, select_book_data
from tools.pages import Page, read_config
from tools.quarto import HEAP_SETTINGS, find_quarto_program
from tools.site_links import SiteLinks

CELL_BREAK = "<!-- cell -->"
CODE_PLACEHOLDER = "<!-- code -->"
INSTALL_NOTE = """\
> **To run this notebook** you need Python 3.11 or later and the book's library.
> {instruction}
> (The package called `bandits` on PyPI is unrelated.) In a copy of the book's
> repository, `make lab` sets everything up. Figures and games appear when you run
> the cells."""
MANUAL_INSTRUCTION = (
    "If `import bandits` fails, click *Library to run it* under the title of any "
    "chapter on the book's site, put that file in this notebook's folder, "
    f"run `%pip install {WHEEL_NAME}` in a cell and restart the kernel."
)
AUTOMATIC_INSTRUCTION = (
    "The first cell installs it if it is missing. Restart the kernel if pip says so."
)
INSTALL_CODE = """\
from importlib.util import find_spec

if find_spec("banditbook") is None:
    %pip install --quiet {wheel_url}"""


@dataclass(frozen=True)
class _Document:
    """A notebook's prose, as Pandoc is given it."""

    text: str
    chapter: str  # the number within which its headings are numbered
    book_data: str


def format_notebooks(
    pages: list[Page], book: BookData, links: SiteLinks
) -> dict[str, str]:
    """The text of every notebook, by its path inside the notebooks' directory."""
    cells_by_file, documents = {}, []
    for page in pages:
        if page.has_notebook:
            cells = cells_by_file[f"{page.name}.ipynb"] = _list_chapter_cells(page)
            documents.append(_make_document(cells, page.number, book))
        if page.solution_cells:
            cells = _list_solution_cells(page)
            cells_by_file[f"solutions/{page.name}.ipynb"] = cells
            documents.append(_make_document(cells, "", book))
    dependencies = [Path(__file__), ROOT / read_config()["bibliography"]]
    dependencies += [
        *EXTENSION_DIRECTORY.glob("*.lua"),
        EXTENSION_DIRECTORY / "macros.tex",
    ]
    texts = map_cached(_convert_to_commonmark, documents, dependencies)
    return {
        file: _format_notebook(cells, text, links)
        for (file, cells), text in zip(cells_by_file.items(), texts, strict=True)
    }


def _list_chapter_cells(page: Page) -> list[Cell]:
    cells = list(page.head)
    for task in page.tasks:
        hints = Cell(task.folded_hints)
        cells += [Cell(CELL_BREAK), task.statement, hints, *task.starter]
    return [*cells, Cell(CELL_BREAK), *page.tail]


def _list_solution_cells(page: Page) -> list[Cell]:
    cells = [Cell(f"# Solutions: {page.title}"), page.solution_setup]
    for task in page.tasks:
        heading = Cell(f"## @exr-{task.exercise.name}. {task.exercise.title}")
        cells += [heading, *task.solution]
    return cells


def _format_notebook(cells: list[Cell], plain: str, links: SiteLinks) -> str:
    """A notebook of the code in `cells`, and of their prose as CommonMark, `plain`."""
    code_cells = enumerate((cell for cell in cells if cell.is_executed), 1)
    converted = _list_install_cells(links)
    for piece in re.split(f"({CELL_BREAK}|{CODE_PLACEHOLDER})", plain):
        if piece == CODE_PLACEHOLDER:
            converted.append(_convert_code_cell(*next(code_cells)))
        elif piece != CELL_BREAK and piece.strip():
            converted.append(new_markdown_cell(piece.strip()))
    for index, cell in enumerate(converted):
        cell.id = f"cell-{index}"
    notebook = new_notebook(cells=converted, metadata=NOTEBOOK_METADATA)
    return f"{nbformat.writes(notebook)}\n"


def _list_install_cells(links: SiteLinks) -> list[nbformat.NotebookNode]:
    instruction = AUTOMATIC_INSTRUCTION if links.wheel_url else MANUAL_INSTRUCTION
    cells = [new_markdown_cell(INSTALL_NOTE.format(instruction=instruction))]
    if links.wheel_url:
        cells.append(new_code_cell(INSTALL_CODE.format(wheel_url=links.wheel_url)))
    return cells


def _format_as_markdown(cell: Cell) -> str:
    """Prose as it is. Of code that runs, a placeholder and the caption."""
    if not cell.is_code:
        return cell.text
    if not cell.is_executed:
        return f"````python\n{cell.text}\n````"
    caption = cell.options.get("fig-cap") or cell.options.get("tbl-cap")
    if not isinstance(caption, str):
        return CODE_PLACEHOLDER
    label = cell.options.get("label", "")
    number = f"**@{label}.** " if label.startswith(("fig-", "tbl-")) else ""
    return f"{CODE_PLACEHOLDER}\n\n{number}{caption}\n\n{CELL_BREAK}"


def _make_document(cells: list[Cell], chapter: str, book: BookData) -> _Document:
    text = "\n\n".join(map(_format_as_markdown, cells))
    text = re.sub(
        r"\$\$\s*\{#(eq-[\w-]+)\}",
        lambda match: rf"\tag{{{book['labels'][match[1]]['number']}}}$$",
        text,
    )
    text = re.sub(r"\{#(tbl-[\w-]+).*\}", r"(@\1)", text)
    return _Document(text, chapter, json.dumps(select_book_data(book, "", text)))


def _convert_to_commonmark(documents: list[_Document]) -> list[str]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(_run_pandoc, documents))


def _run_pandoc(document: _Document) -> str:
    lua_path = {"LUA_PATH": f"{EXTENSION_DIRECTORY}/?.lua"}
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "notebook.md")
        write_if_changed(path, document.text)
        write_if_changed(path.with_suffix(".book.json"), document.book_data)
        pandoc = subprocess.run(
            [find_quarto_program("pandoc"), str(path), "--from=markdown", "--wrap=none"]
            + ["--to=commonmark+tex_math_dollars+pipe_tables", "-Mlang=en-GB"]
            + [f"--lua-filter={EXTENSION_DIRECTORY}/crossrefs.lua", "--citeproc"]
            + [f"--lua-filter={EXTENSION_DIRECTORY}/notebook.lua"]
            + [f"--bibliography={read_config()['bibliography']}"]
            + [f"-Mchapter={document.chapter}", "-Mreference-section-title=References"],
            cwd=ROOT,
            env=HEAP_SETTINGS | os.environ | lua_path,
            capture_output=True,
            encoding="utf-8",
        )
    if pandoc.returncode:
        raise BuildError(pandoc.stderr)
    return pandoc.stdout


def _convert_code_cell(execution_count: int, cell: Cell) -> nbformat.NotebookNode:
    outputs = [_keep_text(output, execution_count) for output in cell.outputs]
    converted = new_code_cell(
        cell.text, execution_count=execution_count, outputs=outputs
    )
    # A warning names a temporary file, so nbval could never match it.
    if any(output.get("name") == "stderr" for output in outputs):
        converted.outputs = [o for o in outputs if o.get("name") != "stderr"]
        converted.metadata.tags = ["nbval-ignore-output"]
    if cell.options.get("error"):
        converted.metadata.tags = ["raises-exception"]
    return converted


def _keep_text(output: Output, execution_count: int) -> nbformat.NotebookNode:
    if "data" in output:
        types = [t for t in ("text/plain", "text/markdown") if t in output["data"]]
        data = {mime_type: output["data"][mime_type] for mime_type in types}
        output = output | {"data": data, "metadata": {}}
    if "execution_count" in output:
        output = output | {"execution_count": execution_count}
    return nbformat.from_dict(output)

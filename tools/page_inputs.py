"""What Quarto reads to render one executed page, and nothing that it does not read."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from tools import ROOT, read_text
from tools.cells import Cell, Output
from tools.glossary import MARKED_TERM
from tools.pages import Page, read_config
from tools.quarto import Files

BookData = dict[str, Any]

NOTEBOOK_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}
LABEL_USE = re.compile(r"[@#]\{?(\w+(?:-\w+)+)")
CITATION = re.compile(r"@\{?(\w+(?:[-:.]\w+)*)")
BIBLIOGRAPHY_KEY = re.compile(r"^\s*@\w+\s*\{\s*([^\s,]+)\s*,", re.MULTILINE)
DIV_NAME = re.compile(r'\bname="?([\w-]+)')


def select_book_data(book: BookData, stem: str, text: str) -> BookData:
    """The part of book.json that the filters read for the document `text`.

    Filters are given only this part, so a change elsewhere cannot affect them.
    """
    names = set(DIV_NAME.findall(text))
    data = book | {
        "pages": _select_keys(book["pages"], {stem}),
        "exercises": _select_keys(book["exercises"], names),
        "markdown": _select_keys(book["markdown"], names),
    }
    text = _join_generated_text(text, data)
    used = set(LABEL_USE.findall(text))
    labels = used | {label[0].lower() + label[1:] for label in used}
    headwords = {key or words for words, key in MARKED_TERM.findall(text)}
    return data | {
        "labels": _select_keys(book["labels"], labels),
        "mentions": _select_keys(book["mentions"], set(re.findall(r"#([\w-]+)", text))),
        "term_anchors": _select_keys(book["term_anchors"], headwords),
    }


def _select_keys(mapping: dict[str, Any], keys: set[str]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key in keys}


def _join_generated_text(text: str, data: BookData) -> str:
    """`text`, and the Markdown that generated.lua inserts in it."""
    parts = [text, *data["markdown"].values()]
    for exercise in data["exercises"].values():
        parts += [exercise["statement"], exercise["folded_hints"]]
    return "\n".join(parts)


def read_bibliography() -> Files:
    file = read_config()["bibliography"]
    return {file: read_text(ROOT / file)}


def get_input_file(page: Page) -> str:
    return page.file.removesuffix(".qmd") + ".ipynb"


def format_page_inputs(
    pages: list[Page], book: BookData, front_matter: str = ""
) -> dict[str, Files]:
    """For each page, a notebook with outputs and, beside it, its part of book.json."""
    cells = {get_input_file(page): _list_cells(page) for page in pages}
    texts = {file: _join_markdown(cells[file]) for file in cells}
    [bibliography] = read_bibliography().values()
    cited = set(CITATION.findall(_join_generated_text("\n".join(texts.values()), book)))
    inputs = {}
    for file, text in texts.items():
        path = PurePosixPath(file)
        data = select_book_data(book, path.stem, text)
        if "{#refs}" in text:
            data["cited"] = sorted(cited & set(BIBLIOGRAPHY_KEY.findall(bibliography)))
        inputs[file] = {
            file: _format_notebook(cells[file], front_matter),
            str(path.with_suffix(".book.json")): json.dumps(data),
        }
    return inputs


def _list_cells(page: Page) -> list[Cell]:
    cells = list(page.head)
    for task in page.tasks:
        opening = Cell(f'::: {{.task name="{task.exercise.name}"}}')
        cells += [opening, *task.solution, Cell(":::")]
    return [cell for cell in cells + page.tail if cell.text.strip()]


def _join_markdown(cells: list[Cell]) -> str:
    """All that Pandoc will read as Markdown: prose, cells' options and some outputs."""
    parts = []
    for cell in cells:
        parts += [] if cell.is_code else [cell.text]
        parts += [f"#{value}" for value in cell.options.values()]
        parts += [o.get("data", {}).get("text/markdown", "") for o in cell.outputs]
    return "\n".join(parts)


def _format_notebook(cells: list[Cell], front_matter: str) -> str:
    """A notebook that Quarto renders without executing. nbformat would be slower."""
    converted = [_convert_cell(c) | {"id": f"cell-{i}"} for i, c in enumerate(cells)]
    if front_matter:
        source = f"---\n{front_matter}---".splitlines(keepends=True)
        converted.insert(0, {"cell_type": "raw", "metadata": {}, "source": source})
    version = {"nbformat": 4, "nbformat_minor": 5}
    return json.dumps({"cells": converted, "metadata": NOTEBOOK_METADATA} | version)


def _convert_cell(cell: Cell) -> dict[str, Any]:
    if not cell.is_code:
        # Quarto drops the attributes of a heading on a notebook's very first line.
        source = _split_lines("\n" + cell.text.strip("\n"))
        return {"cell_type": "markdown", "metadata": {}, "source": source}
    options = "".join(
        f"#| {name}: {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in cell.options.items()
    )
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "source": _split_lines(options + cell.text),
        "outputs": [_convert_output(output) for output in cell.outputs],
    }


def _convert_output(output: Output) -> Output:
    """`output` with its texts as lists, and without the experiments' records."""
    if "text" in output:
        return output | {"text": _split_lines(output["text"])}
    if "data" not in output:
        return output
    data = dict(sorted(output["data"].items()))
    for mime_type, value in data.items():
        if mime_type == "image/svg+xml":
            data[mime_type] = [value]
        elif mime_type.startswith("text/") or mime_type == "application/javascript":
            data[mime_type] = _split_lines(value)
    metadata = _select_keys(output["metadata"], set(data))
    return output | {"data": data, "metadata": metadata}


def _split_lines(text: str) -> list[str]:
    return text.splitlines(keepends=True)

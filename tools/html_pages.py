"""Render the executed pages as a Quarto book in HTML."""

import json
import shutil
from pathlib import Path

import yaml

from tools import BUILD_DIRECTORY
from tools.dark_figures import write_dark_figures
from tools.page_inputs import (
    BookData,
    format_page_inputs,
    get_input_file,
    read_bibliography,
)
from tools.pages import Page, read_config
from tools.quarto import StagedProject

STAGING_DIRECTORY = BUILD_DIRECTORY / "html"
OUTPUT_DIRECTORY = STAGING_DIRECTORY / "_book"


def render_html(site_directory: Path, pages: list[Page], book: BookData) -> list[str]:
    """Write the pages to `site_directory`, and return Quarto's warnings and errors."""
    config_text = yaml.safe_dump(read_config(), sort_keys=False)
    for page in pages:
        config_text = config_text.replace(page.file, get_input_file(page))
    config = yaml.safe_load(config_text)
    config["project"] = {"type": "book", "output-dir": OUTPUT_DIRECTORY.name}
    config["format"] = {"html": config["format"]["html"]}
    # Every page's sidebar shows the other pages' titles and numbers.
    titles = json.dumps([(page.number, page.title) for page in pages])
    shared = read_bibliography() | {"titles.json": titles}
    inputs = format_page_inputs(pages, book)
    errors = _StagedBook(STAGING_DIRECTORY, config, inputs, shared).render()
    if OUTPUT_DIRECTORY.exists():
        write_dark_figures(OUTPUT_DIRECTORY)
        # The copies are dated now, since `quarto preview` renders any older page again.
        shutil.copytree(
            OUTPUT_DIRECTORY,
            site_directory,
            copy_function=shutil.copy,
            dirs_exist_ok=True,
        )
    return [f"html: {error}" for error in errors]


class _StagedBook(StagedProject):
    """Quarto renders all of a book or one page, so it starts anew for each of a few."""

    def should_render_all(self, changed: list[str]) -> bool:
        return len(changed) > len(self.inputs) / 2

    def render_files(self, files: list[str]) -> list[str]:
        if len(files) == len(self.inputs):
            return self.run_quarto(self.config)
        # The list of references is collected from the other pages, so it comes last.
        files = sorted(files, key=lambda file: "{#refs}" in self.inputs[file][file])
        return [error for file in files for error in self.run_quarto(self.config, file)]

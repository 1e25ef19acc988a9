"""Add to a rendered site what it serves besides its pages."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tools import GENERATED_DIRECTORY, NODE_MODULES, ROOT, read_text, write_if_changed
from tools.dark_figures import write_dark_figures
from tools.editor import install_editor
from tools.experiments import insert_experiments
from tools.pages import Page, read_pages
from tools.search import write_search_index
from tools.slides import render_slides


def complete_site(site_directory: Path, pages: list[Page]) -> None:
    for file, source_path in _list_served_modules().items():
        write_if_changed(site_directory / file, source_path.read_bytes())
    command = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run(
        [*command, "-d", site_directory], cwd=ROOT, check=True, capture_output=True
    )
    install_editor(site_directory)
    insert_experiments(site_directory, pages)
    write_dark_figures(site_directory)
    write_search_index(site_directory, pages)


def _list_served_modules() -> dict[str, Path]:
    """KaTeX and the fonts, with their licences: the site requests no other host."""
    katex = NODE_MODULES / "katex/dist"
    sources = {"assets/katex/LICENSE": katex.parent / "LICENSE"}
    for path in [*katex.glob("katex.min.*"), *katex.glob("fonts/*")]:
        sources[f"assets/katex/{path.relative_to(katex).as_posix()}"] = path
    for family in NODE_MODULES.glob("@fontsource-variable/*"):
        sources[f"assets/fonts/{family.name}-LICENSE"] = family / "LICENSE"
        for script in ("latin", "greek"):
            for path in family.glob(f"files/*-{script}-wght-*"):
                sources[f"assets/fonts/{path.name}"] = path
    return sources


def main() -> None:
    if ".html" not in os.environ["QUARTO_PROJECT_OUTPUT_FILES"]:
        return
    site_directory = Path(os.environ["QUARTO_PROJECT_OUTPUT_DIR"]).resolve()
    pages = read_pages()
    complete_site(site_directory, pages)
    for pattern in ("notebooks/*.ipynb", "notebooks/solutions/*.ipynb"):
        for path in ROOT.glob(pattern):
            write_if_changed(site_directory / path.relative_to(ROOT), path.read_bytes())
    # The slides quote every chapter, so a render of one page leaves them as they are.
    if os.environ.get("QUARTO_PROJECT_RENDER_ALL"):
        book = json.loads(read_text(GENERATED_DIRECTORY / "book.json"))
        errors = render_slides(site_directory, site_directory, book)
        sys.exit("\n".join(errors) or 0)


if __name__ == "__main__":
    main()

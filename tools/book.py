"""Build the site, PDF, notebooks and slides from one execution, and check them."""

import argparse
import shutil
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import forkserver
from pathlib import Path

from tools import ROOT, BuildError, write_if_changed
from tools.checks import check_notebook, check_site
from tools.execution import CACHE_DIRECTORY, execute_pages
from tools.html_pages import OUTPUT_DIRECTORY, render_html
from tools.labels import number_labels
from tools.notebooks import format_notebooks
from tools.page_inputs import BookData
from tools.pages import Page, read_config, read_pages
from tools.pdf import render_pdf
from tools.post_render import complete_site
from tools.pre_render import prepare_project
from tools.site_links import SiteLinks, read_site_links
from tools.slides import render_slides

SITE_DIRECTORY = ROOT / "_book"


def build_book(pages: list[Page], book: BookData) -> list[str]:
    """Write executed `pages` to _book/ in every format, and return the errors found."""
    shutil.rmtree(SITE_DIRECTORY, ignore_errors=True)
    # Each step uses about one core. The pages and the PDF take about equally long, and
    # so do the slides and the rest of the site.
    with ThreadPoolExecutor(2) as pool:
        pdf_errors = pool.submit(_run_step, "the PDF", render_pdf, pages, book)
        errors = _run_step("the pages", render_html, pages, book)
        if _has_all_pages(pages):
            # These read Quarto's copy of the pages, since the site's is being edited.
            slide_errors = pool.submit(
                _run_step, "the slides", render_slides, OUTPUT_DIRECTORY, book
            )
            directory = SITE_DIRECTORY / "notebooks"
            errors += _write_notebooks(directory, pages, book, read_site_links())
            complete_site(SITE_DIRECTORY, pages)
            errors += slide_errors.result()
            pdf_path = SITE_DIRECTORY / f"{read_config()['book']['output-file']}.pdf"
            # A PDF that fails is reported as such, and not as many broken links.
            errors += check_site(SITE_DIRECTORY, number_labels(pages), [pdf_path])
        errors += pdf_errors.result()
    print(f"Wrote {SITE_DIRECTORY}")
    return errors


def _has_all_pages(pages: list[Page]) -> bool:
    return all((SITE_DIRECTORY / page.url).exists() for page in pages)


def _write_notebooks(
    directory: Path, pages: list[Page], book: BookData, links: SiteLinks
) -> list[str]:
    errors = []
    for file, text in format_notebooks(pages, book, links).items():
        write_if_changed(directory / file, text)
        errors += check_notebook(file, text)
    return errors


def _run_step(
    name: str, render: Callable[..., list[str]], *inputs: object
) -> list[str]:
    start_time = time.monotonic()
    errors = render(SITE_DIRECTORY, *inputs)
    seconds = time.monotonic() - start_time
    print(f"rendered {name} in {seconds:.0f} s", *errors, sep="\n", flush=True)
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.book", description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--no-solutions", action="store_true", help="omit all solutions")
    mode.add_argument("--notebooks", action="store_true", help="only write notebooks/")
    arguments = parser.parse_args()
    if not CACHE_DIRECTORY.exists():
        # The kernels' server then loads its libraries while the project is prepared.
        forkserver.ensure_running()
    errors = []
    try:
        pages = read_pages(include_solutions=not arguments.no_solutions)
        book = prepare_project(pages)
        execute_pages(pages)
        if arguments.notebooks:
            links = read_site_links({})
            errors = _write_notebooks(ROOT / "notebooks", pages, book, links)
        else:
            errors = build_book(pages, book)
    except BuildError as error:
        errors = [str(error)]
    if errors:
        sys.exit("\n".join(["The build failed:", *dict.fromkeys(errors)]))


if __name__ == "__main__":
    main()

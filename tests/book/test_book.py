"""Run `make book` on the sample book, as an author would: cold, then after edits."""

import json
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import pytest
from pypdf import PdfReader, mult
from selectolax.lexbor import LexborHTMLParser

from tools import WHEEL_NAME, read_text, write_if_changed

CHAPTER_FILE = "chapters/01-coins.qmd"
PAGE = "chapters/01-coins.html"
PDF = "bandit-book.pdf"
EVERY_FORMAT = {PAGE, "search.json", PDF}
RUNNING_HEAD_HEIGHT = 765  # points above the foot of the page


def run_module(project, *arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=project, capture_output=True, text=True)


def build_site(project, name, *options):
    """Build the book, and return a copy of the site that later builds leave alone."""
    process = run_module(project, "tools.book", *options)
    assert process.returncode == 0, process.stderr
    assert "ran " not in process.stdout, "the outputs should come from the cache"
    return shutil.copytree(project / "_book", project / "_build" / name)


@contextmanager
def edit_chapter(project, replacements):
    path = project / CHAPTER_FILE
    original = edited = read_text(path)
    for old, new in replacements.items():
        assert old in edited
        edited = edited.replace(old, new)
    write_if_changed(path, edited)
    try:
        yield
    finally:
        write_if_changed(path, original)


@pytest.fixture(scope="module")
def site(project):
    """The site of a cold build."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOOK_URL", "https://example.org/book/")
        patch.setenv("BOOK_REPOSITORY", "https://github.com/owner/book.git")
        process = run_module(project, "tools.book", "--notebooks")
        assert process.returncode == 0, process.stderr
        yield build_site(project, "cold")


@pytest.fixture(scope="module")
def edited_site(project, site):
    """The site of the next build, without solutions and after edits to the prose.

    Two of the four pages change. If more did, the whole book would be rendered.
    """
    edits = {
        "Fair coins": "Unbiased coins",
        "## Cell options": "## Settings",
        "[@coin1713ars]": "[@moivre1718]",
        "fig-two": "fig-second",
        'key="toss"': 'key="Toss"',
    }
    with edit_chapter(project, edits):
        return build_site(project, "edited", "--no-solutions")


@cache
def read_contents(site):
    """Each file's bytes, but a PDF's text and an archive's members."""
    contents = {}
    for path in filter(Path.is_file, site.rglob("*")):
        if path.suffix == ".pdf":
            data = "\n".join(p.extract_text() for p in PdfReader(path).pages).encode()
        elif path.suffix == ".whl":
            with zipfile.ZipFile(path) as wheel:
                data = b"".join(map(wheel.read, wheel.namelist()))
        else:
            data = path.read_bytes()
        contents[path.relative_to(site).as_posix()] = data
    return contents


def find_files_with(word, site):
    return {file for file, data in read_contents(site).items() if word.encode() in data}


def locate_texts(pdf):
    """The page and depth at which each piece of text last appears."""
    found = {}

    def visit(text, outer, inner, *_):
        height = mult(inner, outer)[5]
        if height < RUNNING_HEAD_HEIGHT:
            found[text.strip()] = (page.page_number, -height)

    for page in PdfReader(pdf).pages:
        page.extract_text(visitor_text=visit)
    return found


def test_build_includes_solutions_and_the_glossary_but_no_assertions(site):
    solutions = "notebooks/solutions/01-coins.ipynb"
    assert find_files_with("Giveaway", site) == EVERY_FORMAT | {solutions}
    assert find_files_with("Pinned", site) == {"notebooks/01-coins.ipynb", WHEEL_NAME}
    glossary = {"chapters/answers.html", "search.json", PDF}
    assert find_files_with("Airborne", site) == glossary


def test_build_resolves_references_and_citations_in_every_format(site):
    notebook = read_text(site / "notebooks/01-coins.ipynb").replace("\xa0", " ")
    assert "see Theorem 1.1 and Chapter 1 (Bernoulli 1713a)" in notebook
    assert "1713b" not in notebook
    assert r"\\mathbb{E} X = p\\tag{1.1}" in notebook
    assert find_files_with("1713a", site) >= EVERY_FORMAT
    assert "Chapter&nbsp;1</a>" in read_text(site / "index.html")
    pdf_text = " ".join(read_contents(site)[PDF].decode().split())
    assert "see Theorem 1.1 and Chapter 1 (Bernoulli 1713a)" in pdf_text
    assert pdf_text.count("Other.") == 1 and "Doctrine" not in pdf_text


def test_build_renders_proofs_and_exercises_and_their_shortcodes(site):
    page = LexborHTMLParser(read_text(site / PAGE))
    proof = f"Proof (Sketch). By symmetry, as {WHEEL_NAME} confirms."
    assert page.css_first(".proof").text().strip() == proof
    assert page.css_first("#exr-toss .theorem-title").text().startswith("Exercise 1.1")
    assert page.css_first('a[href="#exr-toss"]').text() == "Exercise\xa01.1"


def test_build_lists_a_work_that_only_a_generated_entry_cites(site):
    assert find_files_with("Analytique", site) >= {"chapters/answers.html", PDF}


def test_build_links_to_the_configured_addresses(project, site):
    notebook = read_text(site / "notebooks/01-coins.ipynb")
    assert f"%pip install --quiet https://example.org/book/{WHEEL_NAME}" in notebook
    assert "example.org" not in read_text(project / "notebooks/01-coins.ipynb")
    page = read_text(site / PAGE)
    assert "google.com/github/owner/book/blob/main/notebooks/01-coins.ipynb" in page
    assert "https://github.com/owner/book/blob/main/chapters/01-coins.qmd" in page
    assert "../slides/01-coins.html" in page
    assert "The book as a PDF" in page
    assert "The book as a PDF" not in read_text(site / "search.json")


def test_build_gives_a_deck_its_excerpts_and_timings(site):
    deck = read_text(site / "slides/01-coins.html")
    for expected in ("Theorem 1.1 (Fair coins", "2 min, from minute 0", "sqrt"):
        assert expected in deck


def test_build_applies_cell_options_and_inserts_exercises(site, check_sample_page):
    check_sample_page(site)
    assert PDF in find_files_with("ShownError", site)


def test_pdf_outline_has_parts_chapters_and_appendices(site):
    reader = PdfReader(site / PDF)
    titles = [item.title for item in reader.outline if not isinstance(item, list)]
    assert titles == [
        *("Contents", "Preface", "Chance", "1 Coins"),
        *("Appendices", "A Answers", "B Notation"),
    ]
    assert reader.outline[2][0].title == "Thanks"


def test_pdf_omits_folded_code_and_floats_figures_within_their_sections(site):
    found = find_files_with("folded.figure", site)
    assert PAGE in found and PDF not in found

    position = locate_texts(site / PDF)
    names, kinds = ("one", "two", "tall"), ("Section", "Caption")
    order = [f"{kind} {name}." for name in names for kind in kinds] + ["Exercises"]
    assert sorted(order, key=position.__getitem__) == order
    assert (
        position["Printed tall."] < position["After tall."] < position["Caption tall."]
    )


def test_pdf_rejoins_a_broken_formula_but_not_two_formulas(site):
    lines = set(read_contents(site)[PDF].decode().splitlines())
    assert {"11 = 22 = 33", "44 = 55 + 66 (1.2)", "77 = 𝑥"} <= lines


def test_build_without_solutions_keeps_none_from_the_previous_build(edited_site):
    assert find_files_with("Giveaway", edited_site) == set()
    assert find_files_with("Nudge", edited_site) >= EVERY_FORMAT


def test_build_after_an_edit_updates_every_format(edited_site):
    # The wheel holds notebooks/, which only `make notebooks` rewrites.
    assert find_files_with("Fair coins", edited_site) == {WHEEL_NAME}
    updated = find_files_with("Unbiased coins", edited_site)
    assert updated >= {PAGE, PDF, "slides/01-coins.html"}
    assert find_files_with("Doctrine", edited_site) >= {"chapters/answers.html", PDF}
    entries = json.loads(read_text(edited_site / "search.json"))
    sections = {entry["href"].removeprefix(PAGE) for entry in entries}
    assert "#settings" in sections and "#cell-options" not in sections
    assert not list(edited_site.rglob("fig-two*"))


def test_incremental_build_equals_a_cold_build(project, site, edited_site):
    preface = project / "_build/html/_book/index.html"
    modified_time = preface.stat().st_mtime_ns
    expected, actual = map(read_contents, (site, build_site(project, "reverted")))
    assert preface.stat().st_mtime_ns == modified_time, "an unchanged page was rendered"
    assert actual.keys() == expected.keys()
    assert [file for file in expected if actual[file] != expected[file]] == []


def test_build_reports_each_error_in_the_sources(project, site):
    errors = {
        "See @fig-gone.": "Unable to resolve crossref @fig-gone",
        "See [@nobody].": "citation nobody not found",
        "See [this](gone.html).": "broken link gone.html",
        r"\begin{align} x \end{align}": "raw TeX outside maths",
        r"$\nonsense x$": "KaTeX parse error",
        r"$|x| \\ y$": "typst: [WARNING] Could not convert TeX math",
        "![](../assets/favicon.svg)": "no alt text",
        # Typst counts this figure, and the site does not.
        '```{=typst}\n#figure([], kind: "quarto-float-fig", supplement: "")\n```': (
            "fig-pair is 1.2 in the PDF, not 1.1"
        ),
    }
    with edit_chapter(project, {"## Formulas": "\n\n".join(errors)}):
        process = run_module(project, "tools.book")
    assert process.returncode == 1
    assert [text for text in errors.values() if text not in process.stderr] == []


def test_nbval_fails_on_a_changed_seed_only(project, site):
    original = project / "notebooks/01-coins.ipynb"
    changed = project / "_build/changed.ipynb"
    text = read_text(original).replace("default_rng(0)", "default_rng(1)")
    write_if_changed(changed, text)
    report = run_module(project, "pytest", "--nbval", "-rfp", original, changed).stdout
    assert "PASSED notebooks/01-coins.ipynb" in report
    assert "FAILED _build/changed.ipynb" in report
    assert "FAILED notebooks" not in report

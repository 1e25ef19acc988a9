"""Render the sample book with Quarto alone."""

import subprocess

from pypdf import PdfReader


def run_quarto(project, *arguments):
    command = ["quarto", "render", *arguments]
    process = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr


def test_quarto_renders_one_file(project, check_sample_page):
    run_quarto(project, "chapters/01-coins.qmd")
    check_sample_page(project / "_book")


def test_quarto_renders_the_site_the_slides_and_the_pdf(project, check_sample_page):
    run_quarto(project)
    check_sample_page(project / "_book")
    assert (project / "_book/slides/01-coins.html").exists()
    pages = PdfReader(project / "_book/bandit-book.pdf").pages
    text = " ".join(word for page in pages for word in page.extract_text().split())
    assert "see Theorem 1.1 and Chapter 1 (Bernoulli 1713a)" in text
    assert text.index("ShownError") < text.index("Nudge") < text.index("Giveaway")

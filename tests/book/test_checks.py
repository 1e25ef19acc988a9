import json

import pytest

from tools import cache
from tools.checks import check_notebook, check_site
from tools.labels import Label

LABELS = {"thm-a": Label("thm-a", "Theorem", "3.1", "other.html", is_theorem=True)}


@pytest.fixture(autouse=True)
def isolated_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "RESULTS_DIRECTORY", tmp_path / "results")


def find_errors(tmp_path, body):
    (tmp_path / "other.html").write_text('<p id="thm-a"></p>')
    (tmp_path / "page.html").write_text(f"<main>{body}</main>")
    return check_site(tmp_path, LABELS)


def test_check_site_accepts_a_correct_page(tmp_path):
    body = r"""
        <a class="quarto-xref" href="other.html#thm-a">Theorem 3.1</a>
        <a href="https://example.org/paper">A paper</a>
        <img src="other.html" alt="Seen">
        <span class="math inline">\alpha_t</span> <code>"\\beta"</code> It costs $5.
    """
    assert find_errors(tmp_path, body) == []


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<a href="gone.html">x</a>', "broken link gone.html"),
        ('<a href="other.html#gone">x</a>', "broken link other.html#gone"),
        ('<a href="#gone">x</a>', "broken link #gone"),
        ('<a href="/other.html">x</a>', "broken link /other.html"),
        ('<script src="https://example.org/a.js"></script>', "another host"),
        ('<img src="other.html">', "no alt text"),
        ('<img src="other.html" alt=" ">', "no alt text"),
        (r"<p>the mean \mu</p>", "raw TeX"),
        ("<p>$x_t = 1 $</p>", "raw TeX"),
        ("<p>\ue00012</p>", "raw TeX or markup"),
        ("<p>?@fig-gone</p>", "raw TeX or markup"),
        (r'<span class="math inline">\nonsense</span>', "KaTeX parse error"),
        ('<a class="quarto-xref" href="other.html#thm-a">Theorem 3.2</a>', "3.1"),
        ('<div id="thm-a">Theorem 3.12</div>', "#thm-a is 3.1"),
    ],
)
def test_check_site_finds_each_error(tmp_path, body, message):
    [error] = find_errors(tmp_path, body)
    assert message in error


@pytest.mark.parametrize(
    ("prose", "has_markup"),
    [
        (r"With $\mu$ and `@dataclass`, $$\alpha \tag{1.1}$$", False),
        ("See @thm-a.", True),
        ("::: {.proof}", True),
        (r"The mean \mu.", True),
    ],
)
def test_check_notebook_finds_leftover_markup(prose, has_markup):
    text = json.dumps({"cells": [{"cell_type": "markdown", "source": [prose]}]})
    assert bool(check_notebook("a.ipynb", text)) == has_markup

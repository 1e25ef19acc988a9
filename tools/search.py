"""Write the search index, with readable formulas and entries for terms and names."""

import html
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text
from selectolax.lexbor import LexborHTMLParser, LexborNode

from tools import ROOT, read_macros, read_text, write_if_changed
from tools.cache import map_cached
from tools.glossary import read_terms
from tools.pages import Page
from tools.reference import load_public_objects

Entry = dict[str, Any]

UNSEARCHED_ELEMENTS = "header, script, style, button, .page-links"
# Every hit on one of these pages would repeat a better one.
UNSEARCHED_PAGES = ("chapters/glossary.html", "chapters/term-index.html")
TEX_CONVERTER = LatexNodes2Text()


def write_search_index(site_directory: Path, pages: list[Page]) -> None:
    """Replace Quarto's search.json.

    Quarto may index a page while it is still writing it, and then omits its entries.
    """
    documents = [
        (page.url, read_text(site_directory / page.url))
        for page in pages
        if page.url not in UNSEARCHED_PAGES and (site_directory / page.url).exists()
    ]
    dependencies = [Path(__file__), ROOT / "requirements.txt"]
    indexed = map_cached(_index_pages, documents, dependencies)
    entries = [entry for page_entries in indexed for entry in page_entries]

    definitions = []
    titles = {page.url: page.title for page in pages}
    for term in read_terms(pages):
        text = f"{convert_markdown(term.definition)} ({titles[term.url]})"
        for name in [term.term, *term.synonyms]:
            definitions.append(_make_entry(name, term.url, term.anchor, text))
    for name, item in load_public_objects().items():
        text = convert_markdown(item.docstring.lines[0])
        definitions.append(
            _make_entry(name, "chapters/library.html", f"bandits-{name}", text)
        )
    # Exact matches tie, and the earlier entry wins.
    text = json.dumps(definitions + entries, ensure_ascii=False)
    write_if_changed(site_directory / "search.json", text)


def _make_entry(name: str, url: str, anchor: str, text: str) -> Entry:
    # Quarto groups hits by the address before the #, and puts a page's own entry
    # first in its group. The query string gives this entry a group of its own.
    href = f"{url}?entry={anchor}#{anchor}"
    return {
        "objectID": href,
        "href": href,
        "title": name,
        "section": name,
        "text": text,
    }


def _index_pages(documents: list[tuple[str, str]]) -> list[list[Entry]]:
    return [_index_page(url, page_html) for url, page_html in documents]


def _index_page(url: str, page_html: str) -> list[Entry]:
    """An entry for the page's introduction, then one for each of its sections."""
    page = LexborHTMLParser(page_html)
    main = page.css("main")[0]
    links = page.css(".quarto-secondary-nav .breadcrumb-item a")
    common = {
        "title": main.css("h1.title, h1")[0].text(),
        "crumbs": [link.inner_html for link in links],
    }
    for node in reversed(main.css(UNSEARCHED_ELEMENTS)):  # inner ones first
        node.decompose()
    for formula in main.css(".math"):
        tex = formula.text().strip()
        formula.replace_with(convert_tex(tex) if "\\" in tex or "{" in tex else tex)

    def describe_node(node: LexborNode, href: str, section: str) -> Entry:
        text = html.escape(node.text().strip(), quote=False)
        return {"objectID": href, "href": href, "section": section, "text": text}

    entries = []
    for node in main.css("section.level2[id], section.footnotes[id]"):
        heading = node.css_first("h2")
        section = heading.text() if heading else ""
        entries.append(describe_node(node, f"{url}#{node.id}", section))
        node.decompose()
    return [common | entry for entry in [describe_node(main, url, ""), *entries]]


@cache
def convert_tex(tex: str) -> str:
    """A formula as plain Unicode text."""
    tex = re.sub(r"\\(begin|end)\{\w+\}|\\tag\{.*?\}", " ", tex)
    tex = re.sub(r"\\[td]frac", r"\\frac", tex).replace(r"\mid", "|")
    tex = re.sub(r"\\([lg]e)\b", r"\\\1q", tex)
    return " ".join(TEX_CONVERTER.latex_to_text(f"${tex}$").split())


def convert_markdown(text: str) -> str:
    """A sentence of Markdown, with the book's macros, as plain text for an excerpt."""
    macros = read_macros()
    text = re.sub(r"\\[a-zA-Z]+", lambda match: macros.get(match[0], match[0]), text)
    text = re.sub(r"\$(.+?)\$", lambda match: convert_tex(match[1]), text)
    return html.escape(text.replace("`", ""), quote=False)

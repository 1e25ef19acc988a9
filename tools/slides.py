"""Render the lecture slides, with excerpts taken by label from the rendered site."""

import json
import operator
import posixpath
import re
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import yaml
from selectolax.lexbor import LexborHTMLParser

import bandits
from tools import BUILD_DIRECTORY, ROOT, BuildError, read_text, write_if_changed
from tools.page_inputs import BookData, select_book_data
from tools.quarto import StagedProject

SHORTCODE = re.compile(r"\{\{< (from-chapter|listing) (\S+) >\}\}")
STAGING_DIRECTORY = BUILD_DIRECTORY / "revealjs"


def render_slides(
    site_directory: Path, page_directory: Path, book: BookData
) -> list[str]:
    """Write the decks to `site_directory`/slides, and return the errors found.

    The excerpts are read from the rendered pages in `page_directory`.
    """
    excerpts = _ExcerptReader(page_directory, book)
    inputs = {}
    for path in sorted(ROOT.glob("slides/*.qmd")):
        text = read_text(path)
        found = {
            name: excerpts.read_excerpt(name, path.name)
            if shortcode == "from-chapter"
            else _read_listing(name, path.name)
            for shortcode, name in SHORTCODE.findall(text)
        }
        excerpt_file = f"../_build/excerpts/{path.stem}.json"
        # This copy lets Quarto preview a deck from slides/ itself.
        write_if_changed(path.parent / excerpt_file, json.dumps(found))
        data = select_book_data(book, path.stem, text)
        inputs[path.name] = {
            path.name: text,
            f"{path.stem}.book.json": json.dumps(data),
            excerpt_file: json.dumps(found),
        }
    if not inputs:
        return []
    config = yaml.safe_load(read_text(ROOT / "slides/_quarto.yml"))
    project = StagedProject(STAGING_DIRECTORY, config, inputs, {}, "slides")
    errors = project.render()
    if project.output_directory.exists():
        target = site_directory / "slides"
        shutil.copytree(project.output_directory, target, dirs_exist_ok=True)
    return [f"slides: {error}" for error in errors]


def _read_listing(name: str, deck_file: str) -> str:
    try:
        return bandits.source(operator.attrgetter(name)(bandits)).text
    except (AttributeError, TypeError) as error:
        raise BuildError(f"slides/{deck_file}: listing {name}: {error}") from None


class _ExcerptReader:
    def __init__(self, page_directory: Path, book: BookData) -> None:
        self.page_directory, self.labels = page_directory, book["labels"]
        self.pages_by_url: dict[str, LexborHTMLParser] = {}

    def read_excerpt(self, identifier: str, deck_file: str) -> str:
        """The HTML of a labelled element, with its links made relative to the deck."""
        if identifier not in self.labels or identifier.startswith("sec-"):
            raise BuildError(
                f"slides/{deck_file}: {identifier} is not the label of a theorem, "
                "algorithm, equation, figure, table or exercise"
            )
        url = self.labels[identifier]["url"]
        element = self._parse_page(url).css(f"#{identifier}")[0].clone()
        for dark_twin in element.css("img.dark-content"):
            dark_twin.decompose()
        for tag in element.traverse():
            for name, value in tag.attributes.items():
                # A deck may show an excerpt twice, so its ids would not be unique.
                if name in ("id", "aria-describedby"):
                    del tag.attrs[name]
                elif name in ("href", "src"):
                    tag.attrs[name] = _rebase_link(value or "", url)
        return str(element.html)

    def _parse_page(self, url: str) -> LexborHTMLParser:
        if url not in self.pages_by_url:
            text = read_text(self.page_directory / url)
            self.pages_by_url[url] = LexborHTMLParser(text)
        return self.pages_by_url[url]


def _rebase_link(link: str, page_url: str) -> str:
    if urlsplit(link).scheme:
        return link
    if link.startswith("#"):
        return f"../{page_url}{link}"
    return posixpath.normpath(f"../{posixpath.dirname(page_url)}/{link}")

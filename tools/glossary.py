"""The glossary and the index, from chapters/glossary/ and the marked terms."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import yaml

from tools import ROOT, BuildError, read_text
from tools.labels import LABEL_DEFINITION, get_heading_level, list_prose_lines
from tools.pages import Page

MARKED_TERM = re.compile(r'\[([^\[\]]+)\]\{\.term(?: key="([^"]+)")?\}')
MAX_INDEXED_SECTIONS = 6


@dataclass
class Term:
    """A glossary entry. `section` and `mentions` hold labels of sections."""

    term: str
    definition: str
    synonyms: list[str] = field(default_factory=list)
    url: str = ""
    section: str = ""
    marked_as: str = ""  # the text or key of the span that marks its definition
    mentions: list[str] = field(default_factory=list)

    @property
    def anchor(self) -> str:
        return "term-" + "-".join(re.findall(r"[a-z0-9]+", spell_in_ascii(self.term)))


def normalize_term(text: str) -> str:
    """Keep letters and digits, so that a mark may differ from its term in the rest."""
    return re.sub(r"[\W_]", "", text.lower())


def spell_in_ascii(text: str) -> str:
    """Lower-case `text`, spell out its Greek letters and remove its accents."""
    letters = unicodedata.normalize("NFD", text.lower())
    names = re.sub("[α-ω]", lambda m: unicodedata.name(m[0]).split()[-1], letters)
    return re.sub("[\u0300-\u036f]", "", names.lower())


def read_terms(pages: list[Page]) -> list[Term]:
    """Every term, in alphabetical order, with where it is defined and used."""
    terms: dict[str, Term] = {}
    for path in sorted(ROOT.glob("chapters/glossary/*.yml")):
        for entry in yaml.load(read_text(path), yaml.CSafeLoader):
            term = Term(**entry)
            if terms.setdefault(normalize_term(term.term), term) is not term:
                raise BuildError(f"{path.name}: {term.term!r} is already a term")
    _reject_shared_synonyms(terms)

    section_texts: dict[str, str] = defaultdict(str)
    for page in pages:
        section = ""
        for line in list_prose_lines(page):
            level, labels = get_heading_level(line), LABEL_DEFINITION.findall(line)
            if level and labels:
                section = labels[0]
                is_indexed = page.number.isdigit() or page.has_notebook and page.number
            elif level in (1, 2):
                is_indexed = False  # summaries, exercises and notes have no label
            if section and is_indexed:
                section_texts[section] += line.lower() + "\n"
            for text, key in MARKED_TERM.findall(line):
                _record_definition(terms, key or text, page, section)

    for term in terms.values():
        if not term.url:
            raise BuildError(f"No page marks {term.term!r} as [...]{{.term}}")
        term.mentions = _find_mentions(term, section_texts)
    return sorted(terms.values(), key=lambda term: term.anchor)


def _reject_shared_synonyms(terms: dict[str, Term]) -> None:
    """A search for a synonym must have one best hit."""
    owners = {term.term.lower(): term for term in terms.values()}
    for term in terms.values():
        for synonym in term.synonyms:
            if (owner := owners.setdefault(synonym.lower(), term)) is not term:
                names = f"{term.term!r} and {owner.term!r}"
                raise BuildError(f"The glossary gives {synonym!r} to both {names}")


def _record_definition(
    terms: dict[str, Term], headword: str, page: Page, section: str
) -> None:
    term = terms.get(normalize_term(headword))
    if term is None:
        raise BuildError(f"{page.file}: {headword!r} is not in chapters/glossary/")
    if term.url:
        raise BuildError(f"{page.file}: {headword!r} is already marked in {term.url}")
    term.url, term.section, term.marked_as = page.url, section, headword


def _find_mentions(term: Term, section_texts: dict[str, str]) -> list[str]:
    """The other sections that use `term` most often, in the book's order."""
    headword = term.term.lower()
    pattern = re.compile(rf"(?<![\w-]){re.escape(headword)}s?(?![\w-])")
    counts = Counter(
        {
            section: len(pattern.findall(text))
            for section, text in section_texts.items()
            if headword in text and section != term.section
        }
    )
    frequent = dict((+counts).most_common(MAX_INDEXED_SECTIONS))
    return [section for section in section_texts if section in frequent]


def format_glossary(terms: list[Term]) -> str:
    entries = []
    for term in terms:
        synonyms = f" [Also {', '.join(term.synonyms)}.]{{.about}}"
        entries.append(
            f"**{term.term}.** {term.definition} (@{term.section})"
            + (synonyms if term.synonyms else "")
        )
    return "::: {.glossary}\n" + "\n\n".join(entries) + "\n:::\n"


def format_index(terms: list[Term]) -> str:
    """Links to sections, which terms.lua replaces in the PDF by page numbers."""
    entries = {}
    for term in terms:
        links = [f"**[-@{term.section}]**", *(f"[-@{s}]" for s in term.mentions)]
        entries[spell_in_ascii(term.term).lstrip("(")] = (
            f'{term.term}, [{", ".join(links)}]{{.index-entry anchor="{term.anchor}"}}'
        )
    for term in terms:
        for synonym in term.synonyms:
            # A synonym that sorts beside its term would add nothing.
            key = spell_in_ascii(synonym).lstrip("(")
            if key[:4] != spell_in_ascii(term.term).lstrip("(")[:4]:
                entries.setdefault(key, f"{synonym}, *see* {term.term}")
    lines = [entries[key] for key in sorted(entries)]
    return "::: {.term-index}\n" + "\n\n".join(lines) + "\n:::\n"

"""The site's search, as a reader types into it."""

import json

import pytest
from playwright.sync_api import expect

from tools.glossary import read_terms
from tools.pages import read_pages

# Hundreds of searches of the whole index would take minutes. Fuse scores each entry on
# its own, so this ranks, with Quarto's options, those whose titles hold the query.
RANK_ENTRIES = """async (queries) => {
  const entries = await (await fetch("../search.json")).json();
  const titles = entries.map(({title, section}) => `${title} ${section}`.toLowerCase());
  return queries.map((query) => {
    const rivals = entries.filter((_, i) => titles[i].includes(query.toLowerCase()));
    return new Fuse(rivals, kFuseIndexOptions).search(query)[0]?.item.href ?? "";
  });
}"""


def find_first_hit(page, query):
    page.locator("#quarto-search input").fill(query)
    # Each result's link carries the query, which tells fresh results from stale ones.
    handle = page.wait_for_function(
        """query => {
            const link = document.querySelector("a.search-result-link");
            const href = link?.getAttribute("href");
            return href?.includes(`q=${query}`) && href;
        }""",
        arg=query,
    )
    return handle.json_value()


def is_definition(hit, term):
    return term.url in hit and hit.endswith(f"#{term.anchor}")


@pytest.fixture(scope="module")
def terms():
    return read_terms(read_pages())


def test_search_ranks_the_definition_of_every_term_and_synonym_first(visit, terms):
    terms_by_query = [(q, term) for term in terms for q in [term.term, *term.synonyms]]
    page = visit("chapters/solutions.html")
    hits = page.evaluate(RANK_ENTRIES, [query for query, _ in terms_by_query])
    assert len(hits) > 100
    for (query, term), hit in zip(terms_by_query, hits, strict=True):
        assert is_definition(hit, term), query


def test_search_box_first_shows_definitions(visit, terms):
    page = visit("chapters/solutions.html")
    for query in ("upper confidence bound", "doubly robust", "A/B test"):
        [term] = [term for term in terms if query in [term.term, *term.synonyms]]
        assert is_definition(find_first_hit(page, query), term), query


def test_search_leads_to_the_reference_entry_of_a_name(visit):
    page = visit("index.html")
    find_first_hit(page, "evaluate_policy")
    page.locator("a.search-result-link").first.click()
    expect(
        page.locator("#bandits-evaluate_policy .signature").first
    ).to_be_in_viewport()


def test_search_excerpts_hold_no_tex(site):
    entries = json.loads((site.directory / "search.json").read_text("utf-8"))
    commands = (r"\frac", r"\sum", r"\mathbb", r"\Delta", r"\sqrt")
    assert [e["href"] for e in entries if any(c in e["text"] for c in commands)] == []

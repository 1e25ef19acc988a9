import json

from tools import ROOT, read_text
from tools.execution import execute_pages
from tools.notebooks import format_notebooks
from tools.pages import read_pages
from tools.pre_render import describe_book
from tools.site_links import read_site_links


def list_sources(text):
    """A notebook's prose and code. Its outputs are nbval's to check."""
    return ["".join(cell["source"]) for cell in json.loads(text)["cells"]]


def test_committed_notebooks_match_the_chapters():
    pages = read_pages()
    execute_pages(pages)
    expected = format_notebooks(pages, describe_book(pages), read_site_links({}))
    directory = ROOT / "notebooks"
    paths = [*directory.glob("*.ipynb"), *directory.glob("solutions/*.ipynb")]
    committed = {p.relative_to(directory).as_posix(): read_text(p) for p in paths}
    assert committed.keys() == expected.keys(), "run `make notebooks`"
    for file, text in expected.items():
        assert list_sources(committed[file]) == list_sources(text), (
            f"{file}: run `make notebooks`"
        )

import pytest

from tools.page_inputs import select_book_data

BOOK = {
    "pages": {"one": {}, "two": {}},
    "labels": {"thm-a": {}, "thm-a-b": {}, "eq-c": {}, "sec-d": {}},
    "exercises": {"toss": {"statement": "Prove @eq-c.", "folded_hints": "See @thm-a."}},
    "markdown": {"glossary": "(@sec-d)"},
    "mentions": {"sec-d": {}},
    "term_anchors": {"$k$-armed": "", "arm": ""},
}


@pytest.mark.parametrize(
    ("text", "section", "expected"),
    [
        ("", "pages", {"one"}),
        ("Plain prose about thm-a.", "labels", set()),
        ("By @Thm-a-b, and [-@eq-c]--@sec-d.", "labels", {"thm-a-b", "eq-c", "sec-d"}),
        ("::: {#thm-a}", "labels", {"thm-a"}),
        ('::: {.task name="toss"}', "labels", {"eq-c", "thm-a"}),
        ('::: {.generated name="glossary"}', "labels", {"sec-d"}),
        ('::: {.generated name="glossary"}', "exercises", set()),
        ("## Title {#sec-d}", "mentions", {"sec-d"}),
        ("See @sec-d.", "mentions", set()),
        ("A [$k$-armed]{.term} bandit's arm", "term_anchors", {"$k$-armed"}),
        ('[arms]{.term key="arm"}', "term_anchors", {"arm"}),
    ],
)
def test_select_book_data_keeps_what_the_text_uses(text, section, expected):
    assert set(select_book_data(BOOK, "one", text)[section]) == expected

"""Edit the listed agents, and play them on their chapters' problems."""

import html
import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tools.pages import read_pages

LISTED_AGENT = re.compile(r"bandits\.(\w+Agent)\b")
BUTTON = re.compile(
    r'data-listing="(.*?)" data-experiment="(.*?)".*? data-code="(.*?)"', re.S
)
CHAPTERS = {
    page.name: names
    for page in read_pages()
    if (
        names := {
            name
            for cell in page.cells
            if cell.is_code and cell.text.startswith("bandits.source(")
            for name in LISTED_AGENT.findall(cell.text)
        }
    )
}
LAST_ARM = (
    "def select_action(self) -> int:\n        return self.k - 1\n\n    def unused("
)

FAILING_SUBCLASS = """
class Mine(EpsilonGreedyAgent):
    def select_action(self):
        raise KeyError(7)
"""


def list_buttons(site, chapter):
    """Return the name, the experiment and the code of each button of a chapter."""
    pages = (text for file, text in site.chapters.items() if chapter in file)
    directory = site.directory / "assets/editor"
    return [
        (name, json.loads((directory / file).read_bytes()), html.unescape(code))
        for name, file, code in BUTTON.findall("".join(pages))
    ]


def play_code(run_job, experiment, code, max_value_count=None, **overrides):
    fields = {key: experiment[key] for key in ("definitions", "rounds", "runs", "seed")}
    setup = experiment["agents"][experiment["default_index"]]["setup"]
    request = fields | {"job": "play", "code": code, "setup": setup} | overrides
    return run_job(max_value_count, **request)


@pytest.fixture
def editor(find_editor, python_page):
    return find_editor(python_page, "[data-listing]")


@pytest.fixture(scope="module")
def original_code(listing_markup):
    return html.unescape(BUTTON.search(listing_markup)[3])


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_listed_agent_has_a_button_and_runs_unedited(site, run_job, chapter):
    class_names = set()
    for name, experiment, code in list_buttons(site, chapter):
        class_names.update(name.partition("/")[2].split("+"))
        rounds = [t for t in experiment["rounds"] if t <= 600]
        values = play_code(run_job, experiment, code, rounds=rounds, runs=1)
        assert "error" not in values[-1], (name, values[-1])
        assert np.isfinite(values[-1]["mean"]).all(), name
    assert class_names >= CHAPTERS[chapter]


def test_unedited_curve_and_band_agree_with_the_books(site, run_job):
    _, experiment, code = list_buttons(site, "02-epsilon-greedy")[0]
    book = experiment["agents"][experiment["default_index"]]
    rounds = experiment["rounds"][:10]
    values = play_code(run_job, experiment, code, rounds=rounds, runs=200)
    assert values[0]["runs"] == 2 and values[-1]["runs"] == 200
    # Batch sizes follow the clock and decide the seeds, so this allows 6 errors.
    error = values[-1]["standard_error"][-1]
    assert values[-1]["mean"][-1] == pytest.approx(book["mean"][9], abs=6 * error)
    expected_error = book["standard_error"][9] * (experiment["runs"] / 200) ** 0.5
    assert error == pytest.approx(expected_error, rel=0.4)


def test_edit_of_a_base_class_reaches_its_subclass_and_is_then_undone(site, run_job):
    name, experiment, code = list_buttons(site, "12-best-arm")[0]
    assert name.endswith("/RacingAgent")
    edited = code + "\n    def select_action(self):\n        raise KeyError(7)\n"
    [value] = play_code(run_job, experiment, edited, 1)
    assert value["error"]["line"] == len(edited.splitlines())
    script = (
        "import bandits as b; assert b.RacingAgent in b.SequentialHalvingAgent.mro()"
    )
    assert run_job(job="run", code=script) == []


def test_run_draws_the_readers_curve_until_stopped(editor, original_code, site):
    editor.write(original_code.replace("def select_action(", LAST_ARM))
    editor.click("Run")
    row = editor.box.get_by_role("row").filter(has_text="Your code")
    expect(row).to_contain_text("±")
    expect(editor.box.get_by_role("columnheader").nth(1)).to_contain_text("1,000")
    editor.click("Stop")
    expect(editor.result).to_contain_text("Stopped after")

    # An agent that never switches arms has a straight line of regret.
    points = editor.box.locator(".plot-area .reader polyline").get_attribute("points")
    x, y = np.array([point.split(",") for point in points.split()], float).T
    assert np.abs(np.polyval(np.polyfit(x, y, 1), x) - y).max() < 0.2
    expect(editor.box.locator(".plot-area polyline")).to_have_count(4)
    editor.box.get_by_role("combobox").select_option(index=0)
    expect(editor.box).to_contain_text("Out of date")


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("self.N[action] += 1", "self.M[action] += 1", "AttributeError"),
        ("self.N[action] += 1", "self.N[action] +=", "SyntaxError"),
    ],
)
def test_run_shows_the_line_of_an_error(editor, original_code, old, new, message):
    line = original_code[: original_code.index(old)].count("\n") + 1
    editor.write(original_code.replace(old, new))
    editor.click("Run")
    expect(editor.result).to_contain_text(re.compile(f"{message}.*Line {line} "))
    expect(editor.box.locator(".curve.reader")).to_have_count(0)


def test_run_plays_a_renamed_class(editor, original_code):
    code = original_code.replace("class EpsilonGreedyAgent", "class Mine")
    code += "\n    def select_action(self):\n        raise KeyError(type(self))\n"
    assert "Mine" in editor.submit(code, "Run")
    assert "must define the class EpsilonGreedyAgent" in editor.submit("x = 1", "Run")


def test_run_says_how_to_play_an_added_subclass(editor, original_code):
    code = original_code + FAILING_SUBCLASS
    editor.write(code)
    editor.click("Run")
    expect(editor.output).to_contain_text("builds EpsilonGreedyAgent, not Mine")
    editor.click("Stop")
    advised_line = editor.output.inner_text().splitlines()[-1]
    assert "KeyError: 7" in editor.submit(code + advised_line, "Run")


def test_run_explains_a_changed_constructor(editor, original_code):
    code = original_code + "\n    def __init__(self, bandit):\n        pass\n"
    shown = editor.submit(code, "Run")
    assert "TypeError" in shown and "with a default value" in shown


def test_panel_fits_a_dark_phone_and_keeps_edits(
    visit_markup, find_editor, listing_markup, find_violations, site
):
    page = visit_markup(listing_markup, "phone", "dark")
    editor = find_editor(page, "[data-listing]")
    site.failing_suffix = ".json"
    editor.click("Edit and run")
    expect(editor.result).to_contain_text("could not be downloaded")
    editor.write("# mine")

    site.failing_suffix = "no file"
    page.reload()
    editor.click("Edit and run")
    expect(editor.textbox).to_have_text("# mine")
    expect(editor.box.locator(".plot-area polyline")).to_have_count(3)
    assert find_violations(page, ".editor") == []
    editor.click("Close")
    expect(editor.get_button("Edit and run")).to_be_focused()

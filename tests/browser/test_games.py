"""Play the games and step the explorers, as a reader would."""

import re
from statistics import fmean

import numpy as np
import pytest
from playwright.sync_api import expect

from banditbook.widgets.views import VIEWS

SEED_RANDOM = """<script>
let state = 12345;
Math.random = () => (state = (48271 * state) % 2147483647) / 2147483647;
</script>"""
MAX_PHONE_HEIGHT = 640  # what a browser's bars leave of a screen 740 pixels high


@pytest.fixture
def open_widget(visit_markup, site):
    """A function that opens a chapter's game or explorer alone, given its title."""

    def open_widget(title_prefix, **options):
        title = min(title for title in site.widgets if title.startswith(title_prefix))
        markup, recording = site.widgets[title]
        page = visit_markup(SEED_RANDOM + markup, **options)
        return page, page.get_by_role("group", name=title), recording

    return open_widget


def read_deal(card):
    return card.evaluate("card => card.getRootNode().host.game")


def read_numbers(locator):
    text = " ".join(locator.all_inner_texts()).replace("−", "-")
    return [float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text)]


def press_button(card, name, input_method="click"):
    button = card.get_by_role("button", name=name, exact=True)
    button.press("Enter") if input_method == "keyboard" else getattr(
        button, input_method
    )()


def pull_arm(card, a, input_method="click"):
    press_button(card, f"Pull {'AB'[a]}", input_method)
    return read_numbers(card.locator(".reel").nth(a))[0]


@pytest.mark.parametrize(
    "input_method, options",
    [
        ("click", {}),
        ("tap", {"device": "phone", "scheme": "dark"}),
        ("keyboard", {}),
    ],
)
def test_warm_up_to_the_end(open_widget, find_violations, input_method, options):
    page, card, _ = open_widget("Two slot machines", **options)
    deal = read_deal(card)
    expect(card.locator(".foot")).to_have_text(["True average hidden"] * 2)
    payouts = [pull_arm(card, a, input_method) for a in [0] * 19 + [1] * 11]

    means = read_numbers(card.locator(".foot"))
    assert means == deal["means"]
    assert payouts == deal["payouts"][0][:19] + deal["payouts"][1][:11]
    assert read_numbers(card.locator(".figures b")) == pytest.approx([0, sum(payouts)])
    regret = 30 * max(means) - 19 * means[0] - 11 * means[1]
    assert read_numbers(card.locator(".verdict"))[-1] == pytest.approx(regret)
    assert find_violations(page, "bandit-game") == []

    card.get_by_role("button", name="Pull A").click(force=True)
    assert read_numbers(card.locator(".figures b")) == pytest.approx([0, sum(payouts)])
    press_button(card, "New game", input_method)
    assert read_numbers(card.locator(".figures b")) == [30, 0]
    assert [pull_arm(card, 0, input_method) for _ in range(3)] != payouts[:3]


@pytest.mark.parametrize("options", [{}, {"device": "phone", "scheme": "dark"}])
def test_game_against_epsilon_greedy(open_widget, find_violations, options):
    page, card, _ = open_widget("You against ε-greedy", **options)
    page.emulate_media(reduced_motion="reduce")  # the warm-up's tests have animation
    deal = read_deal(card)
    seen, labels = ([], []), []
    expect(card.get_by_role("cell", name="?")).to_have_count(2)
    winnings = card.locator(".figures > div", has_text="ε-greedy has won")
    for a in [0, 0, 1, 0] * 10:
        expect(winnings).to_contain_text("?")
        Q = [fmean(payouts or [0]) for payouts in seen]
        labels.append("greedy" if Q[a] >= Q[1 - a] - 1e-9 else "exploratory")
        seen[a].append(pull_arm(card, a))

    reader_row, agent_row = (card.get_by_role("row").nth(i) for i in (1, 2))
    expected_row = [30, fmean(seen[0]), 10, fmean(seen[1])]
    assert read_numbers(reader_row) == pytest.approx(expected_row, abs=0.0051)
    history = card.get_by_role("list", name="Choices: You").get_by_role("listitem")
    titles = history.evaluate_all("items => items.map(item => item.ariaLabel)")
    assert [re.search(r"\((\w+)\)", title)[1] for title in titles] == labels

    means = read_numbers(card.locator(".foot"))
    assert means == deal["means"]
    worse, gap = means.index(min(means)), max(means) - min(means)
    counts = [sum(move[0] == a for move in deal["rival"]) for a in (0, 1)]
    assert read_numbers(agent_row)[::2] == counts
    won = sum(move[1] for move in deal["rival"])
    assert read_numbers(winnings) == pytest.approx([won], abs=0.0051)
    reader_mistakes = len(seen[worse])
    beaten = sum(n > reader_mistakes for n in deal["mistakes"])
    assert read_numbers(card.locator(".verdict"))[-4:] == pytest.approx(
        [reader_mistakes * gap, counts[worse] * gap, beaten, 100]
    )
    assert find_violations(page, "bandit-game") == []


def test_new_game_deals_new_machines_with_valid_moves_of_the_agent(open_widget):
    _, card, recording = open_widget("You against ε-greedy")
    games = card.get_by_role("button", name="New game").evaluate(
        """button => Array.from({length: 130}, () => {
            button.click();
            const {number, game} = button.getRootNode().host;
            return [number, game];
        })"""
    )
    assert len({str(deal["payouts"]) for _, deal in games}) == len(games)
    for index, deal in games:
        recorded = recording["deals"][index]
        better, recorded_better = (np.argmax(d["means"]) for d in (deal, recorded))
        payouts = [iter(row) for row in deal["payouts"]]
        for move, recorded_move in zip(deal["rival"], recorded["rival"], strict=True):
            assert move[1] == next(payouts[move[0]])
            assert (move[0] == better) == (recorded_move[0] == recorded_better)


@pytest.mark.parametrize("name", VIEWS)
def test_explorer(open_widget, name):
    view = VIEWS[name]
    page, card, recording = open_widget(view.title)
    page.emulate_media(reduced_motion="reduce")
    runs = {option["name"]: option["runs"] for option in recording["options"]}
    notes = runs[view.default][0]["notes"]
    note, chart, slider = (card.locator(s) for s in (".note", ".chart", "[type=range]"))

    expect(note).to_have_text(notes[0])
    start = chart.inner_html()
    press_button(card, "Step")
    expect(note).to_have_text(notes[1])
    assert chart.inner_html() != start
    press_button(card, "Step", "keyboard")
    expect(note).to_have_text(notes[2])
    press_button(card, "Reset")
    assert chart.inner_html() == start

    slider.fill(str(view.rounds - 3))
    press_button(card, "Play")
    expect(slider).to_have_value(str(view.rounds))
    expect(card.get_by_role("button", name="Step")).to_be_disabled()
    press_button(card, "Other run")
    for option, recorded in runs.items():
        card.get_by_role("radio", name=option, exact=True).check()
        expect(note).to_have_text(recorded[1]["notes"][-1])
        assert "NaN" not in chart.inner_html()

    press_button(card, "Play")
    press_button(card, "Pause")
    paused = slider.input_value()
    page.wait_for_timeout(700)
    assert slider.input_value() == paused != str(view.rounds)

    page.set_viewport_size({"width": 360, "height": 740})
    press_button(card, "Reset")  # draws at once, at the new width
    top = chart.bounding_box()["y"]
    button = card.get_by_role("button", name="Step").bounding_box()
    assert 0 < button["y"] + button["height"] - top <= MAX_PHONE_HEIGHT


def test_explorer_from_disk_follows_the_theme_switch(visit, site):
    title = VIEWS["ucb"].title
    page = visit(site.find_page_with(site.widgets[title][0]), disk=True)
    card = page.get_by_role("group", name=title)
    press_button(card, "Step")
    expect(card.locator(".counter")).to_have_text("1 of 200 rounds")
    colours = []
    for _ in range(2):
        colours.append(page.evaluate("getComputedStyle(document.body).color"))
        expect(card.locator("text").first).to_have_css("fill", colours[-1])
        page.locator(".quarto-color-scheme-toggle").click()
        expect(page.locator("body")).not_to_have_css("color", colours[-1])

"""What the games and explorers record must be true."""

import base64
import gzip
import json
import re
import subprocess
import sys
from functools import cache

import numpy as np
import pytest
from scipy import stats

import bandits
from banditbook.widgets.explorers import record_run
from banditbook.widgets.games import _rank_dilemma
from banditbook.widgets.scales import OFF_AXIS
from banditbook.widgets.views import VIEWS
from banditbook.widgets.views.posteriors import compute_credible_region

QUICK_VIEWS = "gaussian-process", "regularised-leader"
get_game = cache(bandits.game)


def get_marks(name, value, kind):
    return [m for m in record_run(VIEWS[name], value, [0, 0])[1] if m.kind == kind]


@pytest.mark.parametrize(
    "name", ["warm-up", pytest.param("epsilon-greedy", marks=pytest.mark.slow)]
)
def test_playable_has_three_forms_and_is_small_and_reproducible(name):
    playable, reseeded = get_game(name), bandits.game(name, seed=1)
    page = playable._repr_html_()
    assert len(page.encode()) < 150_000
    assert page == bandits.game(name)._repr_html_() != reseeded._repr_html_()
    packed = base64.b64decode(re.search(r'data-recording="(.*?)"', page)[1])
    assert json.loads(gzip.decompress(packed))["title"] == playable.recording["title"]
    assert playable._repr_png_().startswith(b"\x89PNG")
    assert repr(playable) == repr(reseeded) == playable.description


@pytest.mark.parametrize("make", [bandits.game, bandits.explorer])
@pytest.mark.parametrize("name", ["UCB", None, ["ucb"]])
def test_game_and_explorer_reject_an_unknown_name(make, name):
    with pytest.raises(ValueError, match="name must be one of '.*, not"):
        make(name)


@pytest.mark.slow
def test_game_gives_the_agent_the_readers_payouts_and_correct_labels():
    labels = []
    for deal in get_game("epsilon-greedy").recording["deals"]:
        assert 0.3 <= round(np.ptp(deal["means"]), 2) <= 1
        seen = [], []
        for a, payout, greedy in deal["rival"]:
            lead = np.mean(seen[a] or 0) - np.mean(seen[1 - a] or 0)
            assert greedy == (lead > 0) or abs(lead) < 1e-9
            assert payout == deal["payouts"][a][len(seen[a])]
            seen[a].append(payout)
            labels.append(greedy)
    # Half of the random choices, at most, miss the greedy machine.
    assert stats.binomtest(labels.count(False), len(labels), 0.05).pvalue > 1e-6


@pytest.mark.slow
def test_playable_is_svg_only_where_figures_are():
    script = """
import bandits
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.pylabtools import select_figure_formats

shell = InteractiveShell.instance()
for formats in {"png"}, {"svg"}, {"retina"}:
    select_figure_formats(shell, formats)
    bundle, _ = shell.display_formatter.format(bandits.game("warm-up"))
    print(*(kind for kind in bundle if kind.startswith("image")))
"""
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["image/png", "image/svg+xml", "image/png"]


@pytest.mark.parametrize("seed", range(3))
def test_warm_up_still_shows_the_worse_machine_ahead(seed):
    deal = max(bandits.game("warm-up", seed).recording["deals"], key=_rank_dilemma)
    averages = np.array(deal["payouts"])[:, :5].mean(axis=1)
    assert averages.argmax() == np.argmin(deal["means"])


@pytest.mark.parametrize(
    "name",
    [
        name if name in QUICK_VIEWS else pytest.param(name, marks=pytest.mark.slow)
        for name in VIEWS
    ],
)
def test_explorer_keeps_marks_in_view_for_every_option(name):
    for option in bandits.explorer(name, seed=2).recording["options"]:
        panels = [panel for row in option["rows"] for panel in row]
        for mark in (mark for run in option["runs"] for mark in run["marks"]):
            for coordinate in mark["fit"]:
                axis = getattr(panels[mark["panel"]], coordinate)
                values = np.array([row for row in mark[coordinate] if row], float)
                values = values[~np.isnan(values) & (np.abs(values) != OFF_AXIS)]
                assert (values >= axis.ticks[0] - axis.pad).all()
                assert (values <= axis.ticks[-1] + axis.pad).all()


def test_ucb_intervals_follow_the_formula_and_the_highest_is_played():
    tops = np.array([m.y[:, 2] for m in get_marks("ucb", 0.7, "area")]).T[4:]
    [Q], [N], [ring] = (get_marks("ucb", 0.7, k) for k in ("dots", "bars", "rings"))
    t = np.arange(5, 202)[:, None]
    assert tops == pytest.approx(Q.y[4:] + 0.7 * np.sqrt(np.log(t) / N.y[4:]))
    played = np.diff(N.y, axis=0).argmax(axis=1)
    assert (ring.x[:-1, 0] == played + 1).all()
    assert (tops[np.arange(196), played[4:]] == tops[:-1].max(axis=1)).all()


@pytest.mark.parametrize("name, value", [("beta", (1, 1)), ("normal-inverse-gamma", 2)])
def test_posterior_views_have_densities_of_area_one(name, value):
    curves = get_marks(name, value, "area")
    for curve in curves if name == "beta" else curves[1::2]:
        assert np.trapezoid(curve.y, curve.x) == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("posterior", [(0, 1, 2, 2), (1.5, 31, 17, 60)])
def test_compute_credible_region_is_a_contour_of_mass_nine_tenths(posterior):
    from matplotlib.path import Path

    m, nu, alpha, beta = posterior
    mu, sigma = compute_credible_region(*posterior)
    variance = stats.invgamma(alpha, scale=beta)
    density = 2 * sigma * variance.pdf(sigma**2)
    density *= stats.norm.pdf(mu, m, sigma / np.sqrt(nu))
    assert density == pytest.approx(density[0])

    rng = np.random.default_rng(0)
    sigmas = np.sqrt(variance.rvs(100_000, rng))
    draws = np.c_[rng.normal(m, sigmas / np.sqrt(nu)), sigmas]
    inside = Path(np.c_[mu, sigma]).contains_points(draws)
    assert inside.mean() == pytest.approx(0.9, abs=0.006)


def test_ellipse_view_touches_the_line_of_each_score():
    context = get_marks("ellipse", 2, "rings")[0]
    ellipses, lines = get_marks("ellipse", 2, "area"), get_marks("ellipse", 2, "dashed")
    for ellipse, line in zip(ellipses, lines[:2], strict=True):
        reach, score = (
            (m.x * context.x + m.y * context.y).max(axis=1) for m in (ellipse, line)
        )
        assert reach == pytest.approx(score, abs=0.02)


def test_ellipse_view_describes_the_first_round_as_a_tie():
    notes, _ = record_run(VIEWS["ellipse"], 2, [0, 0])
    assert "values tie at" in notes[0]
    assert not any(re.search(r" (\S+) and \1,", note) for note in notes)


@pytest.mark.slow
def test_view_descriptions_hold_on_average():
    """EXP3 takes about as long to switch as it had to learn; forgetting pays."""
    overtaken, saved = [], []
    for run in range(20):
        first, second, *_ = record_run(VIEWS["exp3"], 0.1, [1, run])[1]
        overtaken.append(100 + (second.y[100:] > first.y[100:]).argmax())
        *_, never, forgets = record_run(VIEWS["forgetting"], 0.1, [1, run])[1]
        saved.append(never.y[-1, 0] - forgets.y[-1, 0])
    assert 170 < np.median(overtaken) < 230
    assert stats.ttest_1samp(saved, 0, alternative="greater").pvalue < 0.01

import re
import runpy

import matplotlib
import pytest
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure

import bandits
from tools import EXTENSION_DIRECTORY

PRINTER = runpy.run_path(str(EXTENSION_DIRECTORY / "figure_printer.py"))
OPTIONS = {"bbox_inches": "tight", "dpi": 250}


@pytest.fixture(autouse=True)
def use_book_theme():
    with matplotlib.rc_context():
        bandits.use_theme()
        yield


def make_figure(title, aspect):
    figure = Figure()
    ax = figure.add_subplot(title=title, aspect=aspect)
    ax.plot([0, 1], [0, 1], label="$x^2$")
    ax.legend()
    return figure


def read_coordinates(svg):
    paths = " ".join(re.findall(r' (?:d|viewBox|transform)="([^"]*)"', svg))
    return [float(number) for number in re.findall(r"-?[\d.]+", paths)]


@pytest.mark.parametrize(("title", "aspect"), [("Wide title " * 12, "auto"), ("", 1)])
def test_print_figure_once_matches_ipython(title, aspect):
    expected = print_figure(make_figure(title, aspect), "svg", **OPTIONS)
    actual = PRINTER["print_figure_once"](make_figure(title, aspect), "svg", **OPTIONS)
    assert read_coordinates(actual) == pytest.approx(
        read_coordinates(expected), abs=1e-3
    )


def test_print_figure_once_draws_once_and_restores_figure():
    figure, events = make_figure("", "auto"), []
    figure.canvas.mpl_connect("draw_event", events.append)
    state = figure.canvas, figure.dpi, figure.get_layout_engine()
    PRINTER["print_figure_once"](figure, "svg", **OPTIONS)
    assert len(events) == 1
    assert (figure.canvas, figure.dpi, figure.get_layout_engine()) == state

"""Print a notebook's figures as SVG with one drawing pass.

Matplotlib draws a figure twice if it has a layout engine or is cropped: the first
pass only positions its parts. The layout engine can do that alone.
"""

import io
from typing import Any

import matplotlib
from IPython.core import pylabtools
from IPython.core.pylabtools import print_figure
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

POINTS_PER_INCH = 72


class _MeasuringCanvas(FigureCanvasSVG):
    """Keeps one SVG renderer, since Matplotlib caches text metrics by renderer."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        width, height = figure.get_size_inches() * POINTS_PER_INCH
        self.renderer = RendererSVG(width, height, io.StringIO())

    def get_renderer(self) -> RendererSVG:
        return self.renderer


def install() -> None:
    """Replace IPython's printer. Call this before Matplotlib's backend is loaded."""
    pylabtools.print_figure = print_figure_once


def print_figure_once(figure: Figure, fmt: str = "png", **options: Any) -> Any:
    """Return the same image as IPython's `print_figure`."""
    engine = figure.get_layout_engine()
    is_cropped_svg = fmt == "svg" and options.get("bbox_inches") == "tight"
    if not (is_cropped_svg and engine and figure.axes):
        return print_figure(figure, fmt, **options)
    options["bbox_inches"] = _apply_layout(figure, engine)
    # These settings would otherwise supply a default engine.
    defaults: Any = {"figure.constrained_layout.use": False, "figure.autolayout": False}
    try:
        with matplotlib.rc_context(defaults):
            figure.set_layout_engine(None)
            return print_figure(figure, fmt, **options)
    finally:
        figure.set_layout_engine(engine)


def _apply_layout(figure: Figure, engine: Any) -> Bbox:
    """Position the figure's parts, and return their padded bounding box in inches."""
    canvas, dpi = figure.canvas, figure.dpi
    try:
        renderer = _MeasuringCanvas(figure).get_renderer()
        figure.set_dpi(POINTS_PER_INCH)
        engine.execute(figure)
        padding = matplotlib.rcParams["savefig.pad_inches"]
        return figure.get_tightbbox(renderer).padded(padding)
    finally:
        figure.set_dpi(dpi)
        figure.set_canvas(canvas)

"""Runs first in every kernel of the book, from the profile named in `_environment`."""

import sys
from pathlib import Path
from typing import Any

import matplotlib
from IPython import get_ipython
from IPython.display import Markdown
from matplotlib.font_manager import fontManager

FONT_DIRECTORY = Path(__file__).parents[2] / "_build/generated/fonts"
shell: Any = get_ipython()


def configure_figures() -> None:
    """Make figures vector drawings in the typeface of the text."""
    import figure_printer

    for font_path in FONT_DIRECTORY.glob("*.otf"):
        fontManager.addfont(font_path)
    matplotlib.rcParams.update(
        {
            "font.family": ["Source Serif 4", "DejaVu Serif", "DejaVu Sans"],
            "mathtext.fontset": "custom",
            "mathtext.rm": "Source Serif 4",
            "mathtext.it": "Source Serif 4:italic",
            "mathtext.bf": "Source Serif 4:bold",
            "mathtext.cal": "cmsy10",
            "mathtext.fallback": "stix",
            "svg.hashsalt": "bandit-book",
        }
    )
    shell.config.InlineBackend.figure_formats = {"svg"}
    # The resolution applies to the parts of a figure that are rasterized.
    options = {"bbox_inches": "tight", "dpi": 250}
    shell.config.InlineBackend.print_figure_kwargs = options
    figure_printer.install()


def evaluate_inline_expression(code: str) -> dict[str, Any]:
    """The kernel's reply for an inline expression, with its value as Markdown.

    Quarto escapes the punctuation of a plain value, which inside a formula would
    turn a decimal point into TeX's dot accent. It inserts Markdown unchanged.
    """
    try:
        value = shell.ev(code)
    except Exception as error:
        name = type(error).__name__
        return {"status": "error", "ename": name, "evalue": f"{error} in `{code}`"}
    text = value.data if isinstance(value, Markdown) else str(value)
    return {"status": "ok", "data": {"text/markdown": text}, "metadata": {}}


def record_experiments() -> None:
    """Record what the site needs for "Edit and run"."""
    from experiment_recorder import ExperimentRecorder

    ExperimentRecorder().install(shell)


sys.path.append(str(Path(__file__).parent))
configure_figures()
shell.InteractiveTB.set_mode("Plain")
shell.user_expressions = lambda expressions: {
    key: evaluate_inline_expression(code) for key, code in expressions.items()
}
record_experiments()

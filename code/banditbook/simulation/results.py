"""What `simulate` returns."""

import platform
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from banditbook.inference.estimate import Estimate
from banditbook.plotting.curves import draw_curves
from banditbook.simulation import run
from banditbook.simulation.accumulator import ResultMerger
from banditbook.simulation.job import Job
from banditbook.simulation.quantiles import compute_regret_quantiles
from banditbook.simulation.table import (
    MeanAndError,
    format_columns,
    format_name,
    format_text_table,
)
from banditbook.validation import Array, validate_probability

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


@dataclass(repr=False, eq=False)
class _BaseResult:
    algorithm: str
    class_names: tuple[str, ...]
    runs: int
    steps: int
    seed: int
    versions: dict[str, str]
    compiled: bool
    final_regret: Array
    total_reward: Array
    pulls: np.ndarray
    kept: dict[str, np.ndarray]
    trace: dict[str, np.ndarray]
    trace_every: int

    @property
    def trace_rounds(self) -> np.ndarray:
        """The round after which each entry of a trace was read."""
        return np.arange(self.trace_every, self.steps + 1, self.trace_every)

    def __repr__(self) -> str:
        return repr(Results({self.algorithm: self}))


@dataclass(repr=False, eq=False)
class Result(_BaseResult):
    """The runs of one agent.

    Attributes
    ----------
    reward, regret, optimal
        For each round, the mean over runs of the reward, of the cumulative
        pseudo-regret, and of whether a best arm was chosen.
    reward_se, regret_se, optimal_se
        Their standard errors.
    quantiles, regret_quantiles
        The probabilities given to `simulate`, and those quantiles of the regret across
        runs, with a row for each probability and a column for each round.
    quantile_rounds
        The rounds at which `regret_quantiles` is exact: at most 1,000, which include
        the first and the last. Between them it is interpolated linearly.
    final_regret, total_reward
        One number for each run.
    rounds_played
        For each run, `steps`, or fewer if the bandit's budget was spent.
    pulls
        The number of pulls of each arm, with a row for each run.
    kept, trace
        The arrays requested by `keep` and `trace`, by name, with a row for each run.
    trace_every, trace_rounds
        The interval between the entries of a trace, and the round of each entry.
    algorithm, class_names
        The name of the agent's class; and that name followed by its base classes'.
    runs, steps, seed
        The arguments of `simulate`.
    versions
        The versions of Python and of the packages that computed the result.
    compiled
        Whether compiled code ran.

    Examples
    --------
    >>> import bandits
    >>> result = bandits.simulate(
    ...     lambda rng: bandits.BernoulliBandit([0.2, 0.8], rng),
    ...     {"Thompson": bandits.BernoulliThompsonAgent},
    ...     steps=50, runs=10, seed=7, compiled=False,
    ... )["Thompson"]
    >>> result.pulls.shape, result.seed
    ((10, 2), 7)
    """

    reward: Array
    reward_se: Array
    regret: Array
    regret_se: Array
    optimal: Array
    rounds_played: np.ndarray
    quantiles: Array
    quantile_rounds: np.ndarray
    regret_quantiles: Array

    @property
    def optimal_se(self) -> Array:
        """The standard error of `optimal`."""
        squares = self.runs * self.optimal * (1 - self.optimal)
        return _compute_standard_error(squares, self.runs)

    def to_frame(self) -> "pd.DataFrame":
        """Return the curves and their standard errors, with a row for each round.

        Returns
        -------
        The columns `reward`, `regret` and `optimal`, each also with the suffix `_se`,
        and one such as `regret_q0.9` for each quantile.
        """
        import pandas as pd

        columns = {
            name + suffix: getattr(self, name + suffix)
            for name in ("reward", "regret", "optimal")
            for suffix in ("", "_se")
        }
        for quantile, row in zip(self.quantiles, self.regret_quantiles, strict=True):
            columns[f"regret_q{quantile:g}"] = row
        return pd.DataFrame(columns, pd.RangeIndex(1, self.steps + 1, name="round"))

    def _get_summary_columns(self) -> dict[str, np.ndarray]:
        chose_best = np.arange(self.runs) < round(self.optimal[-1] * self.runs)
        return {
            "final_regret": self.final_regret,
            "mean_reward": self.total_reward / self.steps,
            "final_optimal": chose_best,
        }


@dataclass(repr=False, eq=False)
class Identification(_BaseResult):
    """The runs of an agent that stops and recommends. They have no curves.

    Attributes
    ----------
    stopping_time
        The number of rounds played in each run.
    stopped
        For each run, False if the steps or the bandit's budget ran out first.
    recommended, simple_regret
        The arm recommended in each run, and its gap.
    final_regret, total_reward, pulls, kept, trace, trace_every, trace_rounds
        As in `Result`.
    algorithm, class_names, runs, steps, seed, versions, compiled
        As in `Result`.

    Examples
    --------
    >>> import bandits
    >>> result = bandits.simulate(
    ...     lambda rng: bandits.BernoulliBandit([0, 1], rng),
    ...     {"": lambda bandit, rng: bandits.UniformSamplingAgent(bandit, 10, rng)},
    ...     steps=10, runs=3, compiled=False,
    ... )[""]
    >>> result.recommended
    array([1, 1, 1])
    """

    stopping_time: np.ndarray
    stopped: np.ndarray
    recommended: np.ndarray
    simple_regret: Array

    def _get_summary_columns(self) -> dict[str, np.ndarray]:
        return {
            "error_rate": self.simple_regret > 0,
            "stopping_time": self.stopping_time,
            "out_of_steps": ~self.stopped,
        }


class Results(dict[Any, Any]):
    """Each agent's `Result` or `Identification`, by name.

    It displays as a table of means ± one standard error. `a | b` and `a |= b` combine
    two of them, and raise a `ValueError` if one name has two different results.

    Examples
    --------
    >>> import bandits
    >>> results = bandits.simulate(
    ...     lambda rng: bandits.BernoulliBandit([0.2, 0.8], rng),
    ...     {"Thompson": bandits.BernoulliThompsonAgent, "KL-UCB": bandits.KLUCBAgent},
    ...     steps=50, runs=10, compiled=False,
    ... )
    >>> list(results)
    ['Thompson', 'KL-UCB']
    """

    def to_frame(self) -> "pd.DataFrame":
        """Return the table as numbers, with a row for each agent.

        Returns
        -------
        The columns `final_regret`, `mean_reward` and `final_optimal`; or, for agents
        that stop, `error_rate`, `stopping_time` and `out_of_steps`. Standard errors
        have the suffix `_se`. Names that are tuples of one length form a `MultiIndex`.
        """
        import pandas as pd

        rows = [
            {
                column + suffix: value
                for column, pair in _summarise_result(result).items()
                for suffix, value in zip(("", "_se"), pair, strict=True)
            }
            for result in self.values()
        ]
        names = list(self)
        lengths = {len(name) if isinstance(name, tuple) else 0 for name in names}
        if len(lengths) == 1 and lengths != {0}:
            return pd.DataFrame(rows, pd.MultiIndex.from_tuples(names))
        return pd.DataFrame(rows, pd.Index(names, name="agent", tupleize_cols=False))

    def compare_agents(
        self, name: Any, baseline: Any, confidence: float = 0.95
    ) -> Estimate:
        """Estimate one agent's final regret minus another's, paired by run.

        Both agents met the same problem in each run, so pairing removes the variation
        that they share. The interval is Student's t interval for the mean difference.

        Parameters
        ----------
        name
            The name of an agent.
        baseline
            The name of the agent whose regret is subtracted.
        confidence
            The confidence level of the interval.

        Returns
        -------
        An `Estimate`, which is negative if `name` has the lower regret.

        Examples
        --------
        >>> import bandits
        >>> def make_agent(epsilon):
        ...     return lambda b, rng: bandits.EpsilonGreedyAgent(b, epsilon, rng)
        >>> results = bandits.simulate(
        ...     lambda rng: bandits.BernoulliBandit([0.2, 0.8], rng),
        ...     {"UCB": bandits.KLUCBAgent, "uniform": make_agent(1)},
        ...     steps=50, runs=10, compiled=False,
        ... )
        >>> results.compare_agents("UCB", "uniform").high < 0
        True
        """
        from scipy.special import stdtrit

        confidence = validate_probability("confidence", confidence)
        for parameter, key in ("name", name), ("baseline", baseline):
            if key not in self:
                raise ValueError(
                    f"{parameter} must be one of {list(self)}, not {key!r}"
                )
        for attribute in "runs", "steps", "seed":
            first, second = (getattr(self[key], attribute) for key in (name, baseline))
            if first != second:
                raise ValueError(
                    f"{name!r} and {baseline!r} must have equal {attribute} to be "
                    f"paired by run, not {first} and {second}"
                )
        differences = self[name].final_regret - self[baseline].final_regret
        runs = len(differences)
        if runs < 2:
            raise ValueError(f"runs must be at least 2 for an interval, not {runs}")
        value, se = map(float, _estimate_mean(differences))
        radius = float(stdtrit(runs - 1, (1 + confidence) / 2)) * se
        method = f"regret of {format_name(name)} minus {format_name(baseline)}"
        return Estimate(
            method, value, se, value - radius, value + radius, confidence, rows=runs
        )

    def plot(self, what: str = "regret", ax: "Axes | None" = None) -> "Axes":
        """Draw "regret", "reward" or "optimal" by round, and return the axes.

        Parameters
        ----------
        what
            The curve, which is drawn in a band of two standard errors on either side.
            "regret_quantiles" draws the mean regret with a band from the lowest to the
            highest of the `quantiles` given to `simulate`.
        ax
            The axes to draw on; by default those of a new figure.

        Returns
        -------
        The axes.
        """
        labels = [format_name(name) for name in self]
        return draw_curves(labels, list(self.values()), what, ax)

    def copy(self) -> "Results":
        """Return a shallow copy.

        Returns
        -------
        A `Results` with the same names and results.
        """
        return Results(self)

    def __or__(self, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        return self.copy().__ior__(other)

    def __ror__(self, other: Any) -> Any:
        return Results(other) | self if isinstance(other, Mapping) else NotImplemented

    def __ior__(self, other: Any) -> Self:
        other = dict(other)
        for name, result in other.items():
            if name in self and not _have_same_runs(self[name], result):
                raise ValueError(
                    f"both results have runs named {name!r}, and | would drop one set; "
                    "give them different names, or call update to replace them"
                )
        self.update(other)
        return self

    def _format_cells(self) -> tuple[list[str], dict[str, list[str]]]:
        """Return the label of each row, and the cells under each heading."""
        rows = [_summarise_result(result) for result in self.values()]
        return [format_name(name) for name in self], format_columns(rows)

    def __repr__(self) -> str:
        return format_text_table(*self._format_cells()) if self else "Results()"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))

    def _repr_html_(self) -> str:
        import pandas as pd

        labels, columns = self._format_cells()
        html = pd.DataFrame(columns, labels).to_html(border=0)
        # On a narrow screen, a cell can wrap only between the mean and its error.
        return html.replace(" ± ", " ±&nbsp;")


def create_result(
    job: Job, merger: ResultMerger, quantiles: Array, compiled: bool
) -> Result | Identification:
    """Return the result of a job whose chunks have all been merged."""
    runs, columns = merger.runs, merger.pop_columns("run")
    common: dict[str, Any] = {
        "algorithm": job.algorithm,
        "class_names": job.class_names,
        "runs": runs,
        "steps": job.steps,
        "seed": job.seed,
        "versions": _get_versions(compiled),
        "compiled": compiled,
        "final_regret": columns["regret"],
        "total_reward": columns["total_reward"],
        "pulls": columns["pulls"],
        "kept": merger.pop_columns("keep"),
        "trace": merger.pop_columns("trace"),
        "trace_every": job.trace_every,
    }
    if job.is_identification:
        return Identification(
            **common,
            stopping_time=columns["t"],
            stopped=columns["stopped"],
            recommended=columns["recommended"],
            simple_regret=columns["simple_regret"],
        )
    curves = merger.curves.T  # finished in place, as they may be hundreds of megabytes
    curves[run.OPTIMAL] /= runs
    for column in run.REWARD_SQUARES, run.REGRET_SQUARES:
        curves[column] = _compute_standard_error(curves[column], runs)
    quantile_rounds = np.empty(0, np.int64)
    regret_quantiles = np.empty((0, job.steps))
    if job.sample_rounds is not None:
        quantile_rounds = job.sample_rounds
        regret_quantiles = compute_regret_quantiles(
            columns["regret_samples"], quantile_rounds, quantiles
        )
    return Result(
        **common,
        reward=curves[run.REWARD],
        reward_se=curves[run.REWARD_SQUARES],
        regret=curves[run.REGRET],
        regret_se=curves[run.REGRET_SQUARES],
        optimal=curves[run.OPTIMAL],
        rounds_played=job.steps - columns.get("idle_rounds", np.zeros(runs, np.int64)),
        quantiles=quantiles,
        quantile_rounds=quantile_rounds,
        regret_quantiles=regret_quantiles,
    )


def _get_versions(compiled: bool) -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in ["bandits", "numpy", "numba"] if compiled else ["bandits", "numpy"]:
        if name in sys.modules:
            versions[name] = sys.modules[name].__version__
    return versions


def _have_same_runs(first: _BaseResult, second: _BaseResult) -> bool:
    return all(
        np.array_equal(getattr(first, name), getattr(second, name))
        for name in ("pulls", "total_reward", "final_regret")
    )


def _compute_standard_error(squares: Any, count: int) -> Any:
    """Return that of a mean, from summed squared deviations; NaN if `count` is 1."""
    return np.sqrt(squares * (1 / (count * (count - 1)) if count > 1 else np.nan))


def _estimate_mean(values: np.ndarray) -> MeanAndError:
    squares = values.var() * len(values)
    return values.mean(), _compute_standard_error(squares, len(values))


def _summarise_result(result: Result | Identification) -> dict[str, MeanAndError]:
    columns = result._get_summary_columns()
    return {name: _estimate_mean(values) for name, values in columns.items()}

"""Runs an agent on real decisions, outside a simulation."""

import hashlib
import inspect
import secrets
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from banditbook.agents.contextual import (
    ContextualAgent,
)
from banditbook.agents.delayed import CopiesAgent
from banditbook.agents.exp3 import SamplingAgent
from banditbook.agents.exp4 import Exp4Agent
from banditbook.agents.identification import BudgetedAgent
from banditbook.inference.decision_log import (
    DecisionLog,
    validate_arms,
    validate_metadata,
)
from banditbook.inference.log_format import Arm
from banditbook.inference.propensities import (
    Indices,
    compute_probabilities,
    is_library_method,
)
from banditbook.validation import Array, validate_integer, validate_number

if TYPE_CHECKING:
    import pandas as pd

AgentFactory = Callable[[Any, np.random.Generator], Any]


@dataclass(frozen=True)
class Decision:
    """One choice of an `Experiment`.

    Attributes
    ----------
    id
        The string to pass to `record_reward`.
    arm
        The name of the chosen arm.
    propensity
        The probability with which it was chosen.

    Examples
    --------
    >>> import bandits
    >>> experiment = bandits.Experiment(["old", "new"], bandits.BernoulliThompsonAgent)
    >>> decision = experiment.select_arm(available=["old"])
    >>> decision.arm, decision.propensity
    ('old', 1.0)
    """

    id: str
    arm: Arm
    propensity: float


class Experiment:
    """An agent that makes real decisions among named arms, and logs them.

    Each arm is drawn from the probabilities that are logged, so the propensities are
    exact. The log is the only state: `from_frame` rebuilds everything from it. Threads
    may share an experiment; separate processes may not.

    Parameters
    ----------
    arms
        The names of the arms: strings or numbers.
    make_agent
        An agent class, or a function of `(bandit, rng)` that returns an agent, as for
        `simulate`. An agent that `action_probabilities` refuses is refused here too.
    min_probability
        The least probability of each available arm. With m arms available, a fraction
        `m * min_probability` of the decisions is uniform, and the agent makes the rest.
    seed
        Makes the decisions reproducible, for simulations. A service should leave it
        out, so that ids stay unique even if the end of its log is lost.

    References
    ----------
    @sec-service.

    Examples
    --------
    >>> import bandits
    >>> make_agent = bandits.BernoulliThompsonAgent
    >>> experiment = bandits.Experiment(["old", "new"], make_agent, 0.05, seed=0)
    >>> decision = experiment.select_arm()
    >>> experiment.record_reward(decision.id, 1)
    >>> log = experiment.to_frame()
    >>> log[["action", "reward", "propensity"]]
      action  reward  propensity
    0    old     1.0         0.5
    >>> restarted = bandits.Experiment.from_frame(log, make_agent, 0.05)
    >>> restarted.agent.alpha
    array([2., 1.])
    """

    def __init__(
        self,
        arms: Iterable[Arm],
        make_agent: AgentFactory,
        min_probability: float = 0.0,
        *,
        seed: int | None = None,
    ) -> None:
        self._log = DecisionLog(arms)
        self._make_agent = make_agent
        self._min_probability = validate_number(
            "min_probability", min_probability, 0, 1
        )
        seed = secrets.randbits(128) if seed is None else seed
        self._seed = validate_integer("seed", seed, low=0)
        self._lock = threading.Lock()
        self._replay_log(len(self._log.arms))

    @classmethod
    def from_frame(
        cls,
        log: "pd.DataFrame",
        make_agent: AgentFactory,
        min_probability: float = 0.0,
        *,
        seed: int | None = None,
    ) -> "Experiment":
        """Restart an experiment from its log, in time proportional to the log's length.

        Parameters
        ----------
        log
            The result of `to_frame`, or the same table read from a file or a database.
        make_agent, min_probability, seed
            As in the constructor. They may differ from those that made the log.

        Returns
        -------
        An experiment with the same arms and decisions, whose agent has seen the same
        rewards in the same order. Pending decisions can still get their rewards.
        """
        decision_log = DecisionLog.from_frame(log)
        experiment = cls(decision_log.arms, make_agent, min_probability, seed=seed)
        experiment._log = decision_log
        experiment._replay_log(len(decision_log.arms))
        return experiment

    @property
    def arms(self) -> list[Arm]:
        """The names of the arms, in the order of the agent's indices."""
        return list(self._log.arms)

    @property
    def agent(self) -> Any:
        """The agent, for inspection. `add_arm` replaces it."""
        return self._agent

    def select_arm(
        self,
        context: Any = None,
        available: Iterable[Arm] | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> Decision:
        """Choose an arm, and log the decision.

        Parameters
        ----------
        context
            Numeric features, the same ones in every decision. A sequence is logged as
            `x0`, `x1`, ...; a dict or Series is matched by label, and logged as
            `x_NAME`. Include a constant if a linear agent needs an intercept.
        available
            The names of the arms that may be chosen now. The default is all of them.
        metadata
            Further columns for the log, such as the time, the user or a version.

        Returns
        -------
        A `Decision`.
        """
        with self._lock:
            log = self._log
            features = log.validate_context(context)
            extra_columns = validate_metadata(metadata)
            candidates = self._find_arm_indices(available)
            self._show_context(np.array(list(features.values())))
            self._bandit.is_available[:] = False
            self._bandit.is_available[candidates] = True
            uniform_fraction = len(candidates) * self._min_probability
            preferences = compute_probabilities(self._agent, candidates)
            probabilities = np.zeros(len(log.arms))
            probabilities[candidates] = (
                self._min_probability + max(1 - uniform_fraction, 0) * preferences
            )
            uniform, token = _draw_for_event(self._seed, log.next_event)
            cumulative = probabilities.cumsum()
            action = int(cumulative.searchsorted(uniform * cumulative[-1], "right"))
            propensity = float(probabilities[action])
            decision_id = f"d{len(log)}-{token}"
            self._notes[len(log)] = _take_note(self._agent, action, propensity)
            log.add_decision(
                decision_id, action, probabilities, features, extra_columns
            )
            return Decision(decision_id, log.arms[action], propensity)

    def record_reward(self, decision_id: str, reward: float) -> None:
        """Give a decision its reward: once, and in any order.

        Parameters
        ----------
        decision_id
            The `id` of a decision. An unknown or rewarded one raises `ValueError`.
        reward
            A number in the range that the agent accepts. Record zeros too: the agent
            learns nothing from a decision that is pending.
        """
        with self._lock:
            row = self._log.find_pending_row(decision_id)
            reward = validate_number("reward", reward)
            self._agent.update(self._log.arm_indices[row], reward, *self._notes[row])
            del self._notes[row]
            self._log.add_reward(row, reward)

    def add_arm(self, arm: Arm) -> None:
        """Add an arm, by replaying the log to a new agent that has one more.

        Parameters
        ----------
        arm
            A name that no other arm has.
        """
        with self._lock:
            arms = validate_arms("the arms", [*self._log.arms, arm])
            self._replay_log(len(arms))
            self._log.add_arm(arms[-1])

    def to_frame(self, decision_ids: Iterable[str] | None = None) -> "pd.DataFrame":
        """Return the log, with a row for each decision, in order.

        Parameters
        ----------
        decision_ids
            If given, only the rows of these decisions, to write to a database.

        Returns
        -------
        A DataFrame with `decision_id`, `action`, `reward` (NaN while pending),
        `propensity`, the context and the metadata. Each arm's probability is in a
        column such as `probability['old']`. `arm_index`, `decision_event` and
        `reward_event` tell `from_frame` what happened in which order.
        """
        with self._lock:
            return self._log.to_frame(decision_ids)

    def __repr__(self) -> str:
        return (
            f"Experiment({self.arms}, {type(self._agent).__name__}): "
            f"{len(self._log):,} decisions, {len(self._notes):,} pending"
        )

    def _find_arm_indices(self, available: Iterable[Arm] | None) -> Indices:
        arms = self._log.arms
        if available is None:
            return np.arange(len(arms))
        if isinstance(available, str) or not isinstance(available, Iterable):
            raise TypeError(f"available must be a list of arms, not {available!r}")
        names = list(available)
        is_mask = any(isinstance(name, bool | np.bool_) for name in names)
        is_mask = is_mask and not isinstance(arms[0], bool)
        name_set = set(names)
        if is_mask or not names or not name_set <= set(arms):
            raise ValueError(
                f"available must name some of the arms {arms}, not {names}"
            )
        return np.flatnonzero([arm in name_set for arm in arms])

    def _show_context(self, context: Array) -> None:
        if self._is_contextual and not len(context):
            raise ValueError(f"context must be given for {type(self._agent).__name__}")
        if self._is_contextual and not len(self._log):
            self._replay_log(len(self._log.arms), context)  # d is known only now
        self._bandit.context = context

    def _replay_log(self, k: int, context: Array | None = None) -> None:
        """Replace the agent by one with k arms that has seen every logged event."""
        log = self._log
        if k * self._min_probability > 1 + 1e-9:
            raise ValueError(
                f"min_probability must be at most 1/{k} for {k} arms, "
                f"not {self._min_probability}"
            )
        bandit = ExperimentBandit(k)
        if len(log) and log.contexts:
            context = log.get_context(0)
        agent, is_contextual = _build_agent(self._make_agent, bandit, context)
        if is_contextual and len(log) and not log.contexts:
            raise ValueError(f"log must have a context for {type(agent).__name__}")
        takes_notes = _takes_notes(agent)
        notes: dict[int, tuple[Any, ...]] = {}
        for row, is_reward in log.list_events():
            action = log.arm_indices[row]
            if is_reward:
                agent.update(action, log.rewards[row], *notes.pop(row))
            elif takes_notes:
                bandit.context = log.get_context(row)
                was_possible = [p[row] > 0 for p in log.probabilities]
                bandit.is_available[:] = was_possible + [False] * (k - len(log.arms))
                notes[row] = _take_note(agent, action, log.probabilities[action][row])
            else:
                notes[row] = ()
        self._agent, self._bandit, self._notes = agent, bandit, notes
        self._is_contextual = is_contextual


class ExperimentBandit:
    """The part of a bandit that an agent may see. Rewards come from outside."""

    context: Array

    def __init__(self, k: int) -> None:
        self.k = k
        self.is_available = np.ones(k, bool)
        self.has_placeholder_context = False
        self.adverts = np.arange(k)  # for the advert agents: no arm is ever replaced

    def pull(self, action: int) -> float:
        raise TypeError("an Experiment gets its rewards from record_reward, not pull")


def _draw_for_event(seed: int, event: int) -> tuple[float, str]:
    """Return a uniform number in [0, 1) and a random token for a decision's id.

    They are a hash of the event's number, so a restart never repeats an earlier draw.
    """
    digest = hashlib.sha256(f"{seed},{event}".encode()).hexdigest()
    return int(digest[:12], 16) / 16**12, digest[12:24]


def _build_agent(
    make_agent: AgentFactory, bandit: ExperimentBandit, context: Array | None
) -> tuple[Any, bool]:
    """Return a new agent whose propensities are known, and whether it needs a context.

    The agent's generator is fixed, so that a replay breaks any ties in `update` as
    the original did. It plays no part in the choice of an arm. If `context` is None,
    a contextual agent gets a placeholder, and the first decision rebuilds it.
    """

    def build_agent() -> Any:
        agent = make_agent(bandit, np.random.default_rng(0))
        compute_probabilities(agent, np.arange(bandit.k))
        return agent

    try:
        inspect.signature(make_agent).bind(bandit, None)
    except TypeError as error:
        raise TypeError(
            "make_agent must be a class or function that takes (bandit, rng), such as "
            f"lambda b, rng: UCBAgent(b, 1.0, rng), not {make_agent!r}: {error}"
        ) from None
    try:
        return build_agent(), False
    except (TypeError, AttributeError):
        bandit.has_placeholder_context = context is None
        bandit.context = np.ones(1) if context is None else context
    return build_agent(), True


def _takes_notes(agent: Any) -> bool:
    """Return whether the agent needs to know of a decision before its reward."""
    return hasattr(agent, "note") or not is_library_method(type(agent), "select_action")


def _take_note(agent: Any, action: int, propensity: float) -> tuple[Any, ...]:
    """Tell the agent of a decision, and return the extra arguments of its `update`."""
    if not is_library_method(type(agent), "select_action"):
        agent.select_action()  # for its side effects, such as counting the rounds
    note = getattr(type(agent), "note", None)
    if note is None or note is BudgetedAgent.note:  # a budget counts rewards received
        return ()
    if note is SamplingAgent.note:
        return (propensity,)  # differs from the agent's own if its choice is restricted
    if note is ContextualAgent.note:
        return (agent.bandit.context,)
    if is_library_method(type(agent), "select_action"):
        agent.select_action()
    if isinstance(agent, Exp4Agent):
        agent.p[action] = propensity  # the note divides by it
    if isinstance(agent, CopiesAgent):
        copy = agent.copies[agent.last]
        if isinstance(copy, Exp4Agent):
            copy.p[action] = propensity
        if getattr(type(copy), "note", None) is SamplingAgent.note:
            agent.notes[agent.last] = [propensity]
        elif hasattr(copy, "note"):
            agent.notes[agent.last] = [np.copy(copy.note(action))[()]]
    return (np.copy(agent.note(action))[()],)

"""One agent on one problem. This is the only loop, whether compiled or interpreted."""

from typing import Any

import numpy as np

from banditbook.agents.base import IdentificationAgent, request_action
from banditbook.environments.base import (
    Bandit,
    extract_reward,
    get_best_value,
    validate_action,
)
from banditbook.simulation.delay_queue import DelayedRewardQueue
from banditbook.validation import Array, require_finite

# The columns of `curves`, which has a row for each round and is shared by many runs.
REWARD, REWARD_SQUARES, REGRET, REGRET_SQUARES, OPTIMAL = COLUMNS = range(5)
# A long job may pass a `curves` of this many rows, and reuse it for each window.
WINDOW_ROUNDS = 2**16


def create_curves(row_count: int) -> Array:
    return np.zeros((row_count, len(COLUMNS)))


class Run:
    """The state of a run.

    Its chunk's rows of `curves` begin at `first_row`, and `weight` is 1/n for the nth
    run to be added to them. If `sample_rounds` is given, the regret after each of those
    rounds is stored in `regret_samples`.
    """

    def __init__(
        self,
        agent: Any,
        bandit: Any,
        queue: DelayedRewardQueue | None,
        steps: int,
        first_row: int,
        weight: float,
        sample_rounds: np.ndarray | None,
    ) -> None:
        self.agent = agent
        self.bandit = bandit
        self.queue = queue
        self.steps = steps
        self.first_row = first_row
        self.weight = weight
        self.k = bandit.k
        self.pulls = np.zeros(self.k, np.int64)
        self.t = self.idle_rounds = 0
        self.action: Any = 0
        self.recommended: Any = 0
        if hasattr(bandit, "action_length"):
            self.action = np.zeros(bandit.action_length, np.int64)
            self.recommended = np.zeros(bandit.action_length, np.int64)
        self.reward = self.total_reward = self.regret = self.simple_regret = 0.0
        self.stopped = False
        self.best_value = None
        if _has_constant_best_value(bandit):
            self.best_value = bandit.true_values.item(bandit.true_values.argmax())
        self.sample_rounds = sample_rounds
        if sample_rounds is not None:
            self.regret_samples = np.zeros(len(sample_rounds))
            self.sample_count = 0

    def play_until(self, last_round: int, curves: Array) -> None:
        """Play to the end of `last_round`, unless the agent stops first."""
        while self.t < last_round and self.step(curves):
            pass

    def step(self, curves: Array) -> bool:
        """Play one round, or return False if an `IdentificationAgent` has finished."""
        self.choose_action()
        return self.complete_round(curves)

    def choose_action(self) -> None:
        """The first half of a round, which a kernel does for several runs in turn."""
        has_stopped = isinstance(self.agent, IdentificationAgent) and self.stopped
        if not (has_stopped or self.is_exhausted()):
            self.next_action = request_action(self.agent, self.bandit)

    def complete_round(self, curves: Array) -> bool:
        if isinstance(self.agent, IdentificationAgent):
            if self.stopped or self.is_exhausted():
                return False
        elif self.is_exhausted():
            self.record_idle_round(curves)
            return True
        action = self.next_action
        if self.queue is None:
            self.agent.update(action, self.pull(action, curves))
        else:
            self.queue.store_note(self.t + 1, self.agent, action)
            feedback = self.pull(action, curves)
            self.queue.enqueue_reward(self.t, action, feedback)
            self.queue.dispatch_due_rewards(self.t, self.agent)
        if isinstance(self.agent, IdentificationAgent):
            self.stopped = bool(self.agent.should_stop())
            if self.stopped or self.t == self.steps or self.is_exhausted():
                self.record_recommendation()
        return True

    def is_exhausted(self) -> bool:
        return hasattr(self.bandit, "is_exhausted") and self.bandit.is_exhausted

    def compute_gap(self, action: Any) -> float:
        if self.best_value is not None:
            return self.best_value - self.bandit.true_values[action]
        if hasattr(self.bandit, "gap"):
            return self.bandit.gap(action)
        return get_best_value(self.bandit) - self.bandit.true_values[action]

    def pull(self, action: Any, curves: Array) -> Any:
        """Play a checked action, record the round, and return the feedback."""
        gap = self.compute_gap(action)
        is_best = gap == 0
        if isinstance(self.bandit, Bandit):
            is_best = self.bandit.is_best(action, gap)
        feedback = self.bandit.pull(action)
        reward = extract_reward(self.bandit, action, feedback)
        require_finite(0, reward, self.k)
        if hasattr(self.bandit, "action_length"):
            self.action[:] = action
            for arm in action:
                self.pulls[arm] += 1
        else:
            self.action = action
            self.pulls[action] += 1
        self.record_round(curves, float(reward), gap, is_best)
        return feedback

    def record_idle_round(self, curves: Array) -> None:
        """Record a round after the bandit's budget has been spent."""
        self.idle_rounds += 1
        self.record_round(curves, 0.0, self.bandit.get_idle_gap(), False)

    def record_round(
        self, curves: Array, reward: float, gap: float, is_best: bool
    ) -> None:
        self.reward = reward
        self.total_reward += reward
        self.regret += gap
        if not isinstance(self.agent, IdentificationAgent):
            index = self.t if len(curves) > WINDOW_ROUNDS else self.t % WINDOW_ROUNDS
            row = curves[self.first_row + index]
            update_running_moments(row, self.weight, reward, self.regret, is_best)
        self.t += 1
        if (
            self.sample_rounds is not None
            and self.t == self.sample_rounds[self.sample_count]
        ):
            self.regret_samples[self.sample_count] = self.regret
            self.sample_count += 1

    def record_recommendation(self) -> None:
        recommended = validate_action(self.bandit, self.agent.recommend())
        if hasattr(self.bandit, "action_length"):
            self.recommended[:] = recommended
        else:
            self.recommended = recommended
        self.simple_regret = self.compute_gap(recommended)


def update_running_moments(
    row: Array, weight: float, reward: float, regret: float, is_best: bool
) -> None:
    """Add one run to a round's means and sums of squared deviations, after Welford."""
    deviation = reward - row[REWARD]
    row[REWARD] += weight * deviation
    row[REWARD_SQUARES] += (1 - weight) * deviation * deviation
    deviation = regret - row[REGRET]
    row[REGRET] += weight * deviation
    row[REGRET_SQUARES] += (1 - weight) * deviation * deviation
    row[OPTIMAL] += is_best


def _has_constant_best_value(bandit: Any) -> bool:
    return (
        isinstance(bandit, Bandit)
        and bandit.is_stationary is True
        and type(bandit).gap is Bandit.gap
        and not hasattr(bandit, "is_available")
    )

"""The interface of an agent."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from banditbook.environments.base import Bandit, extract_reward, validate_action
from banditbook.validation import (
    INTEGER_TYPES,
    Array,
    validate_generator,
    validate_integer,
)

# Set by banditbook.simulation, which this layer cannot import.
accelerator: Callable[["Agent", int], Array | None] | None = None


class Agent:
    """An algorithm. For your own, subclass this: write `select_action` and `update`.

    An agent that needs a value from the moment of the pull (a context, a probability)
    also defines `note(action)`, which returns that value. A delayed reward then arrives
    as `update(action, reward, note)`, with the note's value and type unchanged.

    On an episodic problem, an agent may define `start_episode()`, which is called
    before the first `select_action` of each episode.

    Parameters
    ----------
    bandit
        The problem to play.
    rng
        The agent's only source of randomness.

    Attributes
    ----------
    bandit, rng
        The arguments.
    k
        The number of arms.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> class LastArmAgent(bandits.Agent):
    ...     def select_action(self):
    ...         return self.k - 1
    ...     def update(self, action, reward):
    ...         pass
    >>> rng = np.random.default_rng(0)
    >>> LastArmAgent(bandits.BernoulliBandit([0, 1], rng), rng).run(3)
    array([1., 1., 1.])
    """

    def __init__(self, bandit: Bandit, rng: np.random.Generator) -> None:
        if not (hasattr(bandit, "pull") and hasattr(bandit, "k")):
            raise TypeError(f"bandit must be an object with k and pull, not {bandit!r}")
        self.bandit = bandit
        self.k = bandit.k
        self.rng = validate_generator(rng)

    def select_action(self) -> Any:
        """Choose the next arm, from 0..k-1.

        Returns
        -------
        An arm, or an array of arms if the bandit has an `action_length`.
        """
        raise NotImplementedError(f"{type(self).__name__} needs select_action")

    def update(self, action: Any, reward: Any) -> None:
        """Learn that this arm paid this reward.

        Parameters
        ----------
        action
            The action that was played.
        reward
            What `pull` returned: an array if the bandit has a `feedback_length`.
        """
        raise NotImplementedError(f"{type(self).__name__} needs update")

    def run(self, steps: int) -> Array:
        """Play `steps` more rounds, or until the agent stops; return their rewards.

        Parameters
        ----------
        steps
            The number of rounds. Fewer are played if the bandit becomes exhausted or
            an `IdentificationAgent` stops.

        Returns
        -------
        The reward of each round played.
        """
        steps = validate_integer("steps", steps)
        rewards = run_accelerated(self, steps)
        return run_interpreted(self, steps) if rewards is None else rewards


class IdentificationAgent(Agent):
    """An agent that looks for the best arm, then stops and names it.

    A subclass writes `should_stop` and `recommend`, as well as `select_action` and
    `update`.

    Parameters
    ----------
    bandit
        The problem to play.
    rng
        The agent's only source of randomness.

    Examples
    --------
    >>> import bandits
    >>> issubclass(bandits.TrackAndStopAgent, bandits.IdentificationAgent)
    True
    """

    def should_stop(self) -> bool:
        """Return whether the search is over. It is called after every round.

        Returns
        -------
        True to end the run.
        """
        raise NotImplementedError(f"{type(self).__name__} needs should_stop")

    def recommend(self) -> Any:
        """Return the arm that now seems best. It is also called at the horizon.

        Returns
        -------
        An action, of the kind that `select_action` returns.
        """
        raise NotImplementedError(f"{type(self).__name__} needs recommend")


def run_accelerated(agent: Agent, steps: int) -> Array | None:
    """Return the rewards of `steps` compiled rounds, or None if none were played."""
    return accelerator(agent, steps) if accelerator else None


def run_interpreted(agent: Agent, steps: int) -> Array:
    """Play up to `steps` rounds, and return their rewards."""
    rewards = []
    should_stop = isinstance(agent, IdentificationAgent) and agent.should_stop
    bandit = agent.bandit
    is_structured = _is_structured(bandit)
    for _ in range(steps):
        if should_stop and should_stop():
            break
        if not is_structured:
            action = agent.select_action()
            reward = feedback = bandit.pull(action)
        elif getattr(bandit, "is_exhausted", False):
            break
        else:
            action = request_action(agent, bandit)
            feedback = bandit.pull(action)
            reward = extract_reward(bandit, action, feedback)
        rewards.append(reward)
        agent.update(action, feedback)
    return np.array(rewards, dtype=float)


def request_action(agent: Any, bandit: Any) -> Any:
    """Start a round: announce a new episode, if any, and return a checked action."""
    if (
        hasattr(bandit, "episode_step")
        and hasattr(agent, "start_episode")
        and bandit.episode_step == 0
    ):
        agent.start_episode()
    action = agent.select_action()
    if hasattr(bandit, "action_length") and isinstance(action, INTEGER_TYPES):
        raise ValueError(
            f"{type(agent).__name__} cannot play {type(bandit).__name__}: an action "
            f"must be an array of action_length={bandit.action_length} arms, "
            f"not {action}"
        )
    return validate_action(bandit, action)


def _is_structured(bandit: Any) -> bool:
    """Return whether a round is more than one arm in and one number out."""
    return (
        hasattr(bandit, "action_length")
        or hasattr(bandit, "feedback_length")
        or hasattr(bandit, "is_available")
        or hasattr(bandit, "is_exhausted")
        or hasattr(bandit, "episode_step")
    )


def random_argmax(values: ArrayLike, rng: np.random.Generator) -> int:
    """Return the index of the largest value, with ties broken uniformly at random.

    Parameters
    ----------
    values
        One number for each arm. The masked entries of a masked array are skipped.
    rng
        Used only if there is a tie.

    Returns
    -------
    An index into `values`.

    Examples
    --------
    >>> import bandits
    >>> import numpy as np
    >>> bandits.random_argmax([0.2, 0.9, 0.4], np.random.default_rng(0))
    1
    """
    if isinstance(values, np.ma.MaskedArray):
        return _random_argmax_unmasked(values, rng)
    values = np.asarray(values)
    if values.ndim != 1 or len(values) == 0:
        raise ValueError(f"values must hold one number for each arm, not {values}")
    best = int(values.argmax())
    maximum = values[best]
    tie_count = np.count_nonzero(values == maximum)
    if tie_count == 0:
        raise ValueError(f"values must not hold NaN, as {values} does")
    if tie_count > 1:
        ties_to_skip = int(rng.integers(tie_count))
        while ties_to_skip > 0:
            best += 1
            if values[best] == maximum:
                ties_to_skip -= 1
    return best


def _random_argmax_unmasked(values: Any, rng: np.random.Generator) -> int:
    if values.ndim != 1 or values.count() == 0:
        raise ValueError(
            f"values must be 1-dimensional with an unmasked entry, not {values}"
        )
    indices = np.flatnonzero(~np.ma.getmaskarray(values))
    return int(indices[random_argmax(values.compressed(), rng)])

"""Checks that a constructor makes on the bandit that it is given."""

from typing import Any


def require_bandit(owner: Any, bandit: Any, is_supported: bool, expected: str) -> None:
    """Raise, naming both classes, unless `owner` supports this bandit."""
    if not is_supported:
        raise TypeError(
            f"{type(owner).__name__} cannot play {type(bandit).__name__}: "
            f"it needs {expected}"
        )


def require_point_count(agent: Any, name: str, point_count: int) -> None:
    """Raise unless the agent's bandit has one arm for each point of argument `name`."""
    if point_count != agent.k:
        raise ValueError(
            f"{name} must have one point for each of the {agent.k} arms that "
            f"{type(agent).__name__} plays, not {point_count}"
        )

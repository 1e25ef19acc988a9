"""Holds delayed rewards, and the agent's notes, until they are due."""

from typing import Any

import numpy as np

from banditbook.compiler.frontend.registry import trusted
from banditbook.environments.delay import Delay

# Kernels are specialized for shorter arrays, and would then differ between delays.
MIN_LINK_COUNT = 256


class DelayedRewardQueue:
    """A ring with a slot for each pending round and a linked list for each due one.

    Every index comes from `get_slot`, so compiled code need not check it.
    """

    def __init__(
        self, delay: Delay, agent: Any, steps: int, rng: np.random.Generator
    ) -> None:
        self.delay = delay
        self.steps = steps
        self.rng = rng
        slot_count = 1 << int(min(delay.longest, steps - 1)).bit_length()
        # Each slot has None or (action, feedback); `pending_notes` has the note.
        self.pending_values: list[Any] = [None] * slot_count
        self.pending_notes: list[Any] | None = None
        if hasattr(type(agent), "note"):
            self.pending_notes = [None] * slot_count
        self.first_slot = np.full(max(slot_count, MIN_LINK_COUNT), -1)
        self.last_slot, self.next_slot = self.first_slot.copy(), self.first_slot.copy()

    def get_slot(self, t: int) -> int:
        return t & (len(self.pending_values) - 1)  # the length is a power of two

    @trusted
    def store_note(self, t: int, agent: Any, action: Any) -> None:
        if self.pending_notes is not None:
            self.pending_notes[self.get_slot(t)] = copy_containers(agent.note(action))

    @trusted
    def enqueue_reward(self, t: int, action: Any, feedback: Any) -> None:
        delay = self.delay.rounds(t, self.rng)
        if not 0 <= delay <= self.delay.longest:
            raise ValueError(f"a delay must be in 0..{self.delay.longest}, not {delay}")
        slot = self.get_slot(t)
        self.pending_values[slot] = copy_containers(action), copy_containers(feedback)
        if delay <= self.steps - t:
            due = self.get_slot(t + delay)
            self.next_slot[slot] = -1
            if self.first_slot[due] < 0:
                self.first_slot[due] = slot
            else:
                self.next_slot[self.last_slot[due]] = slot
            self.last_slot[due] = slot

    @trusted
    def dispatch_due_rewards(self, t: int, agent: Any) -> None:
        """Pass the rewards that are due after round t to the agent, oldest first."""
        slot = self.first_slot[self.get_slot(t)]
        self.first_slot[self.get_slot(t)] = -1
        while slot >= 0:
            action, feedback = self.pending_values[slot]
            if self.pending_notes is None:
                agent.update(action, feedback)
            else:
                agent.update(action, feedback, self.pending_notes[slot])
            slot = self.next_slot[slot]


def copy_containers(value: Any) -> Any:
    """Copy arrays and built-in containers recursively, but not the objects in them.

    The copy is unaffected when the agent reuses an array, and a reference to an
    object, such as the sub-agent that chose, still refers to that object.
    """
    if isinstance(value, np.ndarray | set):
        return value.copy()
    if type(value) is list:
        return list(map(copy_containers, value))
    if type(value) is tuple:
        return tuple(map(copy_containers, value))
    if isinstance(value, tuple) and hasattr(value, "_make"):  # a named tuple
        return type(value)(*tuple(map(copy_containers, value)))
    if type(value) is dict:
        return {key: copy_containers(item) for key, item in value.items()}
    return value

"""A note crosses a delay with its value and type unchanged."""

import numpy as np
import pytest

import bandits


def simulate_agent(make_agent, keep, **options):
    return bandits.simulate(
        lambda rng: bandits.BernoulliBandit([0.5], rng),
        {"": make_agent},
        steps=100,
        runs=1,
        delay=2,
        keep=[keep],
        **options,
    )[""]


class CountingAgent(bandits.Agent):
    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.t = 0
        self.scratch = np.zeros(2)
        self.total = np.zeros(2)

    def select_action(self):
        self.t += 1
        self.scratch[:] = self.t
        return 0


NOTES = {
    "int": lambda agent: agent.t,
    "large int": lambda agent: 2**70 + agent.t,
    "bool": lambda agent: agent.t > 5,
    "int, then float": lambda agent: 0 if agent.t < 5 else agent.t / 8,
    "float32": lambda agent: np.float32(agent.t),
    "reused array": lambda agent: agent.scratch,
    "growing array": lambda agent: np.arange(agent.t % 4),
    "tuple": lambda agent: (agent.scratch, agent.t),
    "dict": lambda agent: {"x": [agent.scratch]},
    "None": lambda agent: None,
    "object": lambda agent: agent,
}


@pytest.mark.parametrize("make_note", NOTES.values(), ids=NOTES)
def test_dispatch_due_rewards_preserves_note(make_note):
    class NoteKeepingAgent(CountingAgent):
        def __init__(self, bandit, rng):
            super().__init__(bandit, rng)
            self.sent, self.received = [], []

        def note(self, action):
            self.sent.append(repr(make_note(self)))
            return make_note(self)

        def update(self, action, reward, note):
            self.received.append(note)

        @property
        def is_preserved(self):
            return list(map(repr, self.received)) == self.sent[:98]

    result = simulate_agent(NoteKeepingAgent, "is_preserved", compiled=False)
    assert result.kept["is_preserved"].all()


@pytest.mark.slow
def test_compiled_note_can_be_used_as_index():
    class IndexNoteAgent(CountingAgent):
        def note(self, action):
            return self.t % 2

        def update(self, action, reward, index):
            self.total[index] += 1

    result = simulate_agent(IndexNoteAgent, "total", compiled=True)
    assert result.kept["total"].tolist() == [[49, 49]]


@pytest.mark.slow
def test_note_that_becomes_fractional_is_not_truncated():
    class FractionNoteAgent(CountingAgent):
        def note(self, action):
            return 0 if self.t <= 90 else 0.5

        def update(self, action, reward, note):
            self.total[0] += note

    assert simulate_agent(FractionNoteAgent, "total").kept["total"][0, 0] == 4

"""An agent on a problem that it cannot play raises an error that names both."""

from functools import partial
from itertools import cycle, product

import numpy as np
import pytest

import bandits

STRUCTURED_BANDITS = [
    partial(bandits.DuelingBandit, [[0.5, 0.7], [0.3, 0.5]]),
    partial(bandits.CascadeBandit, [0.1, 0.2], 1),
    partial(bandits.KnapsackBandit, [0.5, 0.9], [0.1, 0.9], 5, 10),
    bandits.make_river_swim,
]
ONE_ARM_AGENTS = [
    lambda bandit, rng: bandits.UCBAgent(bandit, 1, rng),
    lambda bandit, rng: bandits.FiniteIDSAgent(bandit, [[0.2, 0.8]], rng),
    lambda bandit, rng: bandits.ZoomingAgent(bandit, [0, 1], 1, 1, rng),
    bandits.IDSAgent,
    bandits.TsallisINFAgent,
]
# Each compiled pair needs a kernel, so these cover each agent once, and every bandit.
COMPILED_PAIRS = list(zip(cycle(STRUCTURED_BANDITS), ONE_ARM_AGENTS))


@pytest.mark.parametrize(
    ("make_bandit", "make_agent", "compiled"),
    [
        *product(STRUCTURED_BANDITS, ONE_ARM_AGENTS, [False]),
        *(pytest.param(*pair, None, marks=pytest.mark.slow) for pair in COMPILED_PAIRS),
    ],
)
def test_one_arm_agent_on_structured_bandit_names_both(
    make_bandit, make_agent, compiled, capsys
):
    rng = np.random.default_rng(0)
    agent = make_agent(make_bandit(rng), rng)
    expected = f"{type(agent).__name__} .*{type(agent.bandit).__name__}"
    for play in (
        partial(agent.run, 1),
        partial(bandits.record_log, agent, 1),
        partial(
            bandits.simulate, make_bandit, {"": make_agent}, 5, 2, compiled=compiled
        ),
    ):
        with pytest.raises((TypeError, ValueError), match=expected):
            play()
    assert "plain Python" not in capsys.readouterr().err


@pytest.mark.parametrize(
    "agent_class",
    [
        bandits.AdvertUCBAgent,
        bandits.CascadeUCBAgent,
        bandits.LinearThompsonAgent,
        bandits.LogisticThompsonAgent,
        bandits.OFULAgent,
        bandits.PrimalDualAgent,
        bandits.PSRLAgent,
        bandits.RMEDAgent,
    ],
)
def test_require_bandit_names_both_classes(agent_class):
    rng = np.random.default_rng(0)
    expected = f"{agent_class.__name__} cannot play BernoulliBandit: it needs"
    with pytest.raises(TypeError, match=expected):
        agent_class(bandits.BernoulliBandit([0.1, 0.9], rng), rng)


def test_linear_agent_on_arm_features_names_alternatives():
    rng = np.random.default_rng(0)
    with pytest.raises(TypeError, match="cannot play ArmFeatureBandit.*OFULAgent"):
        bandits.LinUCBAgent(bandits.ArmFeatureBandit(np.eye(2), [1, 2], rng), 1, rng)


def test_subclass_may_adapt_one_arm_agent_to_array_feedback():
    class CostBlindAgent(bandits.IDSAgent):
        def update(self, action, feedback):
            super().update(action, feedback[0])

    rng = np.random.default_rng(0)
    bandit = bandits.KnapsackBandit([1, 1], [0, 0], 5, 10, rng)
    assert CostBlindAgent(bandit, rng).run(3).tolist() == [1, 1, 1]

"""`TableBandit` and its regret."""

import numpy as np
import pytest

import bandits
from tests.helpers import make_switching_table

FAMILY = {
    "EXP3": lambda b, rng: bandits.Exp3Agent(b, 0.1, rng),
    "EXP3-IX": lambda b, rng: bandits.Exp3IXAgent(b, 0.1, rng),
    "EXP3.S": lambda b, rng: bandits.Exp3SAgent(b, 0.1, 0.001, rng),
}


def test_table_bandit_regret_is_against_the_best_arm_so_far(rng):
    table = rng.normal(size=(200, 4))
    result = bandits.simulate(
        lambda rng: bandits.TableBandit(table, rng),
        {"": lambda b, rng: bandits.EpsilonGreedyAgent(b, 0.5, rng)},
        *(200, 1),
        trace=["action"],
        compiled=False,
    )[""]
    actions, totals = result.trace["action"][0], table.cumsum(axis=0)
    rewards = table[np.arange(200), actions]
    assert result.reward == pytest.approx(rewards)
    assert result.regret == pytest.approx(totals.max(axis=1) - rewards.cumsum())
    assert (result.optimal == (actions == totals.argmax(axis=1))).all()


def test_table_bandit_gap_is_zero_for_a_constant_leader(rng):
    bandit = bandits.TableBandit(rng.random((100, 2)) + [1, 0], rng)
    for _ in range(100):
        assert bandit.gap(0) == 0
        bandit.pull(0)


@pytest.mark.slow
@pytest.mark.parametrize("compiled", [False, None])
def test_table_bandit_pull_raises_after_the_last_row(compiled):
    with pytest.raises(ValueError, match="table has 6 rows.*round 7"):
        bandits.simulate(
            lambda rng: bandits.TableBandit(make_switching_table(6), rng),
            {"": FAMILY["EXP3"]},
            *(7, 1),
            compiled=compiled,
        )

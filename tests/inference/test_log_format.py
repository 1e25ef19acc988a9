import numpy as np
import pytest

import bandits
from banditbook.inference.log_format import restore_arm_names
from tests.helpers import round_trip_csv


def make_uniform_log(arms):
    rng = np.random.default_rng(0)
    experiment = bandits.Experiment(arms, bandits.BernoulliThompsonAgent, 0.5, seed=0)
    for _ in range(60):
        decision = experiment.select_arm([rng.integers(2)])
        experiment.record_reward(decision.id, rng.random() < 0.5)
    return experiment.to_frame()


@pytest.mark.slow
@pytest.mark.parametrize(
    "arms",
    [
        ["1", "2"],
        ["007", "7"],
        ["9.90", "10"],
        ["NA", "EU"],
        ["true", "false"],
        ["a", 1],
    ],
)
def test_restore_arm_names_makes_estimates_independent_of_csv_round_trip(arms):
    log = make_uniform_log(arms)
    saved = round_trip_csv(round_trip_csv(log).sort_values("reward"))
    for estimate in bandits.estimate_effect, bandits.compare_policies:
        assert estimate(saved, *arms).value == pytest.approx(estimate(log, *arms).value)


def test_restore_arm_names_keeps_arms_distinct_in_replay_and_learning():
    log = make_uniform_log(["007", "7"])
    saved = round_trip_csv(log)
    make_agent = bandits.BernoulliThompsonAgent
    expected = bandits.replay_agent(log, make_agent)
    assert repr(bandits.replay_agent(saved, make_agent)) == repr(expected)
    assert set(bandits.learn_policy(saved, ["x0"]).select_arms(saved)) <= {"007", "7"}


def test_restore_arm_names_keeps_actions_renamed_by_user():
    log = make_uniform_log(["old", "new"])
    log["action"] = log.action.map({"old": 0, "new": 1})
    assert set(restore_arm_names(log).action) == {0, 1}

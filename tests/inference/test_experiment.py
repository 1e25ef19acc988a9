import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bandits
from banditbook.inference.experiment import Experiment
from tests.helpers import round_trip_csv

THOMPSON = bandits.BernoulliThompsonAgent
ARMS = ["old", "new"]


def round_trip_sql(log):
    with closing(sqlite3.connect(":memory:")) as connection:
        log.to_sql("log", connection, index=False)
        return pd.read_sql("select * from log order by action", connection)


def serve_visitors(experiment, pending, rng, visitor_count):
    """Make decisions among random subsets, and reward them late and out of order."""
    for _ in range(visitor_count):
        arms = experiment.arms
        available = arms[1:] if rng.random() < 0.2 else None
        pending.append(experiment.select_arm([1, rng.integers(3)], available))
        while len(pending) > 3:
            decision = pending.pop(rng.integers(len(pending)))
            experiment.record_reward(decision.id, rng.random() < 0.5)


@pytest.mark.slow
def test_restart_from_csv_matches_uninterrupted_run(factories, agent_name):
    logs = []
    for should_restart in False, True:
        rng, pending = np.random.default_rng(0), []
        experiment = Experiment(ARMS, factories[agent_name], 0.05, seed=1)
        for phase in range(3):
            serve_visitors(experiment, pending, rng, 12)
            if phase == 1 and agent_name != "BayesOptimal":
                experiment.add_arm("newer")
            if should_restart:
                log = round_trip_csv(experiment.to_frame())
                experiment = Experiment.from_frame(
                    log, factories[agent_name], 0.05, seed=1
                )
        logs.append(experiment.to_frame())
    pd.testing.assert_frame_equal(*logs)
    assert logs[0].propensity.min() >= 0.05


def test_factories_cover_every_concrete_agent_of_chapters_1_to_12(factories):
    modules = {getattr(bandits, f"{name}Agent").__module__ for name in factories}
    agents = [getattr(bandits, name) for name in bandits.__all__ if "Agent" in name]
    names = {agent.__name__[:-5] for agent in agents if agent.__module__ in modules}
    assert names - set(factories) <= {"Index", "Sampling", "Linear", "Advert", "Racing"}


@pytest.mark.parametrize(
    "round_trip",
    [
        round_trip_csv,
        round_trip_sql,
        lambda log: round_trip_csv(log, index=True),
        lambda log: round_trip_csv(log, keep_default_na=False),
        lambda log: round_trip_csv(log).convert_dtypes(),
        lambda log: log.sample(frac=1, random_state=0),
    ],
)
@pytest.mark.parametrize(
    "arms",
    [
        ["1", "01", "1.0"],
        ["NA", "", "None"],
        [1, "1", 2.5],
        [2, 0, 1],
        ['a,"b"', " c\n", "é[']"],
    ],
)
def test_from_frame_restores_names_contexts_and_pending_rewards(
    factories, arms, round_trip
):
    experiment = Experiment(arms[:2], factories["LinUCB"], 0.2, seed=0)
    for visitor in range(12):
        context = {"one": 1, "age": visitor / 7}
        decision = experiment.select_arm(context, metadata={"visitor": visitor})
        if visitor % 3 == 0:
            experiment.record_reward(decision.id, visitor % 2)
    experiment.add_arm(arms[2])
    log = experiment.to_frame()
    restored = Experiment.from_frame(round_trip(log), factories["LinUCB"])
    assert list(map(repr, restored.arms)) == list(map(repr, arms))
    pd.testing.assert_frame_equal(restored.to_frame(), log)
    restored.record_reward(decision.id, 1)


def test_from_frame_restores_experiment_without_decisions(factories):
    log = round_trip_csv(Experiment(["NA", 1], factories["LinUCB"]).to_frame())
    experiment = Experiment.from_frame(log, factories["LinUCB"])
    assert experiment.arms == ["NA", 1]
    assert experiment.select_arm([1, 2, 3]).propensity == 0.5


def test_from_frame_accepts_rewards_written_into_table():
    experiment = Experiment(["only"], THOMPSON)
    decision = experiment.select_arm()
    restored = Experiment.from_frame(experiment.to_frame().assign(reward=1), THOMPSON)
    assert restored.agent.alpha.tolist() == [2]
    with pytest.raises(ValueError, match="already has the reward 1"):
        restored.record_reward(decision.id, 0)


@pytest.mark.parametrize("seed", [None, 0])
def test_restart_does_not_repeat_random_choices(seed):
    experiment = Experiment(range(10), THOMPSON, seed=seed)
    before = [experiment.select_arm().arm for _ in range(20)]
    restarted = Experiment.from_frame(experiment.to_frame(), THOMPSON, seed=seed)
    assert [restarted.select_arm().arm for _ in range(20)] != before  # 1e-20 by chance


def test_record_reward_refuses_decision_lost_in_crash():
    experiment = Experiment(ARMS, THOMPSON)
    saved = experiment.to_frame()
    lost = experiment.select_arm()
    restarted = Experiment.from_frame(saved, THOMPSON)
    restarted.select_arm()
    with pytest.raises(ValueError, match="one of this experiment's decisions"):
        restarted.record_reward(lost.id, 1)


def test_select_arm_draws_with_logged_probabilities():
    def make_agent(bandit, rng):
        return THOMPSON(bandit, rng, [2, 1, 50], [1, 2, 1])

    experiment = Experiment(["a", "b", "c"], make_agent, 0.1, seed=0)
    for _ in range(1500):
        experiment.select_arm(available=["b", "a"])
    log, expected = experiment.to_frame(), 0.1 + 0.8 * 5 / 6
    assert np.allclose(
        log.propensity, np.where(log.action == "a", expected, 1 - expected)
    )
    assert (log["probability['c']"] == 0).all() and set(log.action) == {"a", "b"}
    assert stats.binomtest((log.action == "a").sum(), 1500, expected).pvalue > 1e-6


def test_select_arm_takes_best_available_arm_of_index_agent(factories):
    experiment = Experiment([0, 1, 2], factories["UCB"])
    for _ in range(3):
        decision = experiment.select_arm()
        experiment.record_reward(decision.id, decision.arm)
    decision = experiment.select_arm(available=[0, 1])
    assert (decision.arm, decision.propensity) == (1, 1)


def test_record_reward_weights_exp3_by_true_propensity(factories):
    experiment = Experiment(["a", "b", "c", "d"], factories["Exp3"], seed=0)
    decision = experiment.select_arm(available=["a", "b"])
    experiment.record_reward(decision.id, 1)
    assert experiment.agent.log_weights.max() == pytest.approx(0.5 * (1 / 0.5) / 4)


def test_record_reward_uses_context_of_its_decision(factories):
    experiment = Experiment(["only"], factories["LinUCB"])
    first = experiment.select_arm({"a": 1, "b": 0})
    experiment.select_arm(pd.Series({"b": 1, "a": 0}))
    experiment.record_reward(first.id, 1)
    assert experiment.agent.models.theta(0) == pytest.approx([0.5, 0])
    assert experiment.to_frame().x_a.tolist() == [1, 0]


class CountingAgent(bandits.Agent):
    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.t, self.rewarded_rounds = 0, []

    def probabilities(self):
        return np.full(self.k, 1 / self.k)

    def select_action(self):
        self.t += 1
        return int(self.rng.integers(self.k))

    def note(self, action):
        return self.t

    def update(self, action, reward, t):
        self.rewarded_rounds.append(t)


def test_from_frame_replays_notes_of_custom_agent():
    experiment = Experiment(ARMS, CountingAgent)
    decisions = [experiment.select_arm() for _ in range(3)]
    experiment.record_reward(decisions[2].id, 1)
    experiment = Experiment.from_frame(experiment.to_frame(), CountingAgent)
    experiment.record_reward(decisions[0].id, 1)
    assert experiment.agent.rewarded_rounds == [3, 1]


def test_experiment_is_consistent_across_threads():
    experiment = Experiment(ARMS, THOMPSON, seed=0)

    def serve_visitor(_):
        experiment.record_reward(experiment.select_arm().id, 1)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(serve_visitor, range(300)))
    assert experiment.to_frame().decision_id.nunique() == 300
    assert experiment.agent.alpha.sum() == 302


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e, ids: e.record_reward("d9-0", 1), "not 'd9-0'"),
        (lambda e, ids: e.record_reward(0, 1), "decision_id must be"),
        (lambda e, ids: e.record_reward(ids[0], 0), "already has the reward 1"),
        (lambda e, ids: e.record_reward(ids[1], 0.5), "reward must be 0 or 1"),
        (lambda e, ids: e.record_reward(ids[1], np.nan), "reward must be finite"),
        (lambda e, ids: e.select_arm(available=[]), "available must name"),
        (lambda e, ids: e.select_arm(available=["odl"]), r"not \['odl'\]"),
        (lambda e, ids: e.select_arm(available=[True, False]), "available must name"),
        (lambda e, ids: e.select_arm(available="old"), "available must be a list"),
        (lambda e, ids: e.select_arm([1.0]), "features of the earlier decisions"),
        (lambda e, ids: e.select_arm(metadata={"reward": 1}), "metadata keys"),
        (lambda e, ids: e.add_arm("old"), "must be distinct"),
        (lambda e, ids: e.add_arm(None), "a string or a finite number"),
        (lambda e, ids: e.add_arm("third"), "min_probability must be at most 1/3"),
    ],
)
def test_refused_call_leaves_experiment_unchanged(call, message):
    experiment = Experiment(ARMS, THOMPSON, 0.4, seed=0)
    ids = [experiment.select_arm().id for _ in range(2)]
    experiment.record_reward(ids[0], 1)
    before = experiment.to_frame()
    with pytest.raises((TypeError, ValueError), match=message):
        call(experiment, ids)
    pd.testing.assert_frame_equal(experiment.to_frame(), before)
    experiment.record_reward(ids[1], 1)
    assert experiment.agent.alpha.sum() == 4


class OpaqueAgent(bandits.Agent):
    def select_action(self):
        return 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("ab", THOMPSON), "arms must be a list"),
        (([], THOMPSON), "at least one"),
        ((["a", np.nan], THOMPSON), "finite number, not nan"),
        ((ARMS, THOMPSON, 0.6), "at most 1/2"),
        ((ARMS, bandits.UCBAgent), "make_agent must be .*UCBAgent"),
        ((ARMS, OpaqueAgent), "propensities of OpaqueAgent are not known"),
    ],
)
def test_constructor_refuses_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Experiment(*arguments)


def test_select_arm_requires_context_for_linear_agent(factories):
    with pytest.raises(ValueError, match="context must be given for LinUCBAgent"):
        Experiment(ARMS, factories["LinUCB"]).select_arm()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda log: log[["action", "reward"]], "no column 'decision_id'"),
        (lambda log: pd.concat([log, log]), "decision_id must be unique"),
        (lambda log: log.assign(reward="yes"), "reward must be a finite number"),
        (lambda log: log.assign(arm_index=2), r"arm_index must be in 0\.\.1"),
        (lambda log: log.assign(reward_event=0), "must be after decision_event"),
        (lambda log: log.assign(propensity=0.9), "match the probability columns"),
        (lambda log: "log.csv", "log must be a DataFrame"),
    ],
)
def test_from_frame_refuses_damaged_log(damage, message):
    experiment = Experiment(ARMS, THOMPSON, seed=0)
    experiment.record_reward(experiment.select_arm().id, 1)
    with pytest.raises((TypeError, ValueError), match=message):
        Experiment.from_frame(damage(experiment.to_frame()), THOMPSON)


def test_add_arm_refuses_third_arm_for_bayes_optimal_agent(factories):
    experiment = Experiment(ARMS, factories["BayesOptimal"])
    with pytest.raises(ValueError, match="2 arms for BayesOptimalAgent"):
        experiment.add_arm("third")
    assert experiment.arms == ARMS


def test_to_frame_selects_rows_by_decision_id():
    experiment = Experiment(ARMS, THOMPSON, seed=0)
    ids = [experiment.select_arm([i], metadata={"user": i}).id for i in range(3)]
    experiment.record_reward(ids[2], 1)
    expected = experiment.to_frame().iloc[[2, 0]].reset_index(drop=True)
    pd.testing.assert_frame_equal(experiment.to_frame([ids[2], ids[0]]), expected)
    experiment.select_arm([3])


def test_select_arm_shows_available_arms_to_agent():
    class LastAvailableAgent(bandits.Agent):
        def probabilities(self):
            return np.eye(self.k)[np.flatnonzero(self.bandit.is_available)[-1]]

    decision = Experiment(range(4), LastAvailableAgent).select_arm(available=[0, 2])
    assert (decision.arm, decision.propensity) == (2, 1)


def test_from_frame_refuses_swapped_columns_with_equal_probabilities():
    experiment = Experiment(ARMS, THOMPSON, 0.5, seed=0)
    experiment.select_arm()
    with pytest.raises(ValueError, match="present and in order"):
        Experiment.from_frame(experiment.to_frame().sort_index(axis=1), THOMPSON)

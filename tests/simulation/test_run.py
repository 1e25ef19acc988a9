"""The wider protocol, on toy problems: in `simulate` and in `Agent.run`."""

import numpy as np
import pytest

import bandits

BOTH_ENGINES = pytest.mark.parametrize("compiled", [False, True])


def simulate_agent(make_bandit, make_agent, steps=12, runs=3, **options):
    options = {"compiled": False, "workers": 1} | options
    return bandits.simulate(make_bandit, {"": make_agent}, steps, runs, **options)[""]


def build_agent(make_bandit, make_agent):
    rng = np.random.default_rng(0)
    return make_agent(make_bandit(rng), rng)


class PairBandit(bandits.Bandit):
    """Two arms are played, and the feedback is the value of each."""

    action_length = 2
    feedback_length = 2

    def __init__(self, rng):
        super().__init__([1.0, 2.0, 4.0], rng)

    def pull(self, action):
        return self.true_values[action]

    def compute_reward(self, action, feedback):
        return feedback.sum()

    def gap(self, action):
        return 6 - self.true_values[action].sum()


class RotatingPairAgent(bandits.Agent):
    """Plays (0, 1), (1, 2), (2, 0) and so on, always from the same array."""

    def __init__(self, bandit, rng):
        super().__init__(bandit, rng)
        self.pair = np.array([-1, 0])
        self.totals = np.zeros(3)

    def select_action(self):
        self.pair[:] = (self.pair + 1) % 3
        return self.pair

    def update(self, action, feedback):
        for i in range(2):
            self.totals[action[i]] += feedback[i]


@pytest.mark.slow
@BOTH_ENGINES
@pytest.mark.parametrize("delay", [0, 3])
def test_step_plays_array_actions_with_array_feedback(delay, compiled):
    result = simulate_agent(
        PairBandit,
        RotatingPairAgent,
        delay=delay,
        keep=["totals"],
        trace=["action"],
        compiled=compiled,
    )
    assert result.trace["action"][0, :3].tolist() == [[0, 1], [1, 2], [2, 0]]
    assert result.reward.tolist() == [3, 6, 5] * 4
    assert result.optimal.tolist() == [0, 1, 0] * 4
    assert result.final_regret.tolist() == [16] * 3
    assert result.pulls.tolist() == [[8, 8, 8]] * 3
    count = 6 if delay else 8
    assert result.kept["totals"][0].tolist() == [count, 2 * count, 4 * count]


def test_agent_run_returns_rewards_of_array_feedback():
    assert build_agent(PairBandit, RotatingPairAgent).run(3).tolist() == [3, 6, 5]


def make_constant_agent(action):
    class ConstantAgent(bandits.Agent):
        def select_action(self):
            return action

        def update(self, action, reward):
            pass

    return ConstantAgent


@pytest.mark.parametrize("action", [(1, 2), [1, 2]])
def test_step_accepts_sequence_as_action(action):
    assert simulate_agent(PairBandit, make_constant_agent(action)).regret[-1] == 0


@pytest.mark.parametrize(
    ("action", "error", "message"),
    [
        (1, ValueError, "action_length=2 arms, not 1"),
        ([0, 1, 2], ValueError, "action_length=2"),
        ([0, -1], ValueError, "0..2, not -1"),
        ([0.0, 1.0], TypeError, "integer"),
    ],
)
def test_step_rejects_invalid_array_action(action, error, message):
    with pytest.raises(error, match=message):
        simulate_agent(PairBandit, make_constant_agent(action))
    with pytest.raises(error, match=message):
        build_agent(PairBandit, make_constant_agent(action)).run(1)


@pytest.mark.parametrize(
    ("overrides", "error", "message"),
    [
        ({"gap": bandits.Bandit.gap}, TypeError, "needs a gap"),
        ({"feedback_length": 3}, ValueError, "feedback_length=3 finite numbers"),
        ({"pull": lambda self, a: [1, np.nan]}, ValueError, "finite numbers"),
        ({"is_available": [0, 2]}, TypeError, "k=3 booleans"),
        ({"is_exhausted": lambda self: False}, TypeError, "boolean attribute"),
    ],
)
def test_simulate_rejects_inconsistent_bandit(overrides, error, message):
    with pytest.raises(error, match=message):
        simulate_agent(type("Broken", (PairBandit,), overrides), RotatingPairAgent)


class SleepingBandit(bandits.Bandit):
    """Arms have features, and the best is available only in odd rounds."""

    def __init__(self, rng):
        super().__init__([1.0, 2.0, 4.0], rng)
        self.context = np.array([[1.0, 0.0], [1.0, 1.0], [2.0, 2.0]])
        self.is_available = np.ones(3, bool)

    def pull(self, action):
        self.is_available[2] = not self.is_available[2]
        return self.true_values[action]


class LargestFeaturesAgent(bandits.Agent):
    def select_action(self):
        scores = self.bandit.context[:, 0] + self.bandit.context[:, 1]
        return np.argmax(np.where(self.bandit.is_available, scores, -np.inf))

    def update(self, action, reward):
        pass


@BOTH_ENGINES
def test_gap_compares_with_best_available_arm(compiled):
    result = simulate_agent(SleepingBandit, LargestFeaturesAgent, compiled=compiled)
    assert result.reward.tolist() == [4, 2] * 6 and result.regret[-1] == 0


def test_step_rejects_unavailable_arm():
    message = r"one of \[0, 1\], not 2"
    with pytest.raises(ValueError, match=message):
        simulate_agent(SleepingBandit, make_constant_agent(2), compiled=None)
    with pytest.raises(ValueError, match=message):
        build_agent(SleepingBandit, make_constant_agent(2)).run(2)


class BudgetBandit(bandits.Bandit):
    """The feedback is (reward, cost). Arm a costs a + 1, out of a budget of 8."""

    feedback_length = 2

    def __init__(self, rng):
        super().__init__([1.0, 3.0], rng)
        self.budget = 8.0
        self.is_exhausted = False

    def pull(self, action):
        self.budget -= action + 1
        self.is_exhausted = self.budget <= 0
        return np.array([self.true_values[action], action + 1.0])

    def compute_reward(self, action, feedback):
        return feedback[0]


@BOTH_ENGINES
def test_step_idles_after_budget_is_spent(compiled):
    result = simulate_agent(BudgetBandit, make_constant_agent(1), 6, compiled=compiled)
    assert result.reward.tolist() == [3, 3, 3, 3, 0, 0]
    assert result.regret.tolist() == [0, 0, 0, 0, 3, 6]
    assert result.pulls.tolist() == [[0, 4]] * 3
    assert result.rounds_played.tolist() == [4] * 3


def test_agent_run_ends_when_budget_is_spent():
    agent = build_agent(BudgetBandit, make_constant_agent(1))
    assert agent.run(6).tolist() == [3] * 4 and len(agent.run(6)) == 0


def test_recorded_run_idles_after_budget_is_spent():
    class OwnLoopAgent(make_constant_agent(1)):
        def run(self, steps):
            return super().run(steps)

    result = simulate_agent(BudgetBandit, OwnLoopAgent, 6)
    assert result.regret.tolist() == [0, 0, 0, 0, 3, 6]


def test_identification_recommends_when_budget_is_spent():
    class EndlessAgent(make_constant_agent(1), bandits.IdentificationAgent):
        def should_stop(self):
            return False

        def recommend(self):
            return 0

    result = simulate_agent(BudgetBandit, EndlessAgent, runs=1)
    assert (result.stopping_time[0], result.simple_regret[0]) == (4, 2)


class EpisodicBandit(bandits.Bandit):
    def __init__(self, rng):
        super().__init__([0.0, 1.0], rng)
        self.episode_step = 0

    def pull(self, action):
        self.episode_step = (self.episode_step + 1) % 3
        return self.true_values[action]


class EpisodeCountingAgent(bandits.Agent):
    episode_count = 0

    def start_episode(self):
        self.episode_count += 1

    def select_action(self):
        return self.episode_count % 2

    def update(self, action, reward):
        pass


@BOTH_ENGINES
def test_step_announces_each_episode(compiled):
    result = simulate_agent(EpisodicBandit, EpisodeCountingAgent, compiled=compiled)
    assert result.reward.tolist() == [1, 1, 1, 0, 0, 0] * 2


def test_agent_run_continues_episode_across_calls():
    agent = build_agent(EpisodicBandit, EpisodeCountingAgent)
    assert [*agent.run(2), *agent.run(5)] == [1, 1, 1, 0, 0, 0, 1]


def test_is_stationary_is_not_inherited():
    class ConstantBandit(bandits.Bandit):
        is_stationary = True

    class RisingBandit(ConstantBandit):
        def pull(self, action):
            self.true_values[1] += 1
            return 0.0

    assert ConstantBandit.is_stationary and not RisingBandit.is_stationary
    result = simulate_agent(
        lambda rng: RisingBandit([0, 0], rng), make_constant_agent(0), steps=4
    )
    assert result.regret.tolist() == [0, 1, 3, 6]
